"""The staff menu's tests of the buttons, the lamps and the sound."""

import math
from collections.abc import Collection, Sequence

from funfair.games.kit import Stage, tune

PATIENCE_SECONDS = 10.0
SCALE = tune("C5 D5 E5 F5 G5 A5 B5 C6:3")


class ButtonTest:
    """Asks for each button in turn, and takes them in any order."""

    def __init__(self, wired: Collection[str]) -> None:
        self.ends_at = math.inf
        self.words = ""
        self._names = sorted(set(wired) - {"stop"})  # it opened the menu, and would end it
        self._missing: list[str] = []

    @property
    def running(self) -> bool:
        return self.ends_at < math.inf

    def begin(self, now: float) -> None:
        self._missing = self._names.copy()
        self.words, self.ends_at = f"press {self._missing[0]}", now + PATIENCE_SECONDS

    def press(self, button: str, now: float) -> None:
        """Naming what was heard shows up two buttons whose wires are swapped."""
        self._missing = [name for name in self._missing if name != button]
        if self._missing:
            self.words = f"{button} ok, press {self._missing[0]}"
            self.ends_at = now + PATIENCE_SECONDS
        else:
            self.words, self.ends_at = f"{button} ok, all ok", math.inf

    def give_up(self) -> None:
        self.words, self.ends_at = f"not heard: {', '.join(self._missing)}", math.inf


def light(stage: Stage, lamps: Sequence[str], step: int) -> str:
    """Light none at first, then all, then each alone. Returns what should be seen."""
    step %= len(lamps) + 2
    if step < 2:
        stage.leds.show(*lamps if step else ())
        return "all on" if step else "all off"
    stage.leds.show(lamps[step - 2])
    return lamps[step - 2]


def sound(stage: Stage, track: int, step: int) -> str:
    """Be silent at first, then play on each device. Returns what should be heard."""
    devices = ["", *(name for name in ("buzzer", "mp3") if name in stage.wiring.devices)]
    stage.buzzer.stop()
    stage.mp3.stop()
    match devices[step % len(devices)]:
        case "buzzer":
            stage.buzzer.play(SCALE)
            return "a scale"
        case "mp3":
            stage.mp3.play(track)
            return f"track {track}"
    return "silent"
