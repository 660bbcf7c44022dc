"""The kernel's input devices, as evdev shows them."""

import contextlib
import errno
import socket
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from types import SimpleNamespace
from typing import NamedTuple

from funfair.drivers.buses.input_ports import BUS_USB, EV_ABS, EV_KEY, EV_SYN, SYN_REPORT


class Event(NamedTuple):
    type: int
    code: int
    value: int


class Doorbell:
    """A file that a gatekeeper can wait for."""

    def __init__(self) -> None:
        self._out, self._in = socket.socketpair()
        self._out.setblocking(False)
        self._in.setblocking(False)

    def ring(self) -> None:
        with contextlib.suppress(OSError):  # full, so rung already; or closed
            self._out.send(b"\0")

    def silence(self) -> None:
        with contextlib.suppress(BlockingIOError):
            self._in.recv(4096)

    def fileno(self) -> int:
        return self._in.fileno()

    def close(self) -> None:
        self._in.close()
        self._out.close()


class SimDevice:
    """`axes` has each one's least and greatest value. As in the kernel, they begin at 0."""

    def __init__(
        self,
        name: str,
        keys: Collection[int],
        axes: Mapping[int, tuple[int, int]],
        vendor: int = 0,
        product: int = 0,
        bustype: int = BUS_USB,
    ) -> None:
        self.name = name
        self.info = SimpleNamespace(bustype=bustype, vendor=vendor, product=product)
        self.keys = keys
        self.axes = axes
        self.values: dict[tuple[int, int], int] = {}
        self.ports: list[SimPort] = []
        self.grabbed_by: SimPort | None = None

    def send(self, kind: int, code: int, value: int) -> None:
        self.values[kind, code] = value
        for port in [self.grabbed_by] if self.grabbed_by else list(self.ports):
            port.events.extend((Event(kind, code, value), Event(EV_SYN, SYN_REPORT, 0)))
            port.ring()


class SimPort(Doorbell):
    def __init__(self, device: SimDevice) -> None:
        super().__init__()
        self.name, self.info = device.name, device.info
        self.events: deque[Event] = deque()
        self.unplugged = False
        self._device = device
        device.ports.append(self)

    def capabilities(self, *, absinfo: bool) -> dict[int, list[int]]:
        return {EV_KEY: list(self._device.keys), EV_ABS: list(self._device.axes)}

    def absinfo(self, axis: int) -> SimpleNamespace:
        least, most = self._device.axes[axis]
        return SimpleNamespace(
            value=self._device.values.get((EV_ABS, axis), 0), min=least, max=most
        )

    def active_keys(self) -> list[int]:
        return [key for key in self._device.keys if self._device.values.get((EV_KEY, key))]

    def grab(self) -> None:
        if self._device.grabbed_by is not None:
            raise OSError(errno.EBUSY, "Device or resource busy")
        self._device.grabbed_by = self

    def ungrab(self) -> None:
        if self._device.grabbed_by is not self:
            raise OSError(errno.EINVAL, "Invalid argument")
        self._device.grabbed_by = None

    def read(self) -> Iterator[Event]:
        self.silence()
        if self.unplugged:
            raise OSError(errno.ENODEV, "No such device")
        while self.events:
            yield self.events.popleft()

    def close(self) -> None:
        if self._device.grabbed_by is self:
            self._device.grabbed_by = None
        with contextlib.suppress(ValueError):  # it was unplugged
            self._device.ports.remove(self)
        super().close()


class SimInputs(Doorbell):
    """/dev/input. A device gets the lowest number that is free."""

    def __init__(self) -> None:
        super().__init__()
        self._devices: dict[str, SimDevice] = {}
        self._changed: deque[str] = deque()

    def plug(self, device: SimDevice) -> None:
        if device not in self._devices.values():
            paths = (f"/dev/input/event{number}" for number in range(len(self._devices) + 1))
            path = next(path for path in paths if path not in self._devices)
            self._devices[path] = device
            self._changed.append(path)
            self.ring()

    def unplug(self, device: SimDevice) -> None:
        self._devices = {path: each for path, each in self._devices.items() if each is not device}
        ports, device.ports, device.grabbed_by = device.ports, [], None
        for port in ports:
            port.unplugged = True
            port.ring()

    def paths(self) -> list[str]:
        return sorted(self._devices)

    def changed_paths(self) -> list[str]:
        self.silence()
        return [self._changed.popleft() for _ in range(len(self._changed))]

    def open(self, path: str) -> SimPort:
        if (device := self._devices.get(path)) is None:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        return SimPort(device)
