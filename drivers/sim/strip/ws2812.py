"""WS2812 and SK6812 strips, which read the lengths of the pulses on MOSI."""

from funfair.drivers.sim.core.model import SpiModel
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.strip.leds import LedsModel
from funfair.drivers.strip.ws2812 import Ws2812Settings

BIT_NS = 1250
LATCH_NS = 300_000


class Ws2812Model(LedsModel, SpiModel):
    """Strict: each transfer starts at the first LED, and one with a mistimed pulse is dropped."""

    high_ns = ((250, 550), (650, 950))
    """How long the pulse of a 0, and that of a 1, may be."""
    largest_message = 65536  # as on a Pi that has had its boot settings

    def __init__(self, settings: Ws2812Settings, world: World) -> None:
        super().__init__(settings, settings.order, world)
        world.spi[0, 0] = self

    def transfer(self, data: bytes, speed_hz: int) -> bytes:
        self.hold_if_hung()
        if self.fault != "absent":
            if (levels := self._read(data, 1e9 / speed_hz)) is None:
                self.bad_frames += 1
            else:
                self.light(self.garbled(levels))
        return bytes(len(data))

    def _read(self, data: bytes, tick_ns: float) -> bytes | None:
        line = f"{int.from_bytes(data, 'big'):b}"
        ticks = round(BIT_NS / tick_ns)
        pulses = line.rstrip("0")
        if abs(ticks * tick_ns - BIT_NS) > 150 or (len(line) - len(pulses)) * tick_ns < LATCH_NS:
            return None
        bits = line[: -(-len(pulses) // ticks) * ticks]
        # The longest pulses first, and each as a letter, so that no part of one is read again.
        for high in range(ticks - 1, 0, -1):
            for letter, (least, most) in zip("ab", self.high_ns, strict=True):
                if least <= high * tick_ns <= most:
                    bits = bits.replace("1" * high + "0" * (ticks - high), letter)
        if not bits.isalpha() or len(bits) % 8:
            return None
        return int(bits.translate(str.maketrans("ab", "01")), 2).to_bytes(len(bits) // 8, "big")


class Sk6812Model(Ws2812Model):
    high_ns = ((150, 450), (450, 750))
