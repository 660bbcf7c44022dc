"""Simon's screens, for a matrix of 64x64, 64x32 or 32x32, and in coarse pixels for the LCD."""

from PIL import Image

from funfair.games.kit import LARGE, LCD_SIZE, SMALL, Canvas, colours, screens
from funfair.games.kit.colours import blend, dim
from funfair.games.simon.rules import COLOURS, LIVES
from funfair.games.simon.view import View

COARSE_LCD = (80, 60)
PADS = tuple(colours.OF_BUTTON[colour] for colour in COLOURS)
FAINT = (60, 60, 72)
TITLE_STEP_SECONDS = 0.4
TITLE_STEPS = (0, 1, 3, 2, 0, 3, 1, 2)

# Each colour has a shape too, for those who cannot tell the colours apart.
SHAPES = (
    "..#.. ..#.. .###. .###. #####",
    ".###. #...# #...# #...# .###.",
    "..#.. ..#.. ##### ..#.. ..#..",
    "##### ##### ##### ##### #####",
)
LARGE_SHAPES = (
    "....#.... ....#.... ...###... ...###... ..#####.. ..#####.. .#######. .#######. #########",
    "..#####.. .#######. ###...### ##.....## ##.....## ##.....## ###...### .#######. ..#####..",
    "...###... ...###... ...###... ######### ######### ######### ...###... ...###... ...###...",
    "......... .#######. .#######. .#######. .#######. .#######. .#######. .#######. .........",
)


def draw(canvas: Canvas, view: View, now: float) -> None:
    special = {"title": _title, "choosing": _choice, "won": _result, "lost": _result}
    special.get(view.state, _play)(canvas, view, now)


def enlarged(coarse: Canvas) -> Image.Image:
    return coarse.image.resize(LCD_SIZE, Image.Resampling.NEAREST)


