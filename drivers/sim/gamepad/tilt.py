"""A hand on the gamepad, which is told to tilt and shake as an accelerometer is."""

import math
from typing import Any

from msgspec import structs

from funfair.drivers.gamepad.tilt import GamepadTiltSettings
from funfair.drivers.sim.core.model import parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.gamepad.desk import DeskModel
from funfair.drivers.sim.tilt.accelerometer import Acceleration

LEAST_SHAKE_G = 0.5


class GamepadTiltModel(DeskModel):
    def __init__(self, settings: GamepadTiltSettings, world: World) -> None:
        super().__init__(settings, world)
        self._settings = settings
        self._felt = Acceleration()

    def set(self, value: dict[str, Any]) -> None:
        settings = self._settings
        self._felt = felt = parse(value, Acceleration)
        shaking = abs(math.hypot(felt.x, felt.y, felt.z) - 1) > LEAST_SHAKE_G
        gain = 0 if shaking else 1 / max(settings.full_tilt_g, math.hypot(felt.x, felt.y))
        self.move(settings.left, settings.right, gain * felt.x)
        self.move(settings.down, settings.up, gain * felt.y)
        self.move((), settings.shake, shaking)

    def get(self) -> dict[str, Any]:
        return structs.asdict(self._felt)
