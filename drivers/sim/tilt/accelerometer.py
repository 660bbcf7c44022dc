"""What the models of the accelerometers share."""

from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.core.settings import I2cSettings
from funfair.drivers.sim.core.model import Input, RegisterModel, parse
from funfair.drivers.sim.core.world import World

G = Annotated[float, Meta(ge=-100, le=100)]
WANDER_SECONDS = 3.0


class Acceleration(Input):
    x: G = 0.0
    y: G = 0.0
    z: G = 1.0


class AccelerometerModel(RegisterModel):
    """As on a real chip, a still reading is not quite steady: the last bit of Z comes and goes."""

    stuck_at_g: tuple[float, float, float] | None = None
    """A dead chip answers, but reads this whatever it feels."""
    offset_g = (0.0, 0.0, 0.0)
    """What a cheap board adds to each axis."""

    def __init__(self, settings: I2cSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        self._felt = Acceleration()
        self._still_since, self._wander = world.now(), 0
        self.power_on()

    def set(self, value: dict[str, Any]) -> None:
        self._felt = parse(value, Acceleration)
        self._still_since, self._wander = self.world.now(), 0

    def get(self) -> dict[str, Any]:
        return {"x": self._felt.x, "y": self._felt.y, "z": self._felt.z}

    def counts(self, range_g: int, per_g: int) -> list[int]:
        limit, felt = range_g * per_g, self._felt
        # It changes at a reading, so that a bus that hangs for a while cannot hide the change.
        if (now := self.world.now()) >= self._still_since + WANDER_SECONDS:
            self._still_since, self._wander = now, 1 - self._wander
        wander = self._wander / per_g
        axes = zip((felt.x, felt.y, felt.z + wander), self.offset_g, strict=True)
        reading = self.stuck_at_g or [g + offset for g, offset in axes]
        return [max(-limit, min(limit - 1, round(g * per_g))) for g in reading]
