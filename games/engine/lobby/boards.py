"""A board of best scores."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from funfair.games.engine.lobby.picture import STEP_SECONDS, Picture
from funfair.games.kit import SMALL, Canvas
from funfair.games.kit.colours import BLACK, CYAN, GREY, ORANGE, PURPLE, WHITE, YELLOW, dim

BOARD_SECONDS = 5.0
MEDALS = (YELLOW, WHITE, ORANGE)
CUP = "####### #.###.# .#####. ..###.. ...#... ..###.."


class Place(NamedTuple):
    score: int
    player: str | None
    is_last_play: bool = False
    cabinet: str | None = None
    """On the venue's board."""


class BoardPicture(Picture, frozen=True):
    """With a `step`, its pages take turns. With None, it shows the page of the last play.

    `label` is the board's English name.
    """

    title: str
    label: str
    places: tuple[Place, ...]
    step: int | None

    def for_the_lcd(self) -> Self:
        return self if self.step is None else replace(self, step=self.step // 5 * 5)

    def draw(self, canvas: Canvas) -> None:
        tall = canvas.height >= 48
        top, pitch = (19, (canvas.height - 19) // 5) if tall else (8, 6)
        room = 5 if tall else 4
        seconds = (self.step or 0) * STEP_SECONDS
        canvas.rect(0, 0, canvas.width, top - 2 + (not tall), dim(PURPLE, 0.3))
        if tall:
            canvas.scroll(self.title[:60], 2, seconds, WHITE)
        label_y = 10 if tall else 1
        canvas.text(self.say(self.label), label_y, YELLOW)
        if canvas.width > 48 and SMALL.width(self.say(self.label)) <= canvas.width - 20:
            for x in (2, canvas.width - 9):
                canvas.sprite(x, label_y - 1 + (not tall), CUP, {"#": YELLOW})
        pages = -(-len(self.places) // room)
        page, share = divmod(min(seconds / BOARD_SECONDS, 0.999) * pages, 1)
        if self.step is None:
            page = next((n for n, p in enumerate(self.places) if p.is_last_play), 0) // room
        first = int(page) * room
        for row, place in enumerate(self.places[first : first + room]):
            self._draw_row(canvas, top + row * pitch + tall, first + row, place, share >= 0.5)

    def _draw_row(self, canvas: Canvas, y: int, index: int, place: Place, where: bool) -> None:
        colour = MEDALS[index] if index < len(MEDALS) else CYAN
        if marked := place.is_last_play and self.step is None:
            canvas.rect(0, y - 1, canvas.width, SMALL.height + 2, colour)
            colour = BLACK
        left, right = 0, canvas.width
        if canvas.width > 32:
            canvas.text(str(index + 1), y, BLACK if marked else GREY, x=8, align="right")
            left, right = 11, canvas.width - 1
        score = str(place.score)
        canvas.text(score, y, colour, x=right, align="right")
        name = (where and place.cabinet) or place.player or place.cabinet or "..."
        while name and left + SMALL.width(name) + 2 > right - SMALL.width(score):
            name = name[:-1]
        canvas.text(name, y, colour, x=left)
