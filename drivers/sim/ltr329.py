"""The LTR-329's registers. In standby, it measures nothing."""

import struct
from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.ltr329 import LightSettings
from funfair.drivers.sim.core.model import Input, RegisterModel, parse
from funfair.drivers.sim.core.world import World

GAINS = (1, 2, 4, 8, 1, 1, 48, 96)
INTEGRATION_MS = (100, 50, 200, 400, 150, 250, 300, 350)
PERIOD_MS = (50, 100, 200, 500, 1000, 2000, 2000, 2000)
INFRARED = 0.2  # of the other channel, under the room's lamps
LUX_PER_COUNT = 1.7743 + 1.1059 * INFRARED


class Room(Input):
    lux: Annotated[float, Meta(ge=0, le=200_000)]


class Ltr329Model(RegisterModel):
    """Strict: there is new data only once in each period, and bright sun saturates it."""

    stuck_status: int | None = None
    """A dead chip's status register: 0x00 is never new data, and 0x84 never valid data."""

    def __init__(self, settings: LightSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        self._lux = 100.0
        self.power_on()

    def power_on(self) -> None:
        self._registers = bytearray(256)
        self._registers[0x85:0x88] = 0x03, 0xA0, 0x05
        self._next_measurement = 0.0

    def set(self, value: dict[str, Any]) -> None:
        self._lux = parse(value, Room).lux

    def get(self) -> dict[str, Any]:
        return {"lux": self._lux}

    def write_register(self, register: int, value: int) -> None:
        if register == 0x80 and value & 0x02:
            self.power_on()
        elif register in (0x80, 0x85):
            self._registers[register] = value
            self._next_measurement = self.world.now() + self._integration_ms / 1000

    def read_register(self, register: int) -> int:
        if register == 0x8C and self.stuck_status is not None:
            return self.stuck_status
        if register in (0x88, 0x8C):
            self._measure()
        if register == 0x8B:
            self._registers[0x8C] &= ~0x04
        return self._registers[register & 0xFF]

    @property
    def _integration_ms(self) -> int:
        return INTEGRATION_MS[self._registers[0x85] >> 3 & 0x07]

    def _measure(self) -> None:
        registers, late = self._registers, self.world.now() - self._next_measurement
        if not registers[0x80] & 0x01 or late < 0:
            return
        period = PERIOD_MS[registers[0x85] & 0x07] / 1000
        self._next_measurement += (late // period + 1) * period
        gain = registers[0x80] >> 2 & 0x07
        both = self._lux / LUX_PER_COUNT * GAINS[gain] * self._integration_ms / 100
        counts = (min(0xFFFF, round(count)) for count in (both * INFRARED, both))
        struct.pack_into("<2HB", registers, 0x88, *counts, gain << 4 | 0x04)
