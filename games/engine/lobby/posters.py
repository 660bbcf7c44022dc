"""Pictures that any game gets, made from its title and its `how_to_play`."""

import math
import unicodedata
from typing import Self

from msgspec.structs import replace
from PIL import Image

from funfair.games.engine.lobby.picture import STEP_SECONDS, Picture, bulbs
from funfair.games.kit import LARGE, LCD_SIZE, SMALL, Canvas
from funfair.games.kit.colours import CYAN, GREEN, GREY, ORANGE, PINK, RED, WHITE, YELLOW, dim

RAINBOW = (PINK, ORANGE, YELLOW, GREEN, CYAN)
HELP_SECONDS = 9.0
LONGEST_HELP = 600
BUTTON_UP = "..#####.. .#######. .#######. =#######= ========= .=======."
BUTTON_DOWN = "......... ......... ..#####.. =#######= ========= .=======."
FINGER = "..#.. ..#.. #.#.# .###. ..#.."


class Poster(Picture, frozen=True):
    """The title under a fairground's awning."""

    title: str
    step: int = 0

    @property
    def words(self) -> str:
        return self.title

    def for_the_lcd(self) -> Self:
        return replace(self, step=0)

    def draw(self, canvas: Canvas) -> None:
        tall = canvas.height >= 48
        top = _awning(canvas, 8 if tall else 3)
        bottom = canvas.height - (12 if tall else 7)
        _waving(canvas, self.title[:60], top, bottom, self.step)
        prompt = self.say.fitting(canvas.width, "press start", "start")
        canvas.text(prompt, bottom + 1, GREEN if self.step % 10 < 7 else dim(GREEN, 0.3))
        if tall:
            bulbs(canvas, canvas.height - 3, self.step)


class HowToPlay(Picture, frozen=True):
    """On the matrix the text rolls up once. The LCD has room for all of it."""

    lcd_scale = 2
    title: str
    text: str
    step: int = 0

    def for_the_lcd(self) -> Self:
        return replace(self, step=0)

    def draw(self, canvas: Canvas) -> None:
        if canvas.width > 128:
            self._draw_card(canvas)
            return
        lines = SMALL.wrap(self.text[:LONGEST_HELP], canvas.width)
        overflow = max(0, 7 * len(lines) + 10 - canvas.height)
        share = (self.step * STEP_SECONDS - 1.5) / (HELP_SECONDS - 3)
        moved = round(overflow * min(1.0, max(0.0, share)))
        for index, line in enumerate(lines):
            canvas.text(line, 10 + 7 * index - moved)
        canvas.rect(0, 0, canvas.width, 8, dim(CYAN, 0.25))
        canvas.text(self.say.fitting(canvas.width, "how to play", "how to"), 1, CYAN)

    def _draw_card(self, canvas: Canvas) -> None:
        top = _awning(canvas, 10)
        lines = SMALL.wrap(self.text[:LONGEST_HELP], canvas.width - 12)[:10]
        scale = 2 if 2 * LARGE.width(self.title[:60]) <= canvas.width else 1
        height = 7 * scale + 7 + 7 * len(lines)
        y = top + (canvas.height - 6 - top - height) // 2
        canvas.text(self.title[:60], y, YELLOW, font=LARGE, scale=scale)
        for index, line in enumerate(lines):
            canvas.text(line, y + 7 * scale + 7 + 7 * index)
        bulbs(canvas, canvas.height - 4, 0)


class MoreGames(Picture, frozen=True):
    """A finger presses `select`, and at each press another title comes up."""

    titles: tuple[str, ...]
    step: int = 0

    def for_the_lcd(self) -> Self:
        return replace(self, step=self.step // 5 * 5)

    def draw(self, canvas: Canvas) -> None:
        presses, beat = divmod(self.step, 10)
        down, tall, middle = beat < 3, canvas.height >= 48, canvas.width // 2
        y = 17 if tall else 6
        if tall:
            canvas.text(self.say.fitting(canvas.width, "more games", "more"), 2, YELLOW)
        x = middle - 4 if tall or canvas.width <= 32 else middle - 19
        canvas.sprite(x + 2, y - (4 if down else 6), FINGER, {"#": YELLOW})
        canvas.sprite(x, y, BUTTON_DOWN if down else BUTTON_UP, {"#": WHITE, "=": GREY})
        if tall or canvas.width <= 32:
            canvas.text("select", y + 7, WHITE)
        else:
            canvas.text("select", y, WHITE, x=x + 13)
        title = self.titles[presses % len(self.titles)]
        _waving(
            canvas,
            title[:60],
            y + (15 if tall or canvas.width <= 32 else 9),
            canvas.height,
            None,
            presses,
        )


class Backdrop(Picture, frozen=True):
    """For a screen that a game leaves alone."""

    title: str
    how_to_play: str

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        card = HowToPlay(self.title, self.how_to_play, say=self.say)
        picture = card if size == LCD_SIZE else Poster(self.title, say=self.say)
        return picture.drawn_over(size, frame)


def _awning(canvas: Canvas, height: int) -> int:
    """Returns the `y` below it."""
    for index, x in enumerate(range(0, canvas.width, 8)):
        colour = dim(WHITE, 0.8) if index % 2 else RED
        canvas.rect(x, 0, 8, height - 1, colour)
        canvas.rect(x + 1, height - 1, 6, 1, colour)
        canvas.rect(x + 2, height, 4, 1, colour)
    return height + 2


def _waving(
    canvas: Canvas, title: str, top: int, bottom: int, step: int | None, hue: int = 0
) -> None:
    """Coloured letters, as large as fit. With a `step`, a wave runs through them."""
    title = unicodedata.normalize("NFC", title)
    lines, font = LARGE.wrap(title, canvas.width), LARGE
    if " ".join(lines).split() != title.split() or 9 * len(lines) > bottom - top:
        lines, font = SMALL.wrap(title, canvas.width), SMALL
    pitch = font.height + (3 if font is LARGE else 1)
    lines = lines[: max(1, (bottom - top + 1) // pitch)]
    y = top + (bottom - top - pitch * len(lines) + pitch - font.height) // 2
    for row, line in enumerate(lines):
        x = (canvas.width - font.width(line)) // 2
        for index, letter in enumerate(line):
            lift = round(math.sin(step / 2 - index * 0.7)) if step and font is LARGE else 0
            colour = RAINBOW[(hue + index * (step is not None)) % len(RAINBOW)]
            canvas.text(letter, y + row * pitch + lift, colour, x=x, font=font)
            x += font.width(letter) + 1
