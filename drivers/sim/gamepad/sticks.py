"""Thumbs on the gamepad, which are told where to be as the potentiometers are."""

from typing import Any

from msgspec import structs

from funfair.drivers.gamepad.sticks import ENDS, GamepadSticksSettings
from funfair.drivers.sim.core.model import parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.gamepad.desk import DeskModel
from funfair.drivers.sim.sticks import Positions


class GamepadSticksModel(DeskModel):
    def __init__(self, settings: GamepadSticksSettings, world: World) -> None:
        super().__init__(settings, world)
        self._bindings = settings.bindings
        self._sticks = Positions()

    def set(self, value: dict[str, Any]) -> None:
        self._sticks = parse(value, Positions)
        for name, (negative, positive) in ENDS.items():
            position = getattr(self._sticks, name)
            self.move(self._bindings[negative], self._bindings[positive], position)

    def get(self) -> dict[str, Any]:
        return structs.asdict(self._sticks)
