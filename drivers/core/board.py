"""A board hands drivers their buses. A cabinet has a real board, a simulated one, or both."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from funfair.drivers.buses.gatekeeper import Gatekeeper, Time
from funfair.drivers.buses.gpio import GpioBus, open_header
from funfair.drivers.buses.i2c import I2cBus, I2cChip, I2cPort, LinuxI2c
from funfair.drivers.buses.matrix_link import HelperLink, MatrixLink
from funfair.drivers.buses.spi import LinuxSpi, SpiBus, SpiChip, SpiPort
from funfair.drivers.buses.uart import SerialPort, UartBus, open_linux_serial
from funfair.drivers.buses.udp import Address, Network, UdpBus, open_udp, resolve
from funfair.drivers.core.settings import I2cSettings

if TYPE_CHECKING:
    from concurrent.futures import Future

    from funfair.drivers.buses.helper import Port
    from funfair.drivers.buses.input_ports import InputFolder
    from funfair.drivers.buses.udp_sender import Sender

G = TypeVar("G", bound=Gatekeeper)
T = TypeVar("T")


class Backend(Network, Protocol):
    """What lies below the gatekeepers: Linux, or the simulated world."""

    def open_i2c(self, number: int, /) -> I2cPort: ...

    def open_spi(self, number: int, chip_select: int, speed_hz: int, /) -> SpiPort: ...

    def open_serial(self, path: str, baud: int, /) -> SerialPort: ...

    def open_pins(self) -> Any: ...

    def open_matrix(self, options: bytes, /) -> MatrixLink: ...

    def open_helper(self, module: str, name: str, /) -> "Port": ...

    def open_inputs(self) -> "InputFolder": ...

    def connect_udp(self, address: Address, /) -> "Future[Sender]": ...


class Linux:
    open_i2c = staticmethod(LinuxI2c)
    open_spi = staticmethod(LinuxSpi)
    open_serial = staticmethod(open_linux_serial)
    open_pins = staticmethod(open_header)
    open_matrix = staticmethod(HelperLink)
    open_udp = staticmethod(open_udp)
    resolve = staticmethod(resolve)

    @staticmethod
    def open_helper(module: str, _name: str) -> "Port":
        from funfair.drivers.buses.helper import Child

        return Child(module)

    @staticmethod
    def open_inputs() -> "InputFolder":
        from funfair.drivers.buses.input_ports import LinuxInputs

        return LinuxInputs()

    @staticmethod
    def connect_udp(address: Address) -> "Future[Sender]":
        from funfair.drivers.buses.udp_sender import connect_udp

        return connect_udp(address)


class Board:
    """A bus gets its thread when the first driver asks for it."""

    def __init__(self, backend: Backend, time: Time) -> None:
        self.backend = backend
        self.time = time
        self.buses: dict[str, Gatekeeper] = {}
        self.drivers: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}

    def shared(self, key: str, make: Callable[[], T]) -> T:
        """Something that several drivers use. The first to ask for it makes it."""
        if key not in self._shared:
            self._shared[key] = make()
        return cast(T, self._shared[key])

    def bus(self, key: str, make: Callable[[], G]) -> G:
        if key not in self.buses:
            self.buses[key] = make()
            self.buses[key].start()
        return cast(G, self.buses[key])

    def gpio(self) -> GpioBus:
        return self.bus("gpio", lambda: GpioBus(self.time, self.backend.open_pins))

    def i2c(self, settings: I2cSettings, advice: str = "") -> I2cChip:
        """`advice` ends the message for a chip that does not answer."""
        number = settings.bus
        bus = self.bus(f"i2c-{number}", lambda: I2cBus(number, self.time, self.backend.open_i2c))
        return I2cChip(bus, settings.address, advice)

    def spi(self, number: int, chip_select: int, speed_hz: int) -> SpiChip:
        bus = self.bus(f"spi-{number}", lambda: SpiBus(number, self.time, self.backend.open_spi))
        return SpiChip(bus, chip_select, speed_hz)

    def uart(self, path: str) -> UartBus:
        return self.bus(path, lambda: UartBus(path, self.time, self.backend.open_serial))

    def udp(self, address: Address) -> UdpBus:
        return self.bus(f"udp-{address}", lambda: UdpBus(address, self.time, self.backend))

    def driver(self, name: str, kind: type[T]) -> T:
        """The driver of a chip that others are wired to, such as an expander or the ADC."""
        driver = self.drivers[name]
        assert isinstance(driver, kind)
        return driver
