"""Parts of a screen that fit a canvas of any size. For movement, pass `stage.now` as `now`."""

from collections.abc import Callable, Sequence

from funfair.games.kit import colours
from funfair.games.kit._canvas import Canvas
from funfair.games.kit._font import SMALL
from funfair.games.kit._stage import Stage, Timer
from funfair.games.kit.colours import Colour

__all__ = ["Line", "animate", "confetti", "write"]

Line = tuple[str, Colour]

_FRAME_SECONDS = 0.05
_PAGE_SECONDS = 1.2
_CONFETTI = (colours.PINK, colours.YELLOW, colours.CYAN, colours.GREEN, colours.ORANGE)


def animate(stage: Stage, draw: Callable[[Canvas], object]) -> Timer:
    """Show on the matrix what `draw` puts on an empty canvas: now, and 20 times a second."""

    def show() -> None:
        draw(canvas := Canvas(stage.wiring.matrix_size))
        stage.matrix.show(canvas.image)

    show()
    return stage.every(_FRAME_SECONDS, show)


def write(canvas: Canvas, lines: Sequence[Line], top: int, bottom: int, now: float) -> None:
    """Centre lines between `top` and `bottom`. If they do not all fit, they take turns."""
    pitch = SMALL.height + (2 if canvas.height > 32 else 1)
    room = max(1, (bottom - top + pitch - SMALL.height) // pitch)
    pages: list[list[Line]] = [[]]
    for text, colour in lines:
        rows = [(row, colour) for row in SMALL.wrap(text, canvas.width)]
        for index, row in enumerate(rows):
            needed = 1 if index else len(rows)  # a line's rows stay together if they can
            if pages[-1] and len(pages[-1]) + needed > room:
                pages.append([])
            pages[-1].append(row)
    page = pages[int(now / _PAGE_SECONDS) % len(pages)]
    y = top + (bottom - top - len(page) * pitch + pitch - SMALL.height) // 2
    for index, (text, colour) in enumerate(page):
        canvas.text(text, y + index * pitch, colour)


def confetti(canvas: Canvas, now: float) -> None:
    for index in range(canvas.width * canvas.height // 140):
        x = index * 37 % canvas.width
        y = int(index * 53 + now * (10 + index % 3 * 10)) % canvas.height
        canvas.dot(x, y, colours.dim(_CONFETTI[index % len(_CONFETTI)], 0.6))
