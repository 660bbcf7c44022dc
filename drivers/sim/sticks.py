"""Three potentiometers on the simulated ADC."""

from functools import partial
from typing import Annotated, Any

from msgspec import Meta, structs

from funfair.drivers.sim.core.model import Input, Model, parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.mcp3008 import FLOATING, Mcp3008Model
from funfair.drivers.sticks import SticksSettings

Position = Annotated[float, Meta(ge=-1, le=1)]
MIDDLE = 512
THROW = 496  # a wiper stops a little short of the track's end


class Positions(Input):
    speed: Position = 0.0
    turn: Position = 0.0
    aux: Position = 0.0


class SticksModel(Model):
    def __init__(self, settings: SticksSettings, world: World) -> None:
        super().__init__(world)
        self._positions = Positions()
        self.stuck_codes: dict[str, int] = {}  # by stick: a lost ground is 1023, a lost 3.3 V is 0
        inputs = world.model("adc", Mcp3008Model).inputs
        for name, channel in settings.channels.items():
            inputs[channel] = partial(self._code, name)

    def set(self, value: dict[str, Any]) -> None:
        self._positions = parse(value, Positions)

    def get(self) -> dict[str, Any]:
        return structs.asdict(self._positions)

    def _code(self, name: str) -> float:
        self.hold_if_hung()
        if self.fault == "absent":
            return FLOATING
        if self.fault == "noise":
            return self.random.randrange(1024)
        return self.stuck_codes.get(name, MIDDLE + THROW * float(getattr(self._positions, name)))
