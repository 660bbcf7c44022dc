"""The warning that a play's time is running out."""

import math
from typing import ClassVar

from msgspec import Struct
from PIL import Image

from funfair.games.engine.lobby.covers import Banner
from funfair.games.kit import SMALL, Canvas, Translator, tune
from funfair.games.kit.colours import BLACK, RED, YELLOW

WARNING_SECONDS = 10
IN_WORDS_SECONDS = 2  # after that, only a corner is covered, so that the play can go on
WARNING = tune("E6 C6 E6 C6", 0.06)
TIME_UP = tune("C6 G5 E5 C5:3", 0.1)


class Countdown(Struct, frozen=True):
    """A number in the bottom corner, and a line along the edge that burns down."""

    opaque: ClassVar[bool] = False
    seconds: int
    out_of: int
    words: str

    def drawn_over(self, size: tuple[int, int], frame: Image.Image | None) -> Image.Image:
        canvas = Canvas(size)
        if frame:
            canvas.image.paste(frame)
        scale, number = max(1, size[1] // 60), str(self.seconds)
        x = size[0] - (SMALL.width(number) + 1) * scale
        y = size[1] - (SMALL.height + 1) * scale
        canvas.rect(0, size[1] - scale, x * self.seconds // self.out_of, scale, RED)
        canvas.rect(x - scale, y - scale, *size, BLACK)
        canvas.text(number, y, YELLOW, x=x, scale=scale)
        return canvas.image


def warning_seconds(limit: float) -> int:
    return min(WARNING_SECONDS, math.ceil(limit / 2))


def warning(seconds: int, out_of: int, say: Translator) -> Banner | Countdown:
    words = say("End {seconds}", seconds=seconds)
    if seconds > out_of - IN_WORDS_SECONDS:
        return Banner(say("{seconds} s left", seconds=seconds), words=words)
    return Countdown(seconds, out_of, words)


def caption(seconds: int, out_of: int, say: Translator) -> str:
    """It changes only once, since a screen reader could not keep up with every second."""
    at_most = min(out_of, 5 if seconds <= 5 else WARNING_SECONDS)
    return say.plural(
        "At most {count} second is left.", "At most {count} seconds are left.", at_most
    )
