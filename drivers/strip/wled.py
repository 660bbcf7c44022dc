"""A strip on a WLED controller, which takes its frames over the network by DDP."""

import errno
import itertools
import math
import socket
import struct
from collections.abc import Iterator
from typing import Literal

from funfair.drivers.buses.udp import Address
from funfair.drivers.buses.udp_sender import SenderBus
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.settings import Claim, Remote
from funfair.drivers.strip.display import Strip, StripSettings

DDP_PORT = 4048
HEADER = struct.Struct(">BBBBIH")  # flags, sequence, type, destination, offset, length
VERSION_1, PUSH = 0x40, 0x01
RGB, RGBW = 0x0B, 0x1B
DISPLAY = 0x01
MOST_DATA = 1440

LOOK_UP_SECONDS = 3.0
# It reads `ok` again when the network has not complained for this long. Linux takes 3 s to
# give up on a host that is off, whereas a refusal comes at once.
QUIET_SECONDS = 5.0
QUIET_SECONDS_AFTER_A_REFUSAL = 2.0


class WledSettings(StripSettings, frozen=True, kw_only=True):
    chip: Literal["wled"] = "wled"
    host: str
    """Its name or address, with a port if that is not 4048."""

    @property
    def address(self) -> Address:
        return Address.parse("host", self.host, DDP_PORT)

    def claims(self) -> Iterator[Claim]:
        yield from super().claims()
        yield Claim(Remote(str(self.address)), "host")


class Wled(Strip):
    """It never answers, so it is `down` while the network says that frames do not arrive.

    Frames go on all the while, since nothing else would show that it is back.
    """

    Settings = WledSettings
    # After 2.5 s of silence it shows an effect of its own, so even darkness is sent again.
    check_seconds = check_seconds_in_use = 0.5

    def __init__(self, settings: WledSettings, board: Board, report: Report) -> None:
        self._address = address = settings.address
        self._udp = board.bus(
            f"to-{address}", lambda: SenderBus(address, board.time, board.backend.connect_udp)
        )
        super().__init__(settings, "rgb", self._udp, report)
        self._type = RGBW if settings.white else RGB
        self._sequence = itertools.cycle(range(1, 16))
        self._fit_at = self._looked_at = -math.inf

    def set_up(self) -> Steps:
        self._look_up()
        for _ in range(15):
            if self._udp.is_looking:
                yield 0.02
        self.paint()
        yield 0.05
        self.paint()  # a refusal of one frame is heard of when the next is sent

    def write(self, levels: bytes) -> None:
        now = self.bus.now()
        try:
            found = all(self._udp.send(packet) for packet in self._packets(levels))
        except BlockingIOError:
            found = True  # the network is busy, and the next frame will do
        except OSError as error:
            refused = error.errno == errno.ECONNREFUSED
            self._fit_at = now + (QUIET_SECONDS_AFTER_A_REFUSAL if refused else QUIET_SECONDS)
            self.set_unfit(self._explained(error))
            found = False
        if found and now >= self._fit_at:
            self.set_unfit(None)
        elif not found:
            if self._fit_at == -math.inf:
                self.set_unfit(f"still looking for {self._address.host} on the network")
            self._look_up()  # it may have been given another address

    def _look_up(self) -> None:
        if self.bus.now() >= self._looked_at + LOOK_UP_SECONDS:
            self._looked_at = self.bus.now()
            self._udp.connect()

    def _packets(self, levels: bytes) -> Iterator[bytes]:
        for offset in range(0, len(levels), MOST_DATA):
            data = levels[offset : offset + MOST_DATA]
            flags = VERSION_1 | PUSH * (offset + MOST_DATA >= len(levels))
            yield (
                HEADER.pack(flags, next(self._sequence), self._type, DISPLAY, offset, len(data))
                + data
            )

    def _explained(self, error: OSError) -> str:
        if isinstance(error, socket.gaierror):
            return f"no {self._address.host} is known on the network; switch it on, or check `host`"
        if error.errno == errno.ECONNREFUSED:
            return f"{self._address} refuses the frames; check `host`, and that WLED runs there"
        return f"cannot reach {self._address} ({error.strerror}); check its power and the Wi-Fi"
