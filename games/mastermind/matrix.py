"""Mastermind on a matrix of 64x64, 64x32 or 32x32."""

from PIL import Image

from funfair.games.kit import LARGE, SMALL, Canvas, colours
from funfair.games.kit import _duel_screens as screens
from funfair.games.mastermind.cyphers import DIGITS, LENGTH, Cypher, Guess
from funfair.games.mastermind.entry import BUTTONS
from funfair.games.mastermind.view import INKS, View

FAINT = (36, 36, 46)
COLUMN = 32
ROW = 6


def draw(size: screens.Size, view: View, now: float) -> Image.Image:
    if view.state == "seeking":
        return screens.seeking(size, now, "mastermind", view.waits_for, view.computer_offered).image
    if view.state == "opponent_left":
        return screens.opponent_left(size, now).image
    canvas = Canvas(size)
    {"title": _title, "won": _result, "lost": _result}.get(view.state, _play)(canvas, view, now)
    return canvas.image


def _title(canvas: Canvas, view: View, now: float) -> None:
    # Like a fruit machine: the four digits spin, and come to rest one after another.
    spin, moment = divmod(round(now / screens.FRAME_SECONDS), 50)
    digits = tuple(
        (spin * 5 + place * 3 + 1 + min(moment, 4 * place + 4)) % DIGITS for place in range(LENGTH)
    )
    if canvas.height > 32:
        canvas.heading("master", 3, colours.YELLOW)
        canvas.heading("mind", 12, colours.YELLOW)
        _tiles(canvas, digits, 24)
        screens.write(canvas, view.title_lines, 38, 64, now)
    elif canvas.width > 32:
        canvas.heading("mastermind", 1, colours.YELLOW)
        _tiles(canvas, digits, 11)
        screens.write(canvas, view.title_lines, 25, 32, now)
    else:
        canvas.text("master", 0, colours.YELLOW)
        canvas.text("mind", 6, colours.YELLOW)
        _tiles(canvas, digits, 13)
        screens.write(canvas, view.title_lines, 26, 32, now)


def _play(canvas: Canvas, view: View, now: float) -> None:
    tall = canvas.height > 32
    hints = [("false clues!", colours.ORANGE)] * view.doubted
    if view.trouble:
        hints.append(("wait, or stop", colours.GREY))
    elif view.takes_entry and view.on_buttons:
        verb = "lock" if view.state == "setting_cypher" else "guess"
        hints += [(f"start: {verb}", colours.GREY), ("select: clear", colours.GREY)]
    screens.write(canvas, [view.status] + hints * (not tall), 0, 5, now)

    bottom = 37 if tall else 24
    if view.guesses:
        _history(canvas, view.guesses, 7 if tall else 6, bottom)
    elif view.state == "setting_cypher":
        advice = "each colour turns one digit" if tall else "use the colours"
        advice = advice if view.on_buttons else "touch the screen"
        screens.write(canvas, [(advice, colours.WHITE)], 7, bottom, now)
    else:
        _legend(canvas, bottom // 2 - 3)
    if tall:
        _rival(canvas, view, 38)
        screens.write(canvas, hints, 59, 64, now)
    _entry(canvas, view, 46 if tall else 25)


def _result(canvas: Canvas, view: View, now: float) -> None:
    if view.state == "won":
        screens.confetti(canvas, now)
    text, colour = view.status
    if canvas.height <= 32:
        screens.write(canvas, [view.status, *view.result_lines], 0, 32, now)
        return
    canvas.heading(text, 5, colour)
    if view.revealed:
        _tiles(canvas, view.revealed, 18)
    screens.write(canvas, view.result_lines, 32 if view.revealed else 16, 64, now)


def _tiles(canvas: Canvas, digits: Cypher, y: int) -> None:
    width, pitch = (11, 13) if canvas.width > 32 else (7, 8)
    left = (canvas.width - 3 * pitch - width) // 2
    for place, digit in enumerate(digits):
        x = left + place * pitch
        canvas.rect(x, y, width, 11, colours.dim(INKS[digit], 0.22))
        canvas.text(str(digit), y + 2, INKS[digit], x=x + (width - 5) // 2, font=LARGE)


def _history(canvas: Canvas, guesses: tuple[Guess, ...], top: int, bottom: int) -> None:
    """As many of the newest as fit, in columns."""
    rows = (bottom - top) // ROW
    for index, guess in enumerate(guesses[-rows * (canvas.width // COLUMN) :]):
        x, y = index // rows * COLUMN + 2, top + index % rows * ROW
        _guess(canvas, guess, x, y)


def _guess(canvas: Canvas, guess: Guess, x: int, y: int) -> None:
    for place, digit in enumerate(guess.digits):
        canvas.text(str(digit), y, INKS[digit], x=x + 4 * place)
    pegs = [colours.GREEN] * guess.exact + [colours.WHITE] * guess.misplaced + [FAINT] * LENGTH
    for index, peg in enumerate(pegs[:LENGTH]):
        canvas.rect(x + 17 + 3 * index, y + 1, 2, 3, peg)


def _legend(canvas: Canvas, y: int) -> None:
    wide = canvas.width > 32
    meanings = ("right place", "wrong place") if wide else ("exact", "moved")
    x = (canvas.width - SMALL.width(meanings[1]) - 5) // 2
    for row, peg in enumerate((colours.GREEN, colours.WHITE)):
        canvas.rect(x, y + 7 * row + 1, 2, 3, peg)
        canvas.text(meanings[row], y + 7 * row, colours.GREY, x=x + 5)


def _rival(canvas: Canvas, view: View, y: int) -> None:
    if view.rival_guesses:
        canvas.rect(0, y - 1, canvas.width, 7, (26, 8, 34))
        canvas.text(view.rival, y, colours.PURPLE, x=3)
        _guess(canvas, view.rival_guesses[-1], COLUMN + 2, y)


def _entry(canvas: Canvas, view: View, y: int) -> None:
    """Each digit stands on a bar of its button's colour."""
    font, width, pitch = (LARGE, 11, 13) if canvas.height > 32 else (SMALL, 7, 8)
    left = (canvas.width - 3 * pitch - width) // 2
    glow = 1.0 if view.takes_entry else 0.3
    for place, digit in enumerate(view.entry):
        x = left + place * pitch
        ink = colours.dim(INKS[digit], glow)
        canvas.text(str(digit), y, ink, x=x + (width - font.width("0")) // 2, font=font)
        bar = colours.dim(colours.OF_BUTTON[BUTTONS[place]], glow)
        canvas.rect(x, y + font.height + 1, width, 2, bar)
