"""The staff menu's tests of the buttons, the lamps and the sound."""

import math
from collections.abc import Collection, Sequence

from funfair.games.core.events import BUTTONS
from funfair.games.kit import Stage, Translator, tune

PATIENCE_SECONDS = 10.0
SCALE = tune("C5 D5 E5 F5 G5 A5 B5 C6:3")


class ButtonTest:
    """Asks for each button in turn, and takes them in any order."""

    def __init__(self, wired: Collection[str], say: Translator) -> None:
        self._say = say
        self.ends_at = math.inf
        self.words = ""
        usual = sorted(set(wired) & set(BUTTONS) - {"stop"})  # stop would end the menu
        self._names = [*usual, *(name for name in wired if name not in BUTTONS)]
        self._missing: list[str] = []

    @property
    def running(self) -> bool:
        return self.ends_at < math.inf

    def begin(self, now: float) -> None:
        self._missing = self._names.copy()
        self.words = self._say("press {button}", button=self._say(self._missing[0]))
        self.ends_at = now + PATIENCE_SECONDS

    def press(self, button: str, now: float) -> None:
        """Naming what was heard shows up two buttons whose wires are swapped."""
        self._missing = [name for name in self._missing if name != button]
        say, heard = self._say, self._say(button)
        if self._missing:
            self.words = say(
                "{heard} ok, press {button}", heard=heard, button=say(self._missing[0])
            )
            self.ends_at = now + PATIENCE_SECONDS
        else:
            self.words, self.ends_at = say("{heard} ok, all ok", heard=heard), math.inf

    def give_up(self) -> None:
        buttons = ", ".join(map(self._say, self._missing))
        self.words, self.ends_at = self._say("not heard: {buttons}", buttons=buttons), math.inf


def light(stage: Stage, lamps: Sequence[str], step: int) -> str:
    """Light none at first, then all, then each alone. Returns what should be seen."""
    step %= len(lamps) + 2
    if step < 2:
        stage.leds.show(*lamps if step else ())
        return stage.say("all on" if step else "all off")
    stage.leds.show(lamps[step - 2])
    return stage.say(lamps[step - 2])


def sound(stage: Stage, track: int, step: int) -> str:
    """Be silent at first, then play on each device. Returns what should be heard."""
    devices = ["", *(name for name in ("buzzer", "mp3") if name in stage.wiring.devices)]
    stage.buzzer.stop()
    stage.mp3.stop()
    match devices[step % len(devices)]:
        case "buzzer":
            stage.buzzer.play(SCALE)
            return stage.say("a scale")
        case "mp3":
            stage.mp3.play(track)
            return stage.say("track {number}", number=track)
    return stage.say("silent")
