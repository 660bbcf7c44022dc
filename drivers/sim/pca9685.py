"""A PCA9685, whose oscillator may be fast or slow as real ones are."""

from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.pca9685 import PwmSettings
from funfair.drivers.sim.core.model import Input, RegisterModel, parse
from funfair.drivers.sim.core.world import World

MODE1, CHANNELS, ALL_CHANNELS, PRESCALE = 0x00, 0x06, 0xFA, 0xFE
RESTART, AUTO_INCREMENT, SLEEP = 0x80, 0x20, 0x10
FULL = 0x1000  # in a channel's count


class PwmInput(Input):
    oscillator_mhz: Annotated[float, Meta(ge=23, le=27)]


class Pca9685Model(RegisterModel):
    """Strict: it powers on asleep, takes a prescale only then, and counts on only if told to."""

    def __init__(self, settings: PwmSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        self._oe = world.wire(settings.oe_pin) if settings.oe_pin else None
        if self._oe:
            self._oe.level = True  # its pull-up resistor
        self._oscillator_mhz = 25.0
        self.power_on()

    def power_on(self) -> None:
        registers = bytearray(256)
        registers[:2], registers[PRESCALE] = (0x11, 0x04), 0x1E
        registers[CHANNELS : CHANNELS + 64] = (0, 0, 0, 0x10) * 16
        self._registers = registers

    def set(self, value: dict[str, Any]) -> None:
        self._oscillator_mhz = parse(value, PwmInput).oscillator_mhz

    def get(self) -> dict[str, Any]:
        return {"hz": round(self.hz, 1), "pulses_us": [*map(self.pulse_us, range(16))]}

    @property
    def hz(self) -> float:
        return 1e6 / (4096 * self._count_us)

    def pulse_us(self, channel: int) -> int | None:
        """None while the channel gives no pulses."""
        first = CHANNELS + 4 * channel
        on, off = (
            int.from_bytes(self._registers[at : at + 2], "little") for at in (first, first + 2)
        )
        stopped = self._registers[MODE1] & SLEEP or (self._oe and self._oe.level)
        if stopped or self.fault == "absent" or (on | off) & FULL:
            return None
        return round((off - on) % 4096 * self._count_us)

    def write(self, data: bytes) -> None:
        if self._registers[MODE1] & AUTO_INCREMENT or len(data) < 3:
            super().write(data)
        else:
            super().write(data[:1] + data[-1:])

    def write_register(self, register: int, value: int) -> None:
        if register == MODE1:
            self._registers[MODE1] = value & ~RESTART
        elif ALL_CHANNELS <= register < PRESCALE:
            self._registers[CHANNELS + register - ALL_CHANNELS : CHANNELS + 64 : 4] = [value] * 16
        elif register != PRESCALE or self._registers[MODE1] & SLEEP:
            self._registers[register] = value

    def read_register(self, register: int) -> int:
        return self._registers[register]

    @property
    def _count_us(self) -> float:
        return (self._registers[PRESCALE] + 1) / self._oscillator_mhz
