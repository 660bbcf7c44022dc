"""A 24LC256. Its contents outlast its power, but not the simulation."""

import math
from typing import Any

from funfair.drivers.eeprom import EepromSettings
from funfair.drivers.sim.core.model import Fault, I2cModel, no_acknowledge
from funfair.drivers.sim.core.world import World


class EepromModel(I2cModel):
    """Strict: a write wraps within its page, and is deaf for 5 ms, in which a cut ruins it."""

    page = 64
    write_seconds = 0.005

    def __init__(self, settings: EepromSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        self.memory = bytearray(b"\xff") * 32_768
        self.write_protected = False
        self.stuck_byte: int | None = None  # a dead chip answers, but reads only this
        self._writes = 0
        self._address = 0
        self._writing_until = -math.inf

    def get(self) -> dict[str, Any]:
        return {"writes": self._writes}

    def set_fault(self, fault: Fault) -> None:
        if fault == "absent" and self.world.now() < self._writing_until:
            start = self._address - self._address % self.page
            self.memory[start : start + self.page] = self.random.randbytes(self.page)
        super().set_fault(fault)

    def write(self, data: bytes) -> None:
        if self.world.now() < self._writing_until:
            raise no_acknowledge()
        self._address = int.from_bytes(data[:2]) % len(self.memory)
        if len(data) > 2 and not self.write_protected:
            start = self._address - self._address % self.page
            for at, value in enumerate(data[2:], self._address):
                self.memory[start + at % self.page] = value
            self._writes += 1
            self._writing_until = self.world.now() + self.write_seconds

    def read(self, count: int) -> bytes:
        if self.stuck_byte is not None:
            return bytes([self.stuck_byte]) * count
        size = len(self.memory)
        return bytes(self.memory[at % size] for at in range(self._address, self._address + count))
