"""A stick, a d-pad or the arrow keys in the place of an accelerometer."""

import math
from typing import Annotated, ClassVar

from msgspec import Meta

from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.gamepad.controls import Controls
from funfair.drivers.gamepad.driver import GamepadDriver, GamepadSettings, usual
from funfair.games.kit import Tilt

SHAKE_G = 3.0  # past any game's threshold


class GamepadTiltSettings(GamepadSettings, frozen=True, kw_only=True):
    extras: ClassVar[tuple[str, ...]] = ("shake",)

    left: Controls = usual("left", "left")
    right: Controls = usual("right", "right")
    up: Controls = usual("up", "up")
    down: Controls = usual("down", "down")
    shake: Controls = usual("r1", "space")
    """The cabinet shakes for as long as this is held."""
    full_tilt_g: Annotated[float, Meta(ge=0.05, le=1)] = 0.4
    """The tilt of a key, or of a stick at its end."""


class GamepadTilt(GamepadDriver):
    """Reports `Tilt`."""

    Settings = GamepadTiltSettings
    table = "accelerometer"
    sample_seconds = 0.01

    def __init__(self, settings: GamepadTiltSettings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self._settings = settings

    def sample(self) -> None:
        x, y = self.position("left", "right"), self.position("down", "up")
        gain = self._settings.full_tilt_g / max(1.0, math.hypot(x, y))  # a diagonal is no steeper
        x, y = gain * x, gain * y
        shaking = self.hub.is_held(self._settings.shake)
        z = SHAKE_G if shaking else math.sqrt(max(0.0, 1 - x * x - y * y))
        self.report(Tilt(round(x, 3), round(y, 3), round(z, 3)))
