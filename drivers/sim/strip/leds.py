"""The LEDs of a simulated strip, whichever chip feeds them."""

from typing import Any

from funfair.drivers.sim.core.model import Model
from funfair.drivers.sim.core.world import World
from funfair.drivers.strip.display import StripSettings


class LedsModel(Model):
    def __init__(self, settings: StripSettings, order: str, world: World) -> None:
        super().__init__(world)
        self._count = settings.count
        self._order = order + "w" * settings.white
        self._peak_milliamps = 0.0
        self.frames = self.bad_frames = 0
        self.power_on()

    def power_on(self) -> None:
        self.levels = bytes(self._count * len(self._order))

    def light(self, levels: bytes) -> None:
        """LEDs that a short frame does not reach stay as they were."""
        self.levels = levels[: len(self.levels)] + self.levels[len(levels) :]
        self.frames += 1
        if self.fault != "noise":
            self._peak_milliamps = max(self._peak_milliamps, self._milliamps(self.levels))

    def get(self) -> dict[str, Any]:
        levels, order = self.levels, self._order
        parts = [levels[order.index(name) :: len(order)] for name in "rgbw" if name in order]
        return {
            "pixels": [list(pixel) for pixel in zip(*parts, strict=True)],
            "lit": any(levels),
            "milliamps": round(self._milliamps(levels), 1),
            "peak_milliamps": round(self._peak_milliamps, 1),
            "frames": self.frames,
            "bad_frames": self.bad_frames,
        }

    def _milliamps(self, levels: bytes) -> float:
        return self._count + 55 * sum(levels) / 765
