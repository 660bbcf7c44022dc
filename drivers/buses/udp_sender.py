"""The gatekeeper of datagrams that go to one host and get no answer, and its back end."""

import contextlib
import socket
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from funfair.drivers.buses.gatekeeper import Gatekeeper, Time
from funfair.drivers.buses.udp import Address

# Without IP_RECVERR or IPV6_RECVERR, Linux tells of a refusal, but not of a host that is off.
RECVERR = {socket.AF_INET: (socket.IPPROTO_IP, 11), socket.AF_INET6: (socket.IPPROTO_IPV6, 25)}


class Sender(Protocol):
    def send(self, data: bytes) -> None:
        """It never blocks. It raises `OSError` if this datagram or an earlier one was lost."""

    def close(self) -> None: ...


class SocketSender:
    def __init__(self, address: Address) -> None:
        """Looking up a name may block for many seconds."""
        *kind, _, place = socket.getaddrinfo(*address, address.family, socket.SOCK_DGRAM)[0]
        self._socket = socket.socket(*kind)
        try:
            if sys.platform == "linux":
                self._socket.setsockopt(*RECVERR[address.family], 1)
            self._socket.setblocking(False)
            self._socket.connect(place)
        except OSError:
            self._socket.close()
            raise

    def send(self, data: bytes) -> None:
        try:
            self._socket.send(data)
        except OSError:
            with contextlib.suppress(OSError):
                while sys.platform == "linux":  # until no report of an error is left
                    self._socket.recvmsg(0, 0, socket.MSG_ERRQUEUE)
            raise

    def close(self) -> None:
        self._socket.close()


def connect_udp(address: Address) -> Future[Sender]:
    connected: Future[Sender] = Future()

    def connect() -> None:
        try:
            connected.set_result(SocketSender(address))
        except OSError as error:
            connected.set_exception(error)

    threading.Thread(target=connect, name="look-up", daemon=True).start()
    return connected


class SenderBus(Gatekeeper):
    """Use its methods only from this bus's jobs."""

    def __init__(
        self, address: Address, time: Time, connect: Callable[[Address], Future[Sender]]
    ) -> None:
        super().__init__(f"udp-{address}", time)
        self._address = address
        self._connect = connect
        self._connecting: Future[Sender] | None = None
        self._sender: Sender | None = None

    def connect(self) -> None:
        """Look the host up afresh. Until that is done, datagrams go where they went before."""
        self._connecting = self._connecting or self._connect(self._address)

    @property
    def is_looking(self) -> bool:
        return self._connecting is not None and not self._connecting.done()

    def send(self, data: bytes) -> bool:
        """Returns False if the host has not been found yet. Raises `OSError` for what is amiss."""
        if self._connecting is not None and self._connecting.done():
            connected, self._connecting = self._connecting, None
            self._replace(connected.result())
        if self._sender is not None:
            self.bytes_moved += len(data)
            self._sender.send(data)
        return self._sender is not None

    def _replace(self, sender: Sender | None) -> None:
        if self._sender is not None:
            self._sender.close()
        self._sender = sender

    def _release(self) -> None:
        self._replace(None)
        if self._connecting is not None:
            self._connecting.add_done_callback(_close_if_connected)


def _close_if_connected(done: Future[Sender]) -> None:
    if done.exception() is None:
        done.result().close()
