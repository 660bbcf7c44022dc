"""Simon's screens, for a matrix of 64x64, 64x32 or 32x32, and in coarse pixels for the LCD."""

from PIL import Image

from funfair.games.kit import LARGE, SMALL, Canvas, colours
from funfair.games.kit import _duel_screens as screens
from funfair.games.kit.colours import blend, dim
from funfair.games.simon.rules import COLOURS, LIVES
from funfair.games.simon.view import View

PADS = tuple(colours.OF_BUTTON[colour] for colour in COLOURS)
FAINT = (44, 44, 54)
TITLE_STEP_SECONDS = 0.4
TITLE_STEPS = (0, 1, 3, 2, 0, 3, 1, 2)


def draw(size: screens.Size, view: View, now: float) -> Image.Image:
    if view.state == "seeking":
        return screens.seeking(size, now, "simon", view.waits_for, view.computer_offered).image
    if view.state == "opponent_left":
        return screens.opponent_left(size, now).image
    canvas = Canvas(size)
    special = {"title": _title, "choosing": _choice, "won": _result, "lost": _result}
    special.get(view.state, _play)(canvas, view, now)
    return canvas.image


def _title(canvas: Canvas, view: View, now: float) -> None:
    tall = canvas.height > 32
    x = (canvas.width - LARGE.width("simon")) // 2
    for index, letter in enumerate("simon"):
        canvas.text(letter, 2 if tall else 0, PADS[index % len(PADS)], x=x, font=LARGE)
        x += LARGE.width(letter) + 1
    lit = TITLE_STEPS[int(now / TITLE_STEP_SECONDS) % len(TITLE_STEPS)]
    top, side = (12, 13) if tall else (9, 7)
    _pads(canvas, top, side, side, lit)
    screens.write(canvas, view.title_lines, top + 2 * side + 3, canvas.height, now)


def _choice(canvas: Canvas, view: View, now: float) -> None:
    lines = [("select: go first", colours.YELLOW), ("start: go second", colours.CYAN)]
    if canvas.height > 32:
        _pads(canvas, 5, 8, 8, None)
    screens.write(canvas, lines, 25 if canvas.height > 32 else 0, canvas.height, now)


def _play(canvas: Canvas, view: View, now: float) -> None:
    width, height = canvas.width, canvas.height
    _lives(canvas, view)
    if height > 32:
        screens.write(canvas, [view.status], 7, 12, now)
        _pads(canvas, 14, 24, (height - 28) // 2, view.lit)
        _progress(canvas, view, height - 10)
        screens.write(canvas, [view.hint], height - 6, height - 1, now)
    else:
        _pads(canvas, 6, width // 2 - 2, 8, view.lit)
        _progress(canvas, view, 24)
        lines = [view.status] * (view.state != "entering" or not view.entered) + [view.hint]
        screens.write(canvas, lines, 27, 32, now)


def _result(canvas: Canvas, view: View, now: float) -> None:
    if view.state == "won":
        screens.confetti(canvas, now)
    _lives(canvas, view)
    if canvas.height > 32:
        text, colour = view.status
        canvas.heading(text, 16, colour)
        screens.write(canvas, view.result_lines, 28, canvas.height, now)
    else:
        screens.write(canvas, [view.status, *view.result_lines], 7, 32, now)


def _pads(canvas: Canvas, top: int, width: int, height: int, lit: int | None) -> None:
    for index, colour in enumerate(PADS):
        x = canvas.width // 2 + (1 if index % 2 else -1 - width)
        y = top + index // 2 * (height + (2 if canvas.height > 32 else 1))
        rim, face = (colour, colour) if index == lit else (dim(colour, 0.4), dim(colour, 0.13))
        canvas.rect(x + 1, y, width - 2, height, rim)
        canvas.rect(x, y + 1, width, height - 2, rim)
        canvas.rect(x + 1, y + 1, width - 2, height - 2, face)
        if index == lit:
            canvas.rect(x + 3, y + 3, width - 6, height - 6, blend(colour, colours.WHITE, 0.3))


def _lives(canvas: Canvas, view: View) -> None:
    """The player's on the left, and the rival's on the right."""
    heart, pitch = (".#.#. ##### ##### .###. ..#..", 6) if canvas.width > 32 else ("#.# ### .#.", 4)
    for life in range(LIVES):
        own = colours.RED if life < view.lives else FAINT
        theirs = colours.PURPLE if life < view.rival_lives else FAINT
        canvas.sprite(life * pitch, 0, heart, {"#": own})
        canvas.sprite(canvas.width + 1 - (life + 1) * pitch, 0, heart, {"#": theirs})
    if canvas.width > 32 and view.state in ("entering", "watching", "correcting"):
        count = f"{view.entered}/{view.wanted}"
        canvas.text(count if SMALL.width(count) < 26 else str(view.entered), 0)


def _progress(canvas: Canvas, view: View, y: int) -> None:
    """A mark for each colour, or one bar when there are too many."""
    if view.state == "waiting" or not view.wanted:
        return
    done = colours.ORANGE if view.entered > view.wanted else colours.WHITE
    if (pitch := min(4, canvas.width // view.wanted)) < 2:
        canvas.rect(0, y, canvas.width, 2, FAINT)
        canvas.rect(0, y, canvas.width * view.entered // view.wanted, 2, done)
        return
    left = (canvas.width - pitch * view.wanted + 1) // 2
    for index in range(view.wanted):
        canvas.rect(left + index * pitch, y, pitch - 1, 2, done if index < view.entered else FAINT)