def pads(
    canvas: Canvas, top: int, size: tuple[int, int], lit: int | None, middle: int | None = None
) -> list[tuple[int, int]]:
    """Draw the four, and return the middle of each."""
    (width, height), middles = size, []
    for index, colour in enumerate(PADS):
        x = (middle or canvas.width // 2) + (1 if index % 2 else -1 - width)
        y = top + index // 2 * (height + (2 if canvas.height > 32 else 1))
        rim, face, ink = (
            dim(colour, 0.45),
            dim(colour, 0.12),
            dim(blend(colour, colours.WHITE, 0.25), 0.6),
        )
        if index == lit:
            rim, face, ink = colours.WHITE, blend(colour, colours.WHITE, 0.15), colours.BLACK
        canvas.rect(x + 1, y, width - 2, height, rim)
        canvas.rect(x, y + 1, width, height - 2, rim)
        canvas.rect(x + 1, y + 1, width - 2, height - 2, face)
        shapes, side = (LARGE_SHAPES, 9) if height >= 15 else (SHAPES, 5)
        if height >= 9:
            corner = x + (width - side) // 2, y + (height - side) // 2
            canvas.sprite(*corner, shapes[index], {"#": ink})
        middles.append((x + width // 2, y + height // 2))
    return middles


def _title(canvas: Canvas, view: View, now: float) -> None:
    tall = canvas.height > 32
    x = (canvas.width - LARGE.width("simon")) // 2
    for index, letter in enumerate("simon"):
        canvas.text(letter, 2 if tall else 0, PADS[index % len(PADS)], x=x, font=LARGE)
        x += LARGE.width(letter) + 1
    lit = TITLE_STEPS[int(now / TITLE_STEP_SECONDS) % len(TITLE_STEPS)]
    kind = [] if view.rival else [(view.say("classic"), colours.WHITE)]
    if tall:
        screens.write(canvas, kind, 11, 16, now)
        top, side = (18, 13) if kind else (12, 15)
        pads(canvas, top, (side, side), lit)
        screens.write(canvas, view.title_lines, top + 2 * side + 3, canvas.height, now)
    else:
        screens.write(canvas, kind, 8, 13, now)
        _row_of_shapes(canvas, 16 if kind else 12, lit)
        screens.write(canvas, view.title_lines, 27, 32, now)


def _row_of_shapes(canvas: Canvas, y: int, lit: int) -> None:
    shapes, side, pitch = (LARGE_SHAPES, 9, 13) if canvas.width > 32 else (SHAPES, 5, 8)
    left = (canvas.width - 3 * pitch - side) // 2
    for index, colour in enumerate(PADS):
        ink = blend(colour, colours.WHITE, 0.25) if index == lit else dim(colour, 0.6)
        top = y + (9 - side) // 2 - 2 * (index == lit)
        canvas.sprite(left + index * pitch, top, shapes[index], {"#": ink})


def _choice(canvas: Canvas, view: View, now: float) -> None:
    lines = [
        (view.say("select: go first"), colours.YELLOW),
        (view.say("start: go second"), colours.CYAN),
    ]
    if canvas.height > 32:
        pads(canvas, 6, (11, 11), None)
    screens.write(canvas, lines, 32 if canvas.height > 32 else 0, canvas.height, now)


def _play(canvas: Canvas, view: View, now: float) -> None:
    width, height = canvas.width, canvas.height
    tall = height > 32
    if view.rival:
        _lives(canvas, view)
    else:
        canvas.text(str(view.longest), 0, colours.YELLOW, font=LARGE if tall else SMALL)
    if tall:
        screens.write(canvas, [view.status], 8, 13, now)
        pads(canvas, 15, (25, (height - 30) // 2), view.lit)
        _progress(canvas, view, height - 11)
        screens.write(canvas, [view.hint], height - 6, height - 1, now)
    else:
        pads(canvas, 6 if width > 32 or not view.rival else 4, (width // 2 - 3, 9), view.lit)
        _progress(canvas, view, 25 if width > 32 or not view.rival else 24)
        begun = view.state == "entering" and (view.entered or view.too_short)
        lines = [view.hint] if begun else [view.status, view.hint]
        screens.write(canvas, lines, 27, 32, now)


def _result(canvas: Canvas, view: View, now: float) -> None:
    if view.state == "won" or (view.new_best and not view.rival):
        screens.confetti(canvas, now)
    if view.rival:
        _lives(canvas, view)
    if canvas.height > 32:
        text, colour = view.status
        canvas.heading(text, 14, colour)
        screens.write(canvas, view.result_lines, 25, canvas.height, now)
    else:
        screens.write(canvas, [view.status, *view.result_lines], 7 if view.rival else 0, 32, now)


def _lives(canvas: Canvas, view: View) -> None:
    """The player's on the left, and the rival's on the right. A lost one leaves a dot."""
    wide = canvas.width > 32
    heart, dot = (".#.#. ##### ##### .###. ..#..", ". . ..#") if wide else ("#.# ### .#.", ". .#")
    pitch = 6 if wide else 4
    for life in range(LIVES):
        for x, lives, ink in (
            (life * pitch, view.lives, colours.PINK),
            (canvas.width + 1 - (life + 1) * pitch, view.rival_lives, colours.PURPLE),
        ):
            canvas.sprite(x, 0, heart if life < lives else dot, {"#": ink})
    if wide and view.state in ("entering", "watching", "correcting"):
        count = f"{view.entered}/{view.wanted}"
        canvas.text(count if SMALL.width(count) < 26 else str(view.entered), 0)


def _progress(canvas: Canvas, view: View, y: int) -> None:
    """A mark for each colour, or one bar when there are too many."""
    if view.state == "waiting" or not view.wanted:
        return
    height = 2 if canvas.height > 32 else 1
    done = colours.ORANGE if view.entered > view.wanted else colours.WHITE
    if (pitch := min(4, canvas.width // view.wanted)) < 2:
        canvas.rect(0, y, canvas.width, height, FAINT)
        canvas.rect(0, y, canvas.width * view.entered // view.wanted, height, done)
        return
    left = (canvas.width - pitch * view.wanted + 1) // 2
    for index in range(view.wanted):
        ink = done if index < view.entered else FAINT
        canvas.rect(left + index * pitch, y, pitch - 1, height, ink)
