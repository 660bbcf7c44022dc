"""MCP3008: eight analogue inputs on SPI, for the card reader and the sticks."""

from collections.abc import Iterator

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import (
    ChipSelect,
    Claim,
    DeviceSettings,
    SpiBusNumber,
    spi_claims,
)

SPEED_HZ = 1_000_000  # within its limit at 3.3 V
START = 0x01
SINGLE_ENDED = 0x80
NULL_BIT = 0x04  # always 0 from a live chip
CHANNELS = 8
FULL_SCALE = 1023


class AdcSettings(DeviceSettings, frozen=True, kw_only=True):
    bus: SpiBusNumber = 0
    chip_select: ChipSelect = 1
    chip_select_pin: Pin | None = None

    def claims(self) -> Iterator[Claim]:
        return spi_claims(self.bus, self.chip_select, self.chip_select_pin)


class Mcp3008(Driver):
    Settings = AdcSettings
    serves_others = True

    def __init__(self, settings: AdcSettings, board: Board, report: Report) -> None:
        self._spi = board.spi(settings.bus, settings.chip_select, SPEED_HZ)
        super().__init__(self._spi.bus, report)

    def read(self, channel: int) -> int:
        """From a job on this chip's bus: the channel's voltage, from 0 to 1023."""
        reply = self._spi.exchange(bytes([START, SINGLE_ENDED | channel << 4, 0]))
        if reply[1] & NULL_BIT:
            raise DeviceError("the MCP3008's replies make no sense; check its power and DOUT")
        return (reply[1] & 0x03) << 8 | reply[2]

    def set_up(self) -> Steps:
        self.check()
        return ()

    def check(self) -> None:
        # It has no ID, and a missing chip reads as zeros. No working sensor leaves all eight so.
        code, others = self.read(0), map(self.read, range(1, CHANNELS))
        if code == FULL_SCALE and all(other == code for other in others):
            raise DeviceError("the MCP3008 reads 1023 everywhere; check its VREF and its grounds")
        if code == 0 and not any(others):
            raise DeviceError("the MCP3008 reads 0 everywhere; check its power, VREF, DOUT and CS")

    def self_test(self, operator: Operator) -> None:
        codes = self.bus.submit(lambda: [self.read(channel) for channel in range(CHANNELS)])
        operator.say(f"Channels 0 to 7 read {', '.join(map(str, codes.result(5)))} of 1023.")
