"""A chain of 74HC595 shift registers, one for each digit, on GPIO, the expander or SPI."""

from collections.abc import Iterator
from typing import Literal

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim
from funfair.drivers.digits.digit_pins import DigitPins, PinsOrSpiSettings
from funfair.drivers.digits.display import Digits

SEGMENTS = "abcdefgp"
SPEED_HZ = 1_000_000


class Hc595Settings(PinsOrSpiSettings, frozen=True, kw_only=True):
    chip: Literal["74hc595"] = "74hc595"
    enable_pin: Pin | None = None
    common_anode: bool = False
    segment_order: str = SEGMENTS  # what Q0 to Q7 light
    nearest_digit: Literal["right", "left"] = "right"  # whose chip the data wire reaches first

    @property
    def pins(self) -> dict[str, Pin]:
        return super().pins | ({"enable_pin": self.enable_pin} if self.enable_pin else {})

    def claims(self) -> Iterator[Claim]:
        if sorted(self.segment_order.lower()) != sorted(SEGMENTS):
            raise SettingError("segment_order", f"give each of the letters {SEGMENTS} once")
        return super().claims()


class Hc595(Digits):
    Settings = Hc595Settings

    def __init__(self, settings: Hc595Settings, board: Board, report: Report) -> None:
        self._settings = settings
        if settings.chip_select is None:
            self._pins = DigitPins(settings.pins, board)
            super().__init__(settings, self._pins.bus, report, self._pins.expander)
        else:
            self._spi = board.spi(settings.bus, settings.chip_select, SPEED_HZ)
            super().__init__(settings, self._spi.bus, report)

    def write(self, patterns: list[int]) -> Steps:
        # The first byte ends in the farthest chip.
        chain = bytes(self._wired(pattern) for pattern in patterns)
        if self._settings.nearest_digit == "left":
            chain = chain[::-1]
        if self._settings.chip_select is not None:
            self._spi.send(chain)
            return
        for byte in chain:
            for bit in range(7, -1, -1):
                self._pins.write(clock_pin=False, data_pin=bool(byte >> bit & 1))
                self._pins.write(clock_pin=True)
            yield 0  # a button read, or the pump's timer, may go between two digits
        self._pins.write(clock_pin=False, data_pin=False, latch_pin=True)
        # The chips power on with random contents, so /OE goes low only now.
        enable = {"enable_pin": False} if self._settings.enable_pin else {}
        self._pins.write(latch_pin=False, **enable)

    def _wired(self, pattern: int) -> int:
        order = self._settings.segment_order.lower()
        byte = sum((pattern >> SEGMENTS.index(name) & 1) << q for q, name in enumerate(order))
        return byte ^ 0xFF if self._settings.common_anode else byte
