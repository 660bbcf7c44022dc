"""A gamepad's sticks, or keys, in the place of the three potentiometers."""

from typing import ClassVar

from funfair.drivers.gamepad.controls import Controls
from funfair.drivers.gamepad.driver import GamepadDriver, GamepadSettings, usual
from funfair.games.kit.boats import Sticks

# The table's keys for -1 and for +1.
ENDS = {"speed": ("back", "forward"), "turn": ("right", "left"), "aux": ("aux_down", "aux_up")}


class GamepadSticksSettings(GamepadSettings, frozen=True, kw_only=True):
    extras: ClassVar[tuple[str, ...]] = ("aux_up", "aux_down")

    forward: Controls = usual("up", "up")
    back: Controls = usual("down", "down")
    left: Controls = usual("left", "left")
    right: Controls = usual("right", "right")
    aux_up: Controls = usual("right_stick_up", "pageup")
    aux_down: Controls = usual("right_stick_down", "pagedown")


class GamepadSticks(GamepadDriver):
    """Reports `Sticks` when one has moved."""

    Settings = GamepadSticksSettings
    table = "sticks"
    sample_seconds = 0.02

    _reported: Sticks | None = None

    def listening_changed(self) -> None:
        self._reported = None
        if self.listening:
            self.sample()

    def sample(self) -> None:
        sticks = Sticks(**{name: round(self.position(*ends), 2) for name, ends in ENDS.items()})
        if sticks != self._reported:
            self._reported = sticks
            self.report(sticks)
