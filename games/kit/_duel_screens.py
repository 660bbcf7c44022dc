"""The screens that Mastermind and Simon share. They fit any matrix, and `COARSE_LCD`."""

from collections.abc import Sequence

from PIL import Image

from funfair.games.kit import colours
from funfair.games.kit._canvas import Canvas
from funfair.games.kit._font import SMALL
from funfair.games.kit._outputs import LCD_SIZE
from funfair.games.kit.colours import Colour

Size = tuple[int, int]
Line = tuple[str, Colour]

FRAME_SECONDS = 0.1
PAGE_SECONDS = 1.2
COARSE_LCD = (80, 60)
CONFETTI = (colours.PINK, colours.YELLOW, colours.CYAN, colours.GREEN, colours.ORANGE)


def enlarged(coarse: Image.Image) -> Image.Image:
    return coarse.resize(LCD_SIZE, Image.Resampling.NEAREST)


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
    page = pages[int(now / PAGE_SECONDS) % len(pages)]
    y = top + (bottom - top - len(page) * pitch + pitch - SMALL.height) // 2
    for index, (text, colour) in enumerate(page):
        canvas.text(text, y + index * pitch, colour)


def title_lines(game: str, waits_for: str | None, best: str | None) -> list[Line]:
    lines = [(best, colours.GREY)] if best else []
    if waits_for == game:
        lines = [("rival is waiting", colours.ORANGE)]
    elif waits_for:
        lines = [(f"rival wants {waits_for}", colours.ORANGE)]
    return [*lines, ("press start", colours.GREEN)]


def seeking(size: Size, now: float, game: str, waits_for: str | None, offer: bool) -> Canvas:
    canvas = Canvas(size)
    lines = [("seeking a rival", colours.WHITE)]
    if waits_for not in (None, game):
        lines = [(f"rival wants {waits_for}", colours.ORANGE)]
    if offer:
        lines.append(("start: play cpu", colours.GREEN))
    top = canvas.height // 6
    left = _cabinets(canvas, top)
    sweep = round(now / FRAME_SECONDS) % 8
    for step in range(4):
        glow = 1.0 if step == min(sweep, 7 - sweep) else 0.25
        canvas.rect(left + 3 * step, top + 4, 2, 2, colours.dim(colours.CYAN, glow))
    write(canvas, lines, top + 12, canvas.height, now)
    return canvas


def opponent_left(size: Size, now: float) -> Canvas:
    canvas = Canvas(size)
    top = canvas.height // 6
    left = _cabinets(canvas, top)
    canvas.sprite(left + 3, top + 2, "#...# .#.#. ..#.. .#.#. #...#", {"#": colours.RED})
    lines = [("your rival left", colours.ORANGE), ("start: new game", colours.GREEN)]
    write(canvas, lines, top + 12, canvas.height, now)
    return canvas


def confetti(canvas: Canvas, now: float) -> None:
    for index in range(canvas.width * canvas.height // 140):
        x = index * 37 % canvas.width
        y = int(index * 53 + now * (10 + index % 3 * 10)) % canvas.height
        canvas.dot(x, y, colours.dim(CONFETTI[index % len(CONFETTI)], 0.6))


def _cabinets(canvas: Canvas, top: int) -> int:
    """Draw two cabinets, and return where the gap between them begins."""
    rows = "####### #ooooo# #ooooo# #ooooo# ####### #r#g#b# ####### .#####. .#####. .#####."
    palette = {"#": colours.GREY, "r": colours.RED, "g": colours.GREEN, "b": colours.BLUE}
    middle = canvas.width // 2
    canvas.sprite(middle - 15, top, rows, palette | {"o": colours.CYAN})
    canvas.sprite(middle + 7, top, rows, palette | {"o": colours.dim(colours.ORANGE, 0.4)})
    return middle - 6
