"""Mastermind on a matrix of 64x64, 64x32 or 32x32."""

from funfair.games.kit import LARGE, SMALL, Canvas, Translator, colours, screens
from funfair.games.mastermind.cyphers import DIGITS, LENGTH, Cypher, Guess
from funfair.games.mastermind.entry import BUTTONS
from funfair.games.mastermind.view import INKS, View

FRAME_SECONDS = 0.1
FAINT = (50, 50, 62)
STRIP, STRIP_INK = (26, 8, 34), (200, 140, 255)
COLUMN = 33
ROW = 6
# Full, hollow and a dot, for those who cannot tell the pegs apart by colour.
EXACT, MISPLACED, NO_PEG = "ggg ggg ggg", "www w.w www", "... .f. ..."
PEG_INKS = {"g": colours.GREEN, "w": colours.WHITE, "f": FAINT}


def draw(canvas: Canvas, view: View, now: float) -> None:
    {"title": _title, "won": _result, "lost": _result}.get(view.state, _play)(canvas, view, now)


def _title(canvas: Canvas, view: View, now: float) -> None:
    # Like a fruit machine: the four digits spin, and come to rest one after another.
    spin, moment = divmod(round(now / FRAME_SECONDS), 50)
    digits = tuple(
        (spin * 5 + place * 3 + 1 + min(moment, 4 * place + 4)) % DIGITS for place in range(LENGTH)
    )
    solo = not view.rival
    if canvas.height > 32:
        canvas.heading("master", 3, colours.YELLOW)
        canvas.heading("mind", 12, colours.YELLOW)
        canvas.text(view.say("solo") * solo, 22)
        _tiles(canvas, digits, 30 if solo else 24)
        screens.write(canvas, view.title_lines, 43 if solo else 38, 64, now)
    elif canvas.width > 32:
        canvas.heading("mastermind", 0 if solo else 1, colours.YELLOW)
        canvas.text(view.say("solo") * solo, 8)
        _tiles(canvas, digits, 14 if solo else 11)
        screens.write(canvas, view.title_lines, 26, 32, now)
    else:
        canvas.text("master", 0, colours.YELLOW)
        canvas.text("mind", 6, colours.YELLOW)
        if solo:
            canvas.text(view.say("solo"), 12)
            _digits(canvas, digits, 9, 19)
        else:
            _tiles(canvas, digits, 13)
        screens.write(canvas, view.title_lines, 26, 32, now)


def _play(canvas: Canvas, view: View, now: float) -> None:
    tall, say = canvas.height > 32, view.say
    hints = [(say("false clues!"), colours.ORANGE)] * view.doubted
    if not view.rival and not tall and view.guesses:
        hints.append((say("{count} left", count=view.tries_left), STRIP_INK))
    if view.trouble:
        hints.append((say("wait, or stop"), colours.GREY))
    elif view.takes_entry and view.on_buttons and not view.filled:
        hints += [(say("use the colours"), colours.GREY)] * (view.state == "guessing")
    elif view.takes_entry and view.on_buttons:
        send = say("start: lock" if view.state == "setting_cypher" else "start: guess")
        hints += [(send, colours.GREY), (say("select: clear"), colours.GREY)]
    screens.write(canvas, [view.status] + hints * (not tall and not view.too_short), 0, 5, now)

    bottom = 37 if tall else 24
    if view.guesses:
        _history(canvas, view.guesses, 7 if tall else 6, bottom)
    elif view.state == "setting_cypher":
        advice = say("each colour turns one digit" if tall else "use the colours")
        advice = advice if view.on_buttons else say("use the keys on the lcd")
        screens.write(canvas, [(advice, colours.WHITE)], 7, bottom, now)
    else:
        _legend(canvas, bottom // 2 - 3, say)
    if tall:
        (_rival if view.rival else _tries_left)(canvas, view, 38)
        screens.write(canvas, hints, 59, 64, now)
    _entry(canvas, view, 46 if tall else 25)


def _result(canvas: Canvas, view: View, now: float) -> None:
    if view.state == "won":
        screens.confetti(canvas, now)
    text, colour = view.status
    if canvas.height <= 32 and view.revealed:
        screens.write(canvas, [view.status], 1, 6, now)
        _tiles(canvas, view.revealed, 8)
        screens.write(canvas, view.result_lines, 21, 32, now)
        return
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
    for index, guess in enumerate(guesses[-rows * ((canvas.width + 2) // COLUMN) :]):
        x, y = index // rows * COLUMN, top + index % rows * ROW
        _guess(canvas, guess, x, y)


def _guess(canvas: Canvas, guess: Guess, x: int, y: int) -> None:
    _digits(canvas, guess.digits, x, y)
    pegs = [EXACT] * guess.exact + [MISPLACED] * guess.misplaced + [NO_PEG] * LENGTH
    for index, peg in enumerate(pegs[:LENGTH]):
        canvas.sprite(x + 16 + 4 * index, y + 1, peg, PEG_INKS)


def _digits(canvas: Canvas, digits: Cypher, x: int, y: int) -> None:
    for place, digit in enumerate(digits):
        canvas.text(str(digit), y, INKS[digit], x=x + 4 * place)


def _legend(canvas: Canvas, y: int, say: Translator) -> None:
    wide = canvas.width > 32
    meanings = say("right place" if wide else "exact"), say("wrong place" if wide else "moved")
    x = (canvas.width - max(map(SMALL.width, meanings)) - 5) // 2
    for row, peg in enumerate((EXACT, MISPLACED)):
        canvas.sprite(x, y + 7 * row + 1, peg, PEG_INKS)
        canvas.text(meanings[row], y + 7 * row, colours.GREY, x=x + 5)


def _rival(canvas: Canvas, view: View, y: int) -> None:
    if view.rival and view.rival_guesses:
        canvas.rect(0, y - 1, canvas.width, 7, STRIP)
        canvas.text(view.rival, y, STRIP_INK, x=1)
        _guess(canvas, view.rival_guesses[-1], COLUMN, y)


def _tries_left(canvas: Canvas, view: View, y: int) -> None:
    canvas.rect(0, y - 1, canvas.width, 7, STRIP)
    canvas.text(view.tries_left_in_words, y, STRIP_INK)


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
