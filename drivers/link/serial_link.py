"""The link to another cabinet over three wires: TX, RX and ground."""

from collections.abc import Iterator

from funfair.drivers.buses.gatekeeper import Job, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.core.settings import Claim, DeviceSettings, PortPath, port_claims
from funfair.drivers.core.symptom import Symptom
from funfair.drivers.link.packets import Packet, PacketReader
from funfair.drivers.link.peer_link import PeerLink
from funfair.games.kit import peer

BAUD = 115_200
# The other cabinet may print as it boots. Only rubbish that goes on is a fault.
RUBBISH_SECONDS = 10.0


class LinkSettings(DeviceSettings, frozen=True, kw_only=True):
    port: PortPath = "/dev/ttyUSB2"
    """The serial port that leads to the other cabinet."""

    def claims(self) -> Iterator[Claim]:
        return port_claims(self.port)


class SerialLink(PeerLink):
    Settings = LinkSettings
    waiting_report = peer.WaitingOnLink
    advice = 'cross TX and RX, join the grounds, and give its game opponent = "link"'

    def __init__(self, settings: LinkSettings, board: Board, report: Report) -> None:
        self._uart = board.uart(settings.port)
        super().__init__(self._uart, report)
        self._reader = PacketReader()
        self._rubbish = Symptom(RUBBISH_SECONDS, self.bus.now)
        self._quiet: Timer | None = None

    def open(self, on_readable: Job) -> None:
        self._uart.open(BAUD, on_readable)

    def read(self) -> list[Packet]:
        data = self._uart.read()
        packets = self._reader.feed(data)
        if data:
            self._judge(is_rubbish=not packets)
        return packets

    def write(self, data: bytes) -> None:
        self._uart.write(data)

    def _judge(self, is_rubbish: bool) -> None:
        """Silence is no fault, because the other cabinet sends nothing between games."""
        if self._quiet is not None:
            self._quiet.cancel()
        if is_rubbish:
            self._quiet = self.bus.call_later(RUBBISH_SECONDS / 2, lambda: self._judge(False))
        cause = "only rubbish comes in; join the grounds, and take any console off the other's port"
        self.set_unfit(cause if self._rubbish.lasts(is_rubbish) else None)
