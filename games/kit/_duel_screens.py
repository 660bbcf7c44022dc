"""What a duel shows before it has an opponent, and after the opponent has gone."""

from collections.abc import Sequence

from funfair.games.kit import colours
from funfair.games.kit._canvas import Canvas
from funfair.games.kit._font import SMALL
from funfair.games.kit._translator import Translator
from funfair.games.kit.screens import Line, write

FRAME_SECONDS = 0.1


def title(canvas: Canvas, say: Translator, name: str, news: Sequence[Line], now: float) -> None:
    lines = [(name, colours.YELLOW), *news, (say("press start"), colours.GREEN)]
    top = 0
    if canvas.height > 32:
        _sweep(canvas, _cabinets(canvas), now)
        top = _below_cabinets(canvas)
    write(canvas, lines, top, canvas.height, now)


def seeking(canvas: Canvas, say: Translator, news: Sequence[Line], offer: bool, now: float) -> None:
    lines = list(news) or [(say("seeking a rival"), colours.WHITE)]
    if offer:
        lines.append((say("start: play cpu"), colours.GREEN))
    _sweep(canvas, _cabinets(canvas), now)
    write(canvas, lines, _below_cabinets(canvas), canvas.height, now)


def opponent_left(canvas: Canvas, say: Translator, news: Sequence[Line], now: float) -> None:
    left, top = _cabinets(canvas)
    canvas.sprite(left + 3, top + 2, "#...# .#.#. ..#.. .#.#. #...#", {"#": colours.RED})
    lines = [
        (say("your rival left"), colours.ORANGE),
        *news,
        (say("start: new game"), colours.GREEN),
    ]
    write(canvas, lines, _below_cabinets(canvas), canvas.height, now)


def banner(canvas: Canvas, lines: Sequence[Line], now: float) -> None:
    """Over the foot of whatever the game has drawn."""
    if lines:
        top = canvas.height - SMALL.height - 2
        canvas.rect(0, top, canvas.width, SMALL.height + 2, colours.BLACK)
        write(canvas, lines, top + 1, canvas.height - 1, now)


def _cabinets(canvas: Canvas) -> tuple[int, int]:
    """Draw two cabinets, and return the corner of the gap between them."""
    rows = "####### #ooooo# #ooooo# #ooooo# ####### #r#g#b# ####### .#####. .#####. .#####."
    palette = {"#": colours.GREY, "r": colours.RED, "g": colours.GREEN, "b": colours.BLUE}
    middle, top = canvas.width // 2, _below_cabinets(canvas) - 12
    canvas.sprite(middle - 15, top, rows, palette | {"o": colours.CYAN})
    canvas.sprite(middle + 7, top, rows, palette | {"o": colours.dim(colours.ORANGE, 0.4)})
    return middle - 6, top


def _below_cabinets(canvas: Canvas) -> int:
    return 22 if canvas.height > 32 else 14


def _sweep(canvas: Canvas, gap: tuple[int, int], now: float) -> None:
    at = round(now / FRAME_SECONDS) % 8
    for step in range(4):
        glow = 1.0 if step == min(at, 7 - at) else 0.25
        canvas.rect(gap[0] + 3 * step, gap[1] + 4, 2, 2, colours.dim(colours.CYAN, glow))
