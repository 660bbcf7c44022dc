"""WS2812 and SK6812 strips, whose one data wire is fed from SPI0's MOSI, GPIO10."""

import math
from collections.abc import Iterator
from typing import ClassVar, Literal

from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.core.settings import Claim, spi_claims
from funfair.drivers.strip.display import Strip, StripSettings, interleaved

BITS_A_SECOND = 800_000
LATCH_SECONDS = 300e-6  # low for this long, the strip shows what it has been sent
# MOSI is held low for one byte first, so that the first pulse has a clean edge.
LEAD_IN = b"\0"


class Ws2812Settings(StripSettings, frozen=True, kw_only=True):
    pulses: ClassVar[tuple[str, str]] = ("100", "110")
    """The bits on MOSI that make a 0 and a 1 for the strip."""

    chip: Literal["ws2812", "sk6812"] = "ws2812"
    order: Literal["grb", "rgb", "brg", "bgr", "rbg", "gbr"] = "grb"

    def claims(self) -> Iterator[Claim]:
        yield from super().claims()
        # Only SPI0 has DMA on every Pi. Without it, a frame has gaps at which the strip latches.
        for claim in spi_claims(0, 0):
            if claim.shared_as.endswith("MOSI"):
                claim = claim._replace(
                    shared_as=f"{claim.shared_as}, which a strip must have alone"
                )
            yield claim

    @property
    def speed_hz(self) -> int:
        return BITS_A_SECOND * len(self.pulses[0])

    @property
    def latch_bytes(self) -> int:
        return math.ceil(round(LATCH_SECONDS * self.speed_hz) / 8)

    @property
    def frame_bytes(self) -> int:
        levels = self.count * (3 + self.white)
        return len(LEAD_IN) + levels * len(self.pulses[0]) + self.latch_bytes


class Sk6812Settings(Ws2812Settings, frozen=True, kw_only=True):
    pulses: ClassVar[tuple[str, str]] = ("11000000", "11110000")

    chip: Literal["sk6812"] = "sk6812"


class Ws2812(Strip):
    """A frame is one transfer, since the strip would take a gap for its end."""

    Settings: ClassVar[type[Ws2812Settings]] = Ws2812Settings

    def __init__(self, settings: Ws2812Settings, board: Board, report: Report) -> None:
        self._spi = board.spi(0, 0, settings.speed_hz)
        super().__init__(settings, settings.order, self._spi.bus, report)
        zero, one = settings.pulses
        pulses, width = str.maketrans({"0": zero, "1": one}), len(zero)
        codes = [
            int(f"{level:08b}".translate(pulses), 2).to_bytes(width, "big") for level in range(256)
        ]
        self._tables = [bytes(column) for column in zip(*codes, strict=True)]
        self._latch = bytes(settings.latch_bytes)

    def write(self, levels: bytes) -> None:
        pulses = interleaved([levels.translate(table) for table in self._tables])
        self._spi.send(LEAD_IN + pulses + self._latch)


class Sk6812(Ws2812):
    Settings = Sk6812Settings
