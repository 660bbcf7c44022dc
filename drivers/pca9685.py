"""PCA9685: sixteen outputs of pulses on I2C, for servos."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.errors import DeviceError, SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, I2cPlace, I2cSettings, I2cWrite, require_pi_pin

MODE1 = 0x00
MODE2 = 0x01
CHANNEL_0 = 0x06  # four for each: the counts at which it goes on and off, low byte first
ALL_OFF_HIGH = 0xFD
PRESCALE = 0xFE

RESTART, AUTO_INCREMENT, SLEEP = 0x80, 0x20, 0x10  # in MODE1
TOTEM_POLE = 0x04  # in MODE2
FULL_OFF = 0x10
ALL_CALL_ADDRESS = 0x70

OSCILLATOR_MHZ = 25
MICROSECONDS_A_COUNT = 122 / OSCILLATOR_MHZ
FOR_50_HZ = 121  # 25 MHz / (4096 * 50 Hz), less one
WAKING_SECONDS = 0.0005


class PwmSettings(I2cSettings, frozen=True, kw_only=True):
    address: Annotated[int, Meta(ge=0x40, le=0x77)] = 0x40
    oe_pin: Pin | None = None
    """The Pi's pin that OE goes to. While that is high, the chip gives no pulses."""

    def claims(self) -> Iterator[Claim]:
        if self.address == ALL_CALL_ADDRESS:
            raise SettingError("address", "every PCA9685 answers at 0x70; choose another address")
        yield from super().claims()
        every_chip = I2cPlace(self.bus, ALL_CALL_ADDRESS)
        yield Claim(every_chip, "bus", "the address at which every PCA9685 answers")
        require_pi_pin("oe_pin", self.oe_pin, "it must go high when the daemon dies")
        if self.oe_pin:
            yield Claim(self.oe_pin, "oe_pin")

    @property
    def safe_high_pin(self) -> int | None:
        return self.oe_pin.number if self.oe_pin else None

    @property
    def safe_off_write(self) -> I2cWrite:
        return I2cWrite(self.bus, self.address, ALL_OFF_HIGH, FULL_OFF)


class Pca9685(Driver):
    """It goes on pulsing by itself, so it must be told to stop however the daemon ends."""

    Settings = PwmSettings
    serves_others = True

    def __init__(self, settings: PwmSettings, board: Board, report: Report) -> None:
        self._i2c = board.i2c(settings, "its VCC, which is not the servos' V+")
        super().__init__(self._i2c.bus, report)
        self._oe = (board.gpio(), settings.oe_pin.number) if settings.oe_pin else None
        self._wanted: dict[int, int] = {}  # each channel's pulse, in counts
        self._written: dict[int, int] = {}

    def set_pulse(self, channel: int, microseconds: float) -> None:
        """Any thread. It is kept, and restored if the chip resets."""
        self._wanted[channel] = round(microseconds / MICROSECONDS_A_COUNT)
        self.run_once(self._write_changes)

    def set_up(self) -> Steps:
        self._i2c.write(ALL_OFF_HIGH, FULL_OFF)  # whatever was left running
        self._i2c.write(MODE1, AUTO_INCREMENT | SLEEP)  # it takes a prescale only while asleep
        self._i2c.write(PRESCALE, FOR_50_HZ)
        self._i2c.write(MODE2, TOTEM_POLE)
        self._i2c.write(MODE1, AUTO_INCREMENT)
        yield WAKING_SECONDS
        self._i2c.write(MODE1, AUTO_INCREMENT | RESTART)
        self._written.clear()
        self.check()
        self._enable(True)

    def check(self) -> None:
        # It has no ID register, so its own set-up serves as one.
        mode, prescale = self._i2c.read(MODE1)[0] & ~RESTART, self._i2c.read(PRESCALE)[0]
        if (mode, prescale) != (AUTO_INCREMENT, FOR_50_HZ):
            raise DeviceError("the PCA9685 lost its set-up; give the servos a supply of their own")
        self._write_changes()

    def leave_safe(self) -> Steps:
        try:
            self._i2c.write(ALL_OFF_HIGH, FULL_OFF)
        finally:
            self._enable(False)
        return ()

    def _enable(self, enabled: bool) -> None:
        if self._oe:
            gpio, number = self._oe
            gpio.write({number: not enabled})

    def _write_changes(self) -> None:
        for channel, counts in list(self._wanted.items()):
            if self._written.get(channel) != counts:
                self._i2c.write(CHANNEL_0 + 4 * channel, 0, 0, *counts.to_bytes(2, "little"))
                self._written[channel] = counts
