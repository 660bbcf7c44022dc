"""The link to another cabinet over three wires: TX, RX and ground."""

from collections.abc import Iterator

from funfair.drivers.buses.gatekeeper import Job
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.core.settings import Claim, DeviceSettings, PortPath, port_claims
from funfair.drivers.link.packets import Packet, PacketReader
from funfair.drivers.link.peer_link import PeerLink
from funfair.games.kit import peer

BAUD = 115_200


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

    def open(self, on_readable: Job) -> None:
        self._uart.open(BAUD, on_readable)

    def read(self) -> list[Packet]:
        return self._reader.feed(self._uart.read())

    def write(self, data: bytes) -> None:
        self._uart.write(data)
