"""TM1637: the two-wire chip of most small modules. It is like I2C, but has no address."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim
from funfair.drivers.digits.digit_pins import DigitPins, digit_pin_claims
from funfair.drivers.digits.display import Digits, DigitSettings

WRITE_COUNTING_ON = 0x40
FIRST_ADDRESS = 0xC0
DISPLAY_ON = 0x88  # plus the brightness, from 0 to 7

# Modules hang up to 10 nF on DIO, which takes 5 µs to follow through the 470 ohm in its wire.
SETTLE_SECONDS = 50e-6


class Tm1637Settings(DigitSettings, frozen=True, kw_only=True):
    chip: Literal["tm1637"] = "tm1637"
    count: Annotated[int, Meta(ge=1, le=6)] = 4
    """How many digits the module has."""
    clock_pin: Pin
    """To CLK."""
    data_pin: Pin
    """To DIO, through 470 ohm."""
    brightness: Annotated[int, Meta(ge=0, le=7)] = 4
    """From 0, the dimmest, to 7."""
    digit_order: Annotated[int, Meta(ge=1, le=654321)] | None = None
    """What the self-test's 123456 reads as without this. On most six-digit modules, 321654."""

    @property
    def grids(self) -> list[int]:
        """The chip's address of each digit, from the left."""
        if self.digit_order is None:
            return list(range(self.count))
        return [int(digit) - 1 for digit in str(self.digit_order)]

    @property
    def pins(self) -> dict[str, Pin]:
        return {"data_pin": self.data_pin, "clock_pin": self.clock_pin}

    def claims(self) -> Iterator[Claim]:
        if sorted(self.grids) != list(range(self.count)):
            raise SettingError("digit_order", f"give each of 1 to {self.count} once, or set count")
        return digit_pin_claims(self.pins)


class Tm1637(Digits):
    """Every write says everything, so a module that lost its power is right at the next."""

    Settings = Tm1637Settings

    def __init__(self, settings: Tm1637Settings, board: Board, report: Report) -> None:
        self._pins = DigitPins(settings.pins, board)
        super().__init__(settings, self._pins.bus, report, self._pins.expander)
        self._brightness = settings.brightness
        self._grids = settings.grids
        self._data: bool | None = None

    def configure(self) -> None:
        self._data = None

    def write(self, patterns: list[int]) -> Steps:
        yield from self._command(WRITE_COUNTING_ON)
        by_address = sorted(zip(self._grids, patterns, strict=True))
        yield from self._command(FIRST_ADDRESS, *(pattern for _, pattern in by_address))
        yield from self._command(DISPLAY_ON | self._brightness)

    def _command(self, *data: int) -> Steps:
        # With the clock high, a falling DIO is a start and a rising DIO is a stop.
        yield from self._clock_in(True)
        yield from self._set_data(False)
        for byte in data:
            for bit in range(8):
                yield from self._clock_in(bool(byte >> bit & 1))
            # The chip pulls DIO low for a ninth clock. Holding it low too keeps them from fighting.
            yield from self._clock_in(False)
        yield from self._clock_in(False)
        yield from self._set_data(True)

    def _clock_in(self, level: bool) -> Steps:
        self._pins.write(clock_pin=False)
        yield from self._set_data(level)
        self._pins.write(clock_pin=True)

    def _set_data(self, level: bool) -> Steps:
        if level != self._data:
            self._data = level
            self._pins.write(data_pin=level)
            yield SETTLE_SECONDS
