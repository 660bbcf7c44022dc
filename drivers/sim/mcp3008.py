"""The MCP3008, with whatever is wired to its eight inputs."""

from collections.abc import Callable
from typing import Any

from funfair.drivers.mcp3008 import AdcSettings
from funfair.drivers.sim.core.model import SpiModel
from funfair.drivers.sim.core.world import World

FLOATING = 3  # an open input picks up a little


class Mcp3008Model(SpiModel):
    """Strict: clocked too fast it gives noise, and the bits before the null bit are junk."""

    fastest_hz = 1_350_000
    has_reference = True
    """With VREF open, any input is above it."""

    def __init__(self, settings: AdcSettings, world: World) -> None:
        super().__init__(world)
        world.spi[settings.bus, settings.chip_select] = self
        self.inputs: dict[int, Callable[[], float]] = {}  # by channel, from 0 to 1023

    def get(self) -> dict[str, Any]:
        return {"codes": [self._code(channel) for channel in range(8)]}

    def shift(self, data: bytes) -> bytes | None:
        if len(data) != 3 or data[0] != 0x01 or not data[1] & 0x80:
            return None
        code = self._code(data[1] >> 4 & 0x07)
        return bytes([0xFF, 0xF8 | code >> 8, code & 0xFF])

    def _code(self, channel: int) -> int:
        if not self.has_reference:
            return 1023
        source = self.inputs.get(channel)
        return FLOATING if source is None else max(0, min(1023, round(source())))
