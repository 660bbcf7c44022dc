"""Entering three initials, with whatever controls the cabinet has."""

import math

from funfair.games.core.events import Touch
from funfair.games.engine.directions import OF_BUTTON, SENSORS
from funfair.games.engine.lobby.picture import Picture
from funfair.games.kit import LARGE, LCD_SIZE, Canvas, Translator, Wiring, tune
from funfair.games.kit.colours import BLACK, CYAN, GREEN, GREY, ORANGE, WHITE, YELLOW, dim

INPUTS = (*SENSORS, "touch")
SHOWN_ON = frozenset(("matrix", "lcd", "digits"))
BACK = "<"
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"
LENGTH = 3
PATIENCE_SECONDS = 20.0
LONGEST_SECONDS = 90.0  # a cabinet that is left tilted would spin the letters for ever
FIRST_REPEAT_SECONDS = 0.45
REPEAT_SECONDS = 0.15
BY_ITSELF_SECONDS = 0.7
ASKING = tune("G5 C6 E6 G6:2")
CLICK = tune("E6:0.5")
SIGNED = tune("E6 G6 C7:3")
UP, DOWN = "..#.. .###. #####", "##### .###. ..#.."


class Entry:
    def __init__(self, now: float, wiring: Wiring) -> None:
        self.name = ""
        self.letter = LETTERS[0]
        self._began_at = self._touched_at = now
        self._way = 1
        steers = wiring.devices.intersection(INPUTS) or wiring.buttons.intersection(OF_BUTTON)
        self._hint = "select" if "select" in wiring.buttons else ""
        self._by_itself = not (steers or self._hint)
        self.steps_at = now + BY_ITSELF_SECONDS if self._by_itself else math.inf

    @property
    def complete(self) -> bool:
        return len(self.name) == LENGTH

    @property
    def gives_up_at(self) -> float:
        return min(self._touched_at + PATIENCE_SECONDS, self._began_at + LONGEST_SECONDS)

    def hold(self, way: int, now: float) -> None:
        """Step one letter on or back, and go on stepping until `let_go`."""
        self._way = way
        self.step_on(now)
        self.steps_at = now + FIRST_REPEAT_SECONDS

    def let_go(self) -> None:
        if not self._by_itself:
            self.steps_at = math.inf

    def step_on(self, now: float) -> None:
        letters = LETTERS + BACK * bool(self.name)
        self.letter = letters[(letters.index(self.letter) + self._way) % len(letters)]
        self.steps_at = now + (BY_ITSELF_SECONDS if self._by_itself else REPEAT_SECONDS)
        if not self._by_itself:
            self._touched_at = now

    def confirm(self, now: float) -> None:
        self._touched_at = now
        self.name = self.name[:-1] if self.letter == BACK else self.name + self.letter
        self.letter = LETTERS[0]

    def touch(self, touch: Touch, now: float) -> None:
        if touch.y > LCD_SIZE[1] * 3 // 4:
            self.confirm(now)
        else:
            self.hold(-1 if touch.y < LCD_SIZE[1] * 2 // 5 else 1, now)
        self.let_go()

    def picture(self, now: float, say: Translator) -> tuple[Picture, float]:
        """And the time until which it stands."""
        left = math.ceil(self.gives_up_at - now - 1e-6)
        picture = InitialsPicture(self.name, self.letter, left, self._hint, say=say)
        return picture, self.gives_up_at - left + 1


class InitialsPicture(Picture, frozen=True):
    name: str
    letter: str
    seconds_left: int
    hint: str

    @property
    def words(self) -> str:
        return (self.name + self.letter).ljust(LENGTH, "_")

    def draw(self, canvas: Canvas) -> None:
        tall, wide = canvas.height >= 48, canvas.width > 32
        scale = 2 if tall and wide else 1
        canvas.text(self.say.fitting(canvas.width, "your name", "name"), 1, YELLOW)
        y, pitch = (16 if tall else 11), (16 if scale == 2 else 9)
        for index, letter in enumerate(self.words):
            x = canvas.width // 2 + (index - 1) * pitch + 1
            is_current = index == len(self.name)
            colour = WHITE if is_current else CYAN if index < len(self.name) else GREY
            canvas.text(letter, y, colour, x=x, align="centre", font=LARGE, scale=scale)
            if is_current:
                canvas.sprite(x - 3, y - (6 if tall else 4), UP, {"#": ORANGE})
                canvas.sprite(x - 3, y + 7 * scale + (3 if tall else 1), DOWN, {"#": ORANGE})
        bottom = canvas.height - 2
        if tall:
            if self.hint:
                canvas.text(f"{self.hint}: a-z" if wide else self.hint, bottom - 19, ORANGE)
            canvas.rect(2, bottom - 11, canvas.width - 4, 9, GREEN)
            canvas.text(self.say("start: ok") if wide else "start", bottom - 9, BLACK)
        elif wide:
            canvas.text(self.hint, bottom - 6, ORANGE, x=1)
            canvas.text(self.say("start:ok"), bottom - 6, GREEN, x=canvas.width, align="right")
        else:
            is_hint = self.hint and self.seconds_left % 4 < 2
            canvas.text(self.hint if is_hint else "start", bottom - 6, ORANGE if is_hint else GREEN)
        width = round(canvas.width * self.seconds_left / PATIENCE_SECONDS)
        canvas.rect(0, canvas.height - 1, width, 1, dim(WHITE, 0.5))
