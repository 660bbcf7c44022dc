"""How to play, as a few moving pictures with a caption each: for a game's `show_help`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PIL import Image

from funfair.games.kit._canvas import Canvas
from funfair.games.kit._font import LARGE, SMALL
from funfair.games.kit._stage import Stage
from funfair.games.kit.colours import WHITE

__all__ = ["SIZE", "Step", "show"]

SIZE = (32, 26)
"""The size of every step's canvas, which is then enlarged to fill the matrix."""

_FRAME_SECONDS = 1 / 15


class Step(NamedTuple):
    seconds: float
    caption: str
    """Up to about seven letters fit the smallest matrix."""
    draw: Callable[[Canvas, float], object]
    """Draws the step. It is told how much of the step has passed, from 0 to 1."""


def show(stage: Stage, steps: Sequence[Step]) -> None:
    """Show the steps in turn, and then again."""
    began, lap = stage.now, sum(step.seconds for step in steps)

    def frame() -> None:
        age = (stage.now - began) % lap
        for step in steps:
            if age < step.seconds:
                break
            age -= step.seconds
        picture = Canvas(SIZE)
        step.draw(picture, age / step.seconds)
        stage.matrix.show(_page(stage.wiring.matrix_size, picture.image, step.caption))

    if "matrix" in stage.wiring.devices:
        stage.every(_FRAME_SECONDS, frame)
        frame()


def _page(size: tuple[int, int], picture: Image.Image, caption: str) -> Image.Image:
    canvas, scale = Canvas(size), max(1, min(size) // 32)
    width, height = picture.width * scale, picture.height * scale
    picture = picture.resize((width, height), Image.Resampling.NEAREST)
    if canvas.width >= 2 * width:
        canvas.image.paste(picture, (canvas.width // 2 - width, (canvas.height - height) // 2))
        x, y = (canvas.width + width) // 2, (canvas.height - SMALL.height * scale) // 2
        canvas.text(caption, y, WHITE, x=x, align="centre", scale=scale)
    else:
        top = (canvas.height - 32 * scale) // 2
        canvas.image.paste(picture, ((canvas.width - width) // 2, top))
        font = LARGE if scale > 1 and LARGE.width(caption) <= canvas.width else SMALL
        canvas.text(caption, top + height + 3 * scale - 2, WHITE, font=font)
    return canvas.image
