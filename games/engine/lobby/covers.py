"""What the cabinet lays over a game's picture."""

from typing import ClassVar

from msgspec import Struct
from PIL import Image

from funfair.games.kit import ENGLISH, LARGE, SMALL, Canvas, Translator
from funfair.games.kit.colours import BLACK, GREEN, ORANGE, WHITE, YELLOW, Colour, dim

THIN_I = "\N{ROMAN NUMERAL ONE}"  # for a word that only just does not fit
ACCENT_ROWS = 3  # an accent may float a row above its letter, and is less high than this


class Notice(Struct, frozen=True):
    """A few lines in the middle of the darkened picture."""

    opaque: ClassVar[bool] = False
    heading: str
    text: str = ""
    prompt: str = ""
    caption: str = ""  # the same in whole sentences, for the status
    brief: str = ""  # shown instead of the prompt, where there is no room for that
    seconds: float = 10.0  # on a title screen

    @property
    def words(self) -> str:
        return f"{self.heading} {self.text}"

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        canvas = Canvas(size)
        if frame:
            canvas.image.paste(frame)
            canvas.darken(0.3)
        scale = max(1, size[1] // 64)
        pitch = (SMALL.height + (2 if size[1] > 32 else 1)) * scale
        width = size[0] // scale
        for prompt in (self.prompt, self.prompt and self.brief, ""):
            parts = ((self.heading, ORANGE), (self.text[:200], WHITE), (prompt, GREEN))
            lines = [(line, ink) for text, ink in parts for line in SMALL.wrap(text, width)]
            if len(lines) <= size[1] // pitch:
                break
        lines = lines[: size[1] // pitch]
        top = (size[1] - len(lines) * pitch) // 2 + scale
        canvas.rect(0, top - 3 * scale, size[0], len(lines) * pitch + 4 * scale, BLACK)
        for index, (line, ink) in enumerate(lines):
            canvas.text(line, top + index * pitch, ink, scale=scale)
        return canvas.image


class Banner(Struct, frozen=True):
    """A strip along the bottom, which leaves the game in view."""

    opaque: ClassVar[bool] = False
    text: str
    words: str = ""
    brief: str = ""  # shown instead where the text would take two lines
    caption: str = ""

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        canvas = Canvas(size)
        if frame:
            canvas.image.paste(frame)
        scale = max(1, size[1] // 80)
        lines = SMALL.wrap(self.text, size[0] // scale)
        if self.brief and len(lines) > 1:
            lines = [self.brief]
        pitch = (SMALL.height + 1) * scale
        top = size[1] - len(lines) * pitch - 2 * scale
        canvas.rect(0, _clean_edge(canvas.image, top, pitch), *size, BLACK)
        canvas.rect(0, top, size[0], scale, dim(YELLOW, 0.5))
        for index, line in enumerate(lines):
            canvas.text(line, top + 2 * scale + index * pitch, YELLOW, scale=scale)
        return canvas.image


def _clean_edge(image: Image.Image, top: int, pitch: int) -> int:
    """The row from which to hide the picture, so that no line of text is cut at `top`."""

    def is_blank(y: int) -> bool:
        return not image.crop((0, y, image.width, y + 1)).getbbox()

    gap = next(filter(is_blank, range(top, top - pitch - ACCENT_ROWS, -1)), None)
    if gap is None or is_blank(gap + 1):
        return top
    return min(filter(is_blank, range(gap - ACCENT_ROWS, gap + 1)))


class ResultCard(Struct, frozen=True):
    """For a game that has no result screen of its own."""

    opaque: ClassVar[bool] = False
    outcome: str
    score: int | None
    is_new_best: bool
    turn: int = 0
    """Counts up, for a text that is too long to be shown at once."""
    say: Translator = ENGLISH
    """The game's, since the outcome is its own."""

    @property
    def words(self) -> str:
        return self.say(self.outcome) if self.score is None else str(self.score)

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        scale = max(1, size[1] // 60)
        canvas = Canvas((size[0] // scale, size[1] // scale))
        if frame:
            canvas.image.paste(frame.resize(canvas.image.size))
            canvas.darken(0.15)
        tall = canvas.height >= 48
        middle = canvas.height // 2
        outcome = " ".join(self.say(self.outcome)[:60].replace("_", " ").split())
        self._fit(canvas, outcome, canvas.height // 8 if tall else 1, ORANGE, rows=1 + tall)
        if self.score is not None:
            score = str(self.score)
            if tall and 2 * LARGE.width(score) <= canvas.width - 2:
                canvas.text(score, middle - 9, YELLOW, font=LARGE, scale=2)
            else:
                self._fit(canvas, score, middle - 5, YELLOW, rows=1 + tall)
        if self.is_new_best:
            canvas.text(
                self.say.fitting(canvas.width - 2, "new best", "best!"),
                canvas.height // 2 + (9 if tall else 4),
                WHITE,
            )
        prompt = self.say.fitting(canvas.width - 2, "press start", "start")
        canvas.text(prompt, canvas.height - (9 if tall else 6), GREEN)
        return canvas.image.resize(size, Image.Resampling.NEAREST)

    def _fit(self, canvas: Canvas, text: str, y: int, colour: Colour, rows: int) -> None:
        """Write all of the text as large as it fits, clear of the edges."""
        width = canvas.width - 2
        if LARGE.width(text) <= width:
            canvas.text(text, y, colour, font=LARGE)
            return
        narrow = text.upper().replace("I", THIN_I)
        lines = min(SMALL.wrap(text, width), SMALL.wrap(narrow, width), key=len)
        first = self.turn % -(-len(lines) // rows) * rows
        top = y - 3 if rows > 1 and len(lines) > 1 else y + 1
        for index, line in enumerate(lines[first : first + rows]):
            canvas.text(line, top + 7 * index, colour)
