"""The gatekeeper of one serial port, and its Linux back end on pyserial."""

import errno
from collections.abc import Callable
from typing import Protocol

from funfair.drivers.buses.errors import DeviceError, explain_open_failure
from funfair.drivers.buses.gatekeeper import Time
from funfair.drivers.buses.stream import StreamGatekeeper


class SerialPort(Protocol):
    def fileno(self) -> int: ...

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> object: ...

    def close(self) -> None: ...


def open_linux_serial(path: str, baud: int) -> SerialPort:
    import serial

    try:
        return serial.Serial(path, baud, timeout=0, write_timeout=0.25, exclusive=True)
    except OSError as error:
        if error.errno == errno.EAGAIN:
            raise DeviceError(f"another program has {path} open; close it") from error
        advice = "plug the adapter in, or look in /dev/serial/by-id for its name"
        raise explain_open_failure(path, error, advice) from error


class UartBus(StreamGatekeeper):
    """Use `open`, `read`, `write` and `shut` only from this bus's jobs."""

    def __init__(self, path: str, time: Time, open_port: Callable[[str, int], SerialPort]) -> None:
        super().__init__(path.rpartition("/")[2], time)
        self.path = path
        self._open_port = open_port
        self._port: SerialPort | None = None

    def open(self, baud: int, on_readable: Callable[[], object]) -> None:
        """Open the port afresh. `on_readable` must call `read`, or `shut`."""
        self.shut()
        self._port = self._open_port(self.path, baud)
        self.watch(self._port, on_readable)

    def read(self) -> bytes:
        if self._port is None:
            return b""
        try:
            data = self._port.read(1024)
        except OSError as error:
            self.shut()
            raise DeviceError(
                f"lost {self.path}; its adapter was unplugged, or a login console is reading it"
            ) from error
        self.bytes_moved += len(data)
        return data

    def write(self, data: bytes) -> None:
        if self._port is None:
            raise DeviceError(f"{self.path} is not open")
        self.bytes_moved += len(data)
        try:
            self._port.write(data)
        except OSError as error:
            self.shut()
            raise DeviceError(f"cannot write to {self.path}; check its adapter") from error

    def shut(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            self.unwatch(port)
            port.close()

    def _release(self) -> None:
        self.shut()
        super()._release()
