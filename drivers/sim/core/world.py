"""The simulated world: the back end in which models stand in for chips."""

import errno
import socket
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from funfair.drivers.buses.errors import explain_open_failure
from funfair.drivers.buses.gatekeeper import Gatekeeper, Time
from funfair.drivers.buses.matrix_link import MatrixLink
from funfair.drivers.buses.udp import Address, DatagramPort, Network
from funfair.drivers.core.pins import Pin
from funfair.drivers.sim.core.model import (
    I2cModel,
    Model,
    SerialModel,
    SimSerialPort,
    SpiModel,
    no_acknowledge,
)
from funfair.drivers.sim.core.wires import ChipModel, Wire, WiredFactory, WiredModel

if TYPE_CHECKING:
    from funfair.drivers.buses.helper import Port
    from funfair.drivers.buses.input_ports import InputFolder
    from funfair.drivers.buses.udp_sender import Sender

M = TypeVar("M", bound=Model)


class World:
    network: Network
    connect_matrix: Callable[[bytes], MatrixLink]

    def __init__(self, time: Time, track_seconds: Mapping[int, float]) -> None:
        """`track_seconds` lists what is on the MP3 module's card."""
        self.now: Callable[[], float] = time.now
        self.track_seconds = track_seconds
        self.thread = Gatekeeper("world", time)
        self.thread.start()
        self.models: dict[str, Model] = {}
        self.i2c: dict[tuple[int, int], I2cModel] = {}  # by bus and address
        self.spi: dict[tuple[int, int], SpiModel] = {}  # by bus and chip-select
        self.serial: dict[str, SerialModel] = {}
        self.hosts: dict[Address, Sender] = {}
        self.helpers: dict[str, Port] = {}  # stand-ins for helper processes, by their bus's name
        self.inputs: InputFolder | None = None  # once a model has a gamepad
        self.pi_wires: dict[int, Wire] = defaultdict(Wire)

    def model(self, name: str, kind: type[M]) -> M:
        model = self.models[name]
        assert isinstance(model, kind)
        return model

    def wire(self, pin: Pin, owner: WiredModel | None = None) -> Wire:
        wire = (self.model(pin.chip, ChipModel).wires if pin.chip else self.pi_wires)[pin.number]
        if owner is not None:
            wire.owner = owner
            owner.chips |= {pin.chip} if pin.chip else set()
        return wire

    def end_faults(self) -> None:
        """Let go of any bus that a hung model holds."""
        for model in self.models.values():
            if model.fault == "hang":
                model.set_fault("none")

    def open_i2c(self, number: int) -> "SimI2c":
        return SimI2c(self, number)

    def open_spi(self, number: int, chip_select: int, speed_hz: int) -> "SimSpi":
        return SimSpi(self.spi[number, chip_select], speed_hz)

    def open_serial(self, path: str, baud: int) -> SimSerialPort:
        try:
            return self.serial[path].connect(baud)
        except OSError as error:
            raise explain_open_failure(path, error, "plug the adapter in") from error

    def open_udp(self, address: Address) -> DatagramPort:
        return self.network.open_udp(address)

    def resolve(self, name: str, family: socket.AddressFamily) -> list[str]:
        return self.network.resolve(name, family)

    def connect_udp(self, address: Address) -> "Future[Sender]":
        connected: Future[Sender] = Future()
        connected.set_result(self.hosts[address])
        return connected

    def open_pins(self) -> Any:
        return WiredFactory(self.pi_wires, self.now)

    def open_matrix(self, options: bytes) -> MatrixLink:
        return self.connect_matrix(options)

    def open_helper(self, _module: str, name: str) -> "Port":
        return self.helpers[name]

    def open_inputs(self) -> "InputFolder":
        assert self.inputs is not None
        return self.inputs


class SimI2c:
    def __init__(self, world: World, number: int) -> None:
        self._chips = world.i2c
        self._number = number

    def read(self, address: int, register: int, count: int) -> bytes:
        return self.exchange(address, bytes([register]), count)

    def write(self, address: int, register: int, data: bytes) -> None:
        self.exchange(address, bytes([register]) + data, 0)

    def exchange(self, address: int, data: bytes, count: int) -> bytes:
        if (chip := self._chips.get((self._number, address))) is None:
            raise no_acknowledge()
        return chip.transfer(data, count)

    def close(self) -> None:
        """A simulated bus holds no file."""


class SimSpi:
    def __init__(self, chip: SpiModel, speed_hz: int) -> None:
        self._chip = chip
        self._speed_hz = speed_hz

    def exchange(self, data: bytes) -> bytes:
        if len(data) > self._chip.largest_message:
            raise OSError(errno.EMSGSIZE, "Message too long")
        return self._chip.transfer(data, self._speed_hz)

    def send(self, data: bytes) -> None:
        self.exchange(data)

    def close(self) -> None:
        """A simulated bus holds no file."""
