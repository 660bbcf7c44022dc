"""The gatekeeper of one UDP socket, and its back end on the operating system's."""

import contextlib
import errno
import ipaddress
import re
import socket
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from funfair.drivers.buses.errors import DeviceError, SettingError
from funfair.drivers.buses.gatekeeper import Job, Time
from funfair.drivers.buses.stream import StreamGatekeeper

LONGEST_READ = 64  # the rest of a longer datagram is dropped
_ADDRESS = r"(?:\[([0-9a-f:.]+)\]|((?:[\w-]{1,63}\.){0,8}[\w-]{1,63}\.?))(?::(\d{1,5}))?"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, key: str, written: str, usual_port: int) -> "Address":
        """Read the config's `key`, which is "host" or "host:port"."""
        if match := re.fullmatch(_ADDRESS, written.strip().lower(), re.ASCII):
            host, port = address = cls(match[1] or match[2], int(match[3] or usual_port))
            if 0 < port < 65536 and address.is_numeric:
                return cls(str(ipaddress.ip_address(host)), port)
            if 0 < port < 65536 and not match[1] and host.strip("0123456789."):
                return address
        raise SettingError(
            key, f'must be "host:port", such as "192.168.1.20:{usual_port}", not {written[:60]!r}'
        )

    @property
    def is_numeric(self) -> bool:
        try:
            ipaddress.ip_address(self.host)
        except ValueError:
            return False
        return True

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if ":" in self.host else socket.AF_INET

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class DatagramPort(Protocol):
    def fileno(self) -> int: ...

    def recvfrom(self, size: int, /) -> tuple[bytes, Any]: ...

    def sendto(self, data: bytes, address: Address, /) -> object: ...

    def close(self) -> None: ...


class Network(Protocol):
    def open_udp(self, address: Address, /) -> DatagramPort: ...

    def resolve(self, name: str, family: socket.AddressFamily, /) -> list[str]:
        """May block for many seconds. Raises `OSError` for a name that is not known."""


def open_udp(address: Address) -> socket.socket:
    port = socket.socket(address.family, socket.SOCK_DGRAM)
    try:
        port.bind(address)
    except OSError:
        port.close()
        raise
    port.setblocking(False)
    return port


def resolve(name: str, family: socket.AddressFamily) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(name, None, family, socket.SOCK_DGRAM)]


class UdpBus(StreamGatekeeper):
    """Use its methods only from this bus's jobs."""

    def __init__(self, address: Address, time: Time, network: Network) -> None:
        super().__init__(f"udp-{address.port}", time)
        self.address = address
        self._network = network
        self._port: DatagramPort | None = None

    def open(self, on_readable: Job) -> None:
        """Bind the socket afresh. `on_readable` must call `receive`."""
        self.shut()
        try:
            self._port = self._network.open_udp(self.address)
        except OSError as error:
            cause = {
                errno.EADDRINUSE: "another program has that port; choose another",
                errno.EADDRNOTAVAIL: "this computer has no such address; try 0.0.0.0",
                errno.EACCES: "choose a port above 1023",
            }.get(error.errno or 0, error.strerror)
            raise DeviceError(f"cannot listen on {self.address}: {cause}") from error
        self.watch(self._port, on_readable)

    def receive(self) -> tuple[bytes, Address] | None:
        if self._port is None:
            return None
        try:
            data, sender = self._port.recvfrom(LONGEST_READ)
        except OSError:  # the kernel woke us for a datagram that it then found damaged
            return None
        self.bytes_moved += len(data)
        return data, Address(*sender[:2])

    def send(self, data: bytes, to: Address) -> None:
        if self._port is not None:
            self.bytes_moved += len(data)
            with contextlib.suppress(OSError):  # no route, or no room: loss like any other
                self._port.sendto(data, to)

    def look_up(self, name: str, then: Callable[[list[str]], object]) -> None:
        """`then` runs on the bus, with no addresses if the name is not known."""

        def ask() -> None:
            try:
                hosts = self._network.resolve(name, self.address.family)
            except OSError:
                hosts = []
            self.post(lambda: then(hosts))

        threading.Thread(target=ask, name="look-up", daemon=True).start()

    def shut(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            self.unwatch(port)
            port.close()

    def _release(self) -> None:
        self.shut()
        super()._release()
