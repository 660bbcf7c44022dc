"""A page of the owner's in attract mode: their text, their picture, or both."""

import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from msgspec.structs import replace
from PIL import Image

from funfair.games.engine.lobby.attract import Page
from funfair.games.engine.lobby.picture import STEP_SECONDS, Picture, bulbs
from funfair.games.kit import LARGE, LCD_SIZE, SMALL, Canvas, Font
from funfair.games.kit.colours import WHITE

Size = tuple[int, int]

SHORTEST_SECONDS = 5.0
LETTERS_A_SECOND = 4  # a little slower than a line scrolls
LCD_SCALE = 2


@dataclass(frozen=True, eq=False)
class OwnPage:
    text: str = ""
    frames: Mapping[Size, Sequence[Image.Image]] = field(default_factory=dict)
    """For each screen, the picture's frames, already fitted to `picture_room`."""
    frame_ends: Sequence[float] = ()
    seconds: float | None = None
    language: str | None = None
    """It is shown only while attract mode is in this language."""

    def before(self, game: str, size: Size) -> Page:
        """Unless the owner has said how long, it stays until its text has been read."""
        fits = _lines(self.text, size[0], _text_height(size, bool(self.frames)))
        needed = max(SHORTEST_SECONDS, 0 if fits else 1 + len(self.text) / LETTERS_A_SECOND)
        caption = " ".join(self.text.split())
        return Page(game, "own", self.seconds or needed, partial(OwnPicture, self), caption=caption)


def picture_room(size: Size, with_text: bool) -> Size:
    scale = LCD_SCALE if size == LCD_SIZE else 1
    below = scale * _text_height((size[0] // scale, size[1] // scale), True) if with_text else 0
    return size[0], size[1] - below


class OwnPicture(Picture, frozen=True):
    lcd_scale = LCD_SCALE
    page: OwnPage
    step: int = 0

    @property
    def words(self) -> str:
        return self.page.text

    def for_the_lcd(self) -> Self:
        return replace(self, step=0)

    def drawn_over(self, size: Size, frame: Image.Image | None) -> Image.Image:
        page, image = self.page, super().drawn_over(size, frame)
        if frames := page.frames.get(size):
            at = self.step * STEP_SECONDS % page.frame_ends[-1] + 1e-6
            image = image.copy()
            image.paste(frames[min(bisect.bisect(page.frame_ends, at), len(frames) - 1)])
        return image

    def draw(self, canvas: Canvas) -> None:
        text, has_picture = self.page.text, bool(self.page.frames)
        height = _text_height(canvas.image.size, has_picture)
        top = canvas.height - height if has_picture else (canvas.height - height) // 2
        if not has_picture:
            bulbs(canvas, 1, self.step)
            bulbs(canvas, canvas.height - 2 - (canvas.height > 32), self.step, leftwards=True)
        if lines := _lines(text, canvas.width, height):
            font, scale, rows = lines
            pitch = (font.height + 2) * scale
            top += (height - pitch * len(rows) + 2 * scale) // 2
            for index, row in enumerate(rows):
                canvas.text(row, top + index * pitch, WHITE, font=font, scale=scale)
        else:
            line, seconds = " ".join(text.split()), self.step * STEP_SECONDS
            canvas.scroll(line, top + (height - 3) // 2, seconds)


def _text_height(size: Size, under_a_picture: bool) -> int:
    if under_a_picture:
        return {32: 11, 64: 16}.get(size[1], size[1] // 3)
    return size[1] - 8


def _lines(text: str, width: int, height: int) -> tuple[Font, int, list[str]] | None:
    """The largest letters in which it fits with no word broken. With None, it has to scroll."""
    for font, scale in ((LARGE, 2), (LARGE, 1), (SMALL, 1)):
        rows = [row for line in text.splitlines() for row in font.wrap(line, width // scale)]
        whole = all(scale * font.width(word) <= width for word in text.split())
        if whole and (font.height + 2) * scale * len(rows) <= height:
            return font, scale, rows
    return None
