"""What Mastermind shows in attract mode: a code being cracked, and how to play, in pictures."""

from collections.abc import Iterator

from PIL import Image, ImageDraw

from funfair.games.kit import LARGE, LCD_SIZE, SMALL, Canvas, Stage, Translator, colours, screens
from funfair.games.mastermind import matrix
from funfair.games.mastermind.console import Console
from funfair.games.mastermind.cyphers import DIGITS, LENGTH, Cypher, Guess, Suspects, judge
from funfair.games.mastermind.entry import BUTTONS, Entry
from funfair.games.mastermind.view import INKS, View

DEMO_BEAT_SECONDS = 0.25
DEMO_GUESSES = 3
HELP_BEAT_SECONDS = 0.25
COARSE_LCD = (80, 60)

CODE = (1, 3, 2, 5)
GUESS = (1, 2, 0, 0)  # one digit in its place, one out of it, and two that are not in the code
# The beats at which each part of the lesson begins.
PRESSES = {2: 0, 4: 1, 6: 1}
KEYS_TOUCHED = {1: 0, 3: 1, 5: 2, 7: 3}
SEND, EXACT, MISPLACED, ABSENT, CRACKED = 8, 12, 18, 25, 30

HAND = "..ooo.... ..o#o.... ..o#oooo. ooo####oo o#o#####o o#######o oo######o .oo####oo ..oooooo."
CROSS = "#...# .#.#. ..#.. .#.#. #...#"
FULL_PEG = ".###. ##### ##### ##### .###."
HOLLOW_PEG = ".###. #...# #...# #...# .###."


def show_demo(stage: Stage, bright_lux: float, for_two: bool) -> None:
    view = View("guessing")

    def step() -> None:
        nonlocal view
        view = next(views, view)
        console.refresh()

    console = Console(stage, bright_lux, lambda: view)
    views = _cracking(stage, console, for_two)
    view = next(views)
    console.switch_on()
    stage.every(DEMO_BEAT_SECONDS, step)


def _cracking(stage: Stage, console: Console, for_two: bool) -> Iterator[View]:
    """The last few guesses of a real game, one view for each beat."""
    chance, suspects = stage.random, Suspects()
    guesses: list[Guess] = []
    code, own = suspects.pick(chance), suspects.pick(chance)
    while not guesses or not guesses[-1].cracks:
        guesses.append(judge(code, suspects.pick(chance)))
        suspects.narrow(guesses[-1])
    view = View("guessing", rival=stage.say("cpu"), cypher=own) if for_two else View("guessing")
    for count, guess in list(enumerate(guesses))[-DEMO_GUESSES:]:
        view = view._replace(guesses=tuple(guesses[:count]), tries_left=10 - count)
        if for_two and count:
            view = view._replace(rival_guesses=(judge(own, guesses[0].digits[::-1]),) * count)
        console.entry = Entry()
        yield view
        for digit in guess.digits:
            console.entry.type(digit)
            yield view
        yield view
    yield view._replace(state="won", guesses=tuple(guesses), revealed=code, in_demo=True)


def show_help(stage: Stage, on_buttons: bool) -> None:
    began, say = stage.now, stage.say
    on_lcd = None

    def step() -> None:
        nonlocal on_lcd
        beat = round((stage.now - began) / HELP_BEAT_SECONDS)
        if "matrix" in stage.wiring.devices:
            stage.matrix.show(_Lesson(stage.wiring.matrix_size, beat, on_buttons, say).image)
        if "lcd" in stage.wiring.devices:
            coarse = _Lesson(COARSE_LCD, beat, "touch" not in stage.wiring.devices, say).image
            if coarse != on_lcd:
                on_lcd = coarse
                stage.lcd.show(coarse.resize(LCD_SIZE, Image.Resampling.NEAREST))

    stage.every(HELP_BEAT_SECONDS, step)
    step()


