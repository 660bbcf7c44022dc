"""What the cabinet's own full-screen pictures share."""

import functools
from typing import ClassVar, Self

from msgspec import Struct
from PIL import Image

from funfair.games.kit import ENGLISH, LCD_SIZE, Canvas, Translator
from funfair.games.kit.colours import ORANGE, YELLOW, dim

STEP_SECONDS = 0.1


class Picture(Struct, frozen=True, kw_only=True):
    """A subclass draws on any canvas from 32x32 up. The LCD gets a coarse one, enlarged."""

    opaque: ClassVar[bool] = True
    lcd_scale: ClassVar[int] = 4
    say: Translator = ENGLISH
    """For its own texts. Those that it is given have been translated already."""

    @property
    def words(self) -> str:
        return ""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def for_the_lcd(self) -> Self:
        """The LCD is slow to redraw, so it gets a version that changes seldom."""
        return self

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        return _rendered(self.for_the_lcd() if size == LCD_SIZE else self, size)


@functools.lru_cache(maxsize=4)
def _rendered(picture: Picture, size: tuple[int, int]) -> Image.Image:
    scale = picture.lcd_scale if size == LCD_SIZE else 1
    canvas = Canvas((size[0] // scale, size[1] // scale))
    picture.draw(canvas)
    return canvas.image.resize(size, Image.Resampling.NEAREST)


def bulbs(canvas: Canvas, y: int, step: int, leftwards: bool = False) -> None:
    """A row of chasing lights."""
    for index, x in enumerate(range(1, canvas.width - 1, 4)):
        lit = (index + (step // 2 if leftwards else -(step // 2))) % 3 == 0
        canvas.rect(x, y, 2, 1 + (canvas.height > 32), YELLOW if lit else dim(ORANGE, 0.3))
