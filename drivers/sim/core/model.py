"""What all models share, and the three kinds of bus that one can sit on."""

import errno
import random
import socket
import threading
from collections.abc import Callable, Mapping
from typing import Any, Literal, Protocol, TypeVar

import msgspec

from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.buses.i2c import EREMOTEIO
from funfair.drivers.buses.spi import LARGEST_MESSAGE

T = TypeVar("T")
Fault = Literal["none", "absent", "hang", "noise"]


class Input(msgspec.Struct, forbid_unknown_fields=True):
    """The base of what a model's `set` takes."""


def parse(value: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error


class Surroundings(Protocol):
    """What any model may ask of the `World`."""

    now: Callable[[], float]
    thread: Gatekeeper
    models: dict[str, "Model"]
    track_seconds: Mapping[int, float]


class Model:
    """A subclass is built as `Subclass(settings, world)`, and plugs itself into the world.

    `set` and `set_fault` run on the world's thread. Any thread may call `get`.
    """

    def __init__(self, world: Surroundings) -> None:
        self.world = world
        self.fault: Fault = "none"
        self.random = random.Random(0)
        self._responsive = threading.Event()
        self._responsive.set()

    def set(self, value: dict[str, Any]) -> None:
        """Change what the chip senses. A value that makes no sense raises `ValueError`."""
        raise ValueError("this device has no input to set")

    def get(self) -> dict[str, Any]:
        """What the chip has been told, or what it senses."""
        return {}

    def power_on(self) -> None:
        """Forget everything, as a chip does that was unplugged."""

    def set_fault(self, fault: Fault) -> None:
        if self.fault == "absent" and fault != "absent":
            self.power_on()
        self.fault = fault
        if fault == "hang":
            self._responsive.clear()
        else:
            self._responsive.set()

    def hold_if_hung(self) -> None:
        if self.fault == "hang":
            self._responsive.wait()

    def garbled(self, data: bytes) -> bytes:
        return self.random.randbytes(len(data)) if self.fault == "noise" else data


class I2cModel(Model):
    hiccups = 0
    """How many of the next transfers will get no acknowledgement."""

    def write(self, data: bytes) -> None:
        """The bytes between a start and a stop or a repeated start."""
        raise NotImplementedError

    def read(self, count: int) -> bytes:
        raise NotImplementedError

    def transfer(self, data: bytes, count: int) -> bytes:
        self.hold_if_hung()
        if self.fault == "absent":
            raise no_acknowledge()
        if self.hiccups:
            self.hiccups -= 1
            raise no_acknowledge()
        self.write(data)
        return self.garbled(self.read(count)) if count else b""


def no_acknowledge() -> OSError:
    return OSError(EREMOTEIO, "Remote I/O error")


class RegisterModel(I2cModel):
    """A chip whose first byte picks a register, and which then counts on by itself."""

    _pointer = 0

    def write_register(self, register: int, value: int) -> None:
        raise NotImplementedError

    def read_register(self, register: int) -> int:
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        self._pointer = data[0]
        for value in data[1:]:
            self.write_register(self._pointer, value)
            self._pointer += 1

    def read(self, count: int) -> bytes:
        first, self._pointer = self._pointer, self._pointer + count
        return bytes(map(self.read_register, range(first, first + count)))


class SpiModel(Model):
    fastest_hz = 10_000_000
    largest_message = LARGEST_MESSAGE

    def shift(self, data: bytes) -> bytes | None:
        """One message with chip-select held. A chip that leaves MISO alone returns None."""
        raise NotImplementedError

    def transfer(self, data: bytes, speed_hz: int) -> bytes:
        self.hold_if_hung()
        if speed_hz > self.fastest_hz:
            return self.random.randbytes(len(data))
        reply = None if self.fault == "absent" else self.shift(data)
        return bytes(len(data)) if reply is None else self.garbled(reply)


class SerialModel(Model):
    """`absent` unplugs the adapter, `hang` blocks writes, and `noise` garbles what is sent back."""

    baud = 9600
    _line: socket.socket | None = None

    def receive(self, data: bytes, when: float) -> None:
        """Runs on the world's thread; `when` is the time at which the driver wrote."""
        raise NotImplementedError

    def send(self, data: bytes) -> None:
        if (line := self._line) is not None and self.fault != "hang":
            try:
                line.send(self.garbled(data))
            except OSError:
                return  # nobody is reading, so the bytes are lost, as on a wire

    def connect(self, baud: int) -> "SimSerialPort":
        if self.fault == "absent":
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        self._line, theirs = socket.socketpair()
        self._line.setblocking(False)
        theirs.setblocking(False)
        return SimSerialPort(self, self._line, theirs, understood=baud == self.baud)

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        if fault == "absent" and self._line is not None:
            self._line.close()


class SimSerialPort:
    def __init__(
        self, model: SerialModel, far: socket.socket, near: socket.socket, understood: bool
    ) -> None:
        self._model = model
        self._far = far
        self._near = near
        self._understood = understood

    def fileno(self) -> int:
        return self._near.fileno()

    def read(self, size: int) -> bytes:
        try:
            data = self._near.recv(size)
        except BlockingIOError:
            return b""
        if not data:
            raise OSError(errno.EIO, "Input/output error")
        return data

    def write(self, data: bytes) -> None:
        model = self._model
        model.hold_if_hung()
        if model.fault == "absent":
            raise OSError(errno.EIO, "Input/output error")
        if self._understood:
            when = model.world.now()
            model.world.thread.post(lambda: model.receive(data, when))

    def close(self) -> None:
        self._near.close()
        self._far.close()
