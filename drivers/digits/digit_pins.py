"""Digits whose chip is clocked by hand, on the Pi's pins or on an expander's."""

from collections.abc import Iterator, Mapping

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.buses.gpio import GpioBus
from funfair.drivers.core.board import Board
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import ChipSelect, Claim, SpiBusNumber, spi_claims
from funfair.drivers.digits.display import DigitSettings
from funfair.drivers.mcp23017 import Mcp23017

PIN_KEYS = ("data_pin", "clock_pin", "latch_pin")


def digit_pin_claims(pins: Mapping[str, Pin]) -> Iterator[Claim]:
    """`pins` goes by the keys of the table."""
    for key, pin in pins.items():
        if pin.chip != pins["data_pin"].chip:
            raise SettingError(key, "the digits' pins must be all the Pi's or all one expander's")
        yield Claim(pin, key)


class PinsOrSpiSettings(DigitSettings, frozen=True, kw_only=True):
    """For a chip that shifts bits in and latches them, which SPI can do as well as three pins."""

    data_pin: Pin | None = None
    clock_pin: Pin | None = None
    latch_pin: Pin | None = None
    bus: SpiBusNumber = 0
    """The SPI bus, if `chip_select` is given."""
    chip_select: ChipSelect | None = None
    """In place of the three pins: the SPI chip-select that is the latch."""
    chip_select_pin: Pin | None = None
    """Where an overlay has moved that chip-select."""

    @property
    def pins(self) -> dict[str, Pin]:
        return {key: pin for key in PIN_KEYS if (pin := getattr(self, key)) is not None}

    def claims(self) -> Iterator[Claim]:
        if self.chip_select is not None:
            if self.pins:
                raise SettingError(next(iter(self.pins)), "give pins or chip_select, not both")
            return spi_claims(self.bus, self.chip_select, self.chip_select_pin)
        for key in PIN_KEYS:
            if key not in self.pins:
                raise SettingError(key, "is missing; or give chip_select, for digits on SPI")
        return digit_pin_claims(self.pins)


class DigitPins:
    def __init__(self, pins: Mapping[str, Pin], board: Board) -> None:
        self._numbers = {key: pin.number for key, pin in pins.items()}
        chip = pins["data_pin"].chip
        self.expander = board.driver(chip, Mcp23017) if chip else None
        self._bank: GpioBus | Mcp23017
        self.bus: Gatekeeper
        if self.expander is None:
            self._bank = self.bus = board.gpio()
        else:
            self._bank, self.bus = self.expander, self.expander.bus
            for key, number in self._numbers.items():
                self.expander.add_output(number, level=key == "enable_pin")  # high is dark

    def write(self, **levels: bool) -> None:
        """From a job on `bus`: `write(clock_pin=True)`."""
        self._bank.write({self._numbers[key]: level for key, level in levels.items()})