class _Lesson(Canvas):
    """A guess is entered under a hidden code. Then lines join the digits that earn each peg."""

    def __init__(self, size: tuple[int, int], beat: int, on_buttons: bool, say: Translator) -> None:
        super().__init__(size)
        self.say = say
        self.tall = self.height > 32
        self.side, pitch = (11, 14) if self.tall else (7, 8)
        # Beside a wide and low picture there is room for the words.
        self.beside = not self.tall and self.width > 32
        left = 1 if self.beside else (self.width - 3 * pitch - self.side) // 2
        self.middles = [left + place * pitch + self.side // 2 for place in range(LENGTH)]
        self.top = (self.height - 58) // 2 if self.tall else 0
        if beat < EXACT:
            self.entering(beat, on_buttons)
        else:
            self.judging(beat)

    def entering(self, beat: int, on_buttons: bool) -> None:
        self.row("????", self.top)
        y = self.top + self.side + (4 if self.tall else 2)
        below = y + self.side + (4 if self.tall else 2)
        if on_buttons:
            done = [place for at, place in PRESSES.items() if at <= beat]
            self.row("".join(str(done.count(place)) for place in range(LENGTH)), y)
            finger = self.buttons(below, PRESSES.get(beat))[done[-1] if done else 0]
        else:
            typed = GUESS[: sum(at <= beat for at in KEYS_TOUCHED)]
            self.row("".join(map(str, typed)).ljust(LENGTH), y)
            pressed = typed[-1] if beat in KEYS_TOUCHED else None
            finger = self.keys(below, pressed)[typed[-1] if typed else GUESS[0]]
        if beat < SEND:
            up = 0 if beat in (PRESSES if on_buttons else KEYS_TOUCHED) else 2
            palette = {"#": colours.WHITE, "o": colours.BLACK}
            self.sprite(finger[0] - 2, finger[1] + up, HAND, palette)
        else:
            self.caption(self.say("start" if on_buttons else "ok"), colours.GREEN, always=True)

    def buttons(self, y: int, pressed: int | None) -> list[tuple[int, int]]:
        side = self.side - 2
        for place, middle in enumerate(self.middles):
            colour = colours.OF_BUTTON[BUTTONS[place]]
            box = (middle - side // 2, y, middle + side // 2, y + side - 1)
            rim = colours.WHITE if place == pressed else colour
            ImageDraw.Draw(self.image).ellipse(box, colour, rim)
        return [(middle, y + side // 2) for middle in self.middles]

    def keys(self, y: int, pressed: int | None) -> list[tuple[int, int]]:
        spots = [(self.middles[key % 4], y + key // 4 * 9) for key in range(DIGITS)]
        for key, (x, top) in enumerate(spots if self.tall else spots[:4]):
            self.rect(x - 3, top, 7, 7, colours.WHITE if key == pressed else matrix.FAINT)
            self.text(str(key), top + 1, colours.BLACK if key == pressed else INKS[key], x=x - 1)
        return [(x + 1, top + 4) for x, top in spots]

    def judging(self, beat: int) -> None:
        guess = CODE if beat >= CRACKED else GUESS
        top = self.top + self.side + 1
        bottom = top + (16 if self.tall else 9)
        self.row(_text(CODE), self.top)
        self.row(_text(guess), bottom + 1)
        if beat >= CRACKED:
            joined, words = [(place, place) for place in range(LENGTH)], self.say("you win!")
            screens.confetti(self, beat * HELP_BEAT_SECONDS)
        elif beat >= MISPLACED:
            joined, words = [(0, 0), (1, 2)], self.say("wrong place")
        else:
            joined, words = [(0, 0)], self.say("right place")
        for place, in_code in joined:
            start, end = self.middles[place], self.middles[in_code]
            ink = colours.GREEN if place == in_code else colours.WHITE
            ImageDraw.Draw(self.image).line((start, bottom - 1, end, top), ink)
            self.peg((start + end) // 2, (top + bottom - 1) // 2, place == in_code)
        if ABSENT <= beat < CRACKED:
            words = self.say("no peg")
            for middle in self.middles[2:]:
                self.sprite(middle - 2, bottom + self.side + 2, CROSS, {"#": colours.ORANGE})
        self.caption(words, colours.YELLOW)

    def peg(self, x: int, y: int, exact: bool) -> None:
        self.rect(x - 2, y - 2, 5, 5, colours.BLACK)
        shape, ink = (FULL_PEG, colours.GREEN) if exact else (HOLLOW_PEG, colours.WHITE)
        self.sprite(x - 2, y - 2, shape, {"#": ink})

    def row(self, text: str, y: int) -> None:
        font = LARGE if self.tall else SMALL
        for middle, mark in zip(self.middles, text, strict=True):
            ink = INKS[int(mark)] if mark.isdigit() else colours.WHITE
            self.rect(middle - self.side // 2, y, self.side, self.side, colours.dim(ink, 0.2))
            top = y + (self.side - font.height) // 2
            self.text(mark, top, ink, x=middle - font.width(mark) // 2, font=font)

    def caption(self, words: str, ink: colours.Colour, always: bool = False) -> None:
        """The smallest matrix has room only for the name of a button."""
        if self.beside:
            lines = words.split()
            for index, word in enumerate(lines):
                self.text(word, 17 - 4 * len(lines) + 8 * index, ink, x=49, align="centre")
        elif self.tall or always:
            self.text(words, self.top + 52 if self.tall else 26, ink)


def _text(digits: Cypher) -> str:
    return "".join(map(str, digits))
