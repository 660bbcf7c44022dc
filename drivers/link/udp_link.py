"""The link to another cabinet over a network: one packet in each UDP datagram."""

import logging
import math
from collections.abc import Iterator

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Job, Timer
from funfair.drivers.buses.udp import Address
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.core.settings import Claim, DeviceSettings, UdpPort
from funfair.drivers.link.packets import Packet, decode
from funfair.drivers.link.peer_link import PeerLink
from funfair.games.kit import peer

log = logging.getLogger(__name__)

USUAL_PORT = 4444
LOOK_UP_SECONDS = 3.0


class NetworkSettings(DeviceSettings, frozen=True, kw_only=True):
    listen: str = f"0.0.0.0:{USUAL_PORT}"
    """This cabinet's own address and UDP port; 0.0.0.0 is all its addresses."""
    peer: str
    """The other cabinet's name or address, and its port. Nobody else is heard."""

    def addresses(self) -> tuple[Address, Address]:
        """`listen` and `peer`."""
        own = Address.parse("listen", self.listen, USUAL_PORT)
        peer = Address.parse("peer", self.peer, USUAL_PORT)
        if own.host == "localhost":
            own = own._replace(host="127.0.0.1")
        if not own.is_numeric:
            raise SettingError("listen", f'takes an address, not a name; try "0.0.0.0:{own.port}"')
        if peer.is_numeric and peer.family != own.family:
            raise SettingError("peer", "and listen must both be IPv4, or both IPv6")
        if peer == own or peer.host in ("0.0.0.0", "::"):
            raise SettingError("peer", "must be the other cabinet's address, not this one's")
        return own, peer

    def claims(self) -> Iterator[Claim]:
        yield Claim(UdpPort(self.addresses()[0].port), "listen")


class UdpLink(PeerLink):
    """A peer's name is looked up while a game wants the peer and does not hear it.

    So the other cabinet may be switched on later, or come back with another address.
    """

    Settings = NetworkSettings
    waiting_report = peer.WaitingOnNetwork
    advice = "make each one's `peer` the other's `listen`, and give its game opponent = \"network\""

    def __init__(self, settings: NetworkSettings, board: Board, report: Report) -> None:
        own, self._peer = settings.addresses()
        self._udp = board.udp(own)
        super().__init__(self._udp, report)
        self._by_name = not self._peer.is_numeric
        self._addresses = [] if self._by_name else [self._peer]  # the first is written to
        self._heard_at = -math.inf
        self._looking = False
        self._warned = False
        self._look_ups: Timer | None = None

    def open(self, on_readable: Job) -> None:
        self._udp.open(on_readable)

    def read(self) -> list[Packet]:
        data, sender = self._udp.receive() or (b"", None)
        if sender not in self._addresses or (packet := decode(data)) is None:
            return []
        self._addresses.sort(key=sender.__ne__)
        self._heard_at = self.bus.now()
        return [packet]

    def write(self, data: bytes) -> None:
        if self._addresses:
            self._udp.send(data, self._addresses[0])

    def listening_changed(self) -> None:
        if self._look_ups is not None:
            self._look_ups.cancel()
        if self._by_name and self.listening:
            self._look_ups = self.every(LOOK_UP_SECONDS, self._look_up)
            self._look_up()

    def _look_up(self) -> None:
        if not self._looking and self.bus.now() - self._heard_at >= LOOK_UP_SECONDS:
            self._looking = True
            self._udp.look_up(self._peer.host, self._looked_up)

    def _looked_up(self, hosts: list[str]) -> None:
        self._looking = False
        if hosts:
            self._addresses = [Address(host, self._peer.port) for host in hosts]
        elif not self._warned:
            log.warning("network: cannot find %s yet; is it switched on?", self._peer.host)
        self._warned = not hosts
