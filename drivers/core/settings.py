"""What the settings of all devices share: each says what it claims of the Pi."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.pins import Pin

I2cAddress = Annotated[int, Meta(ge=0x08, le=0x77)]
I2cBusNumber = Annotated[int, Meta(ge=0, le=99)]
SpiBusNumber = Literal[0, 1]
ChipSelect = Literal[0, 1, 2]
AdcChannel = Annotated[int, Meta(ge=0, le=7)]
BY_NAME = Meta(max_length=64)
"""Marks a table whose keys are names of the owner's own: `Annotated[dict[str, Pin], BY_NAME]`."""
PortPath = Annotated[str, Meta(pattern=r"^[^\x00]+$")]

_I2C_PINS = {0: (0, 1), 1: (2, 3)}
SPI_PINS = {0: (10, 9, 11), 1: (20, 19, 21)}
SPI_CHIP_SELECTS = {0: (8, 7), 1: (18, 17, 16)}
HEADER_UARTS = ("/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0")


class I2cPlace(Struct, frozen=True):
    bus: int
    address: int

    def __str__(self) -> str:
        return f"I2C{self.bus} 0x{self.address:02X}"


class SpiPlace(Struct, frozen=True):
    bus: int
    chip_select: int

    def __str__(self) -> str:
        return f"SPI{self.bus} CS{self.chip_select}"


class AdcInput(Struct, frozen=True):
    channel: int

    def __str__(self) -> str:
        return f"ADC channel {self.channel}"


class DeviceFile(Struct, frozen=True):
    """A serial port, or another file that one device has to itself."""

    path: str

    def __str__(self) -> str:
        return self.path


class UdpPort(Struct, frozen=True):
    number: int

    def __str__(self) -> str:
        return f"UDP port {self.number}"


class Remote(Struct, frozen=True):
    """A device on the network."""

    address: str

    def __str__(self) -> str:
        return self.address


Resource = Pin | I2cPlace | SpiPlace | AdcInput | DeviceFile | UdpPort | Remote


class I2cWrite(NamedTuple):
    bus: int
    address: int
    register: int
    value: int


class Claim(NamedTuple):
    """Something that only one device may have."""

    resource: Resource
    key: str  # the key of the device's table that chose it
    shared_as: str = ""  # a bus's pin, such as "I2C1 SDA", which all on that bus share
    chip_type: str = "expander"  # the type of device that a pin's chip must be
    open_drain: bool = False  # an output that only pulls low, so others like it may share the pin

    @property
    def gpio(self) -> int | None:
        """The pin's number, if the resource is one of the Pi's own pins."""
        pin = self.resource
        return pin.number if isinstance(pin, Pin) and not pin.chip else None

    @property
    def chip(self) -> str | None:
        """The device that the resource is part of."""
        match self.resource:
            case Pin(chip=chip):
                return chip
            case AdcInput():
                return "adc"
        return None

    @property
    def file(self) -> str | None:
        """The device file through which the resource is reached."""
        match self.resource:
            case I2cPlace(bus):
                return f"/dev/i2c-{bus}"
            case SpiPlace(bus, chip_select):
                return f"/dev/spidev{bus}.{chip_select}"
            case DeviceFile(path):
                return path
        return None


class DeviceSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    is_load: ClassVar[bool] = False
    """True only for `LoadSettings`."""

    simulate: bool = False

    def claims(self) -> Iterator[Claim]:
        yield from ()

    @property
    def safe_off_pin(self) -> int | None:
        """The pin that must be low whenever the daemon is not there to watch it."""
        return None

    @property
    def safe_high_pin(self) -> int | None:
        """The pin that must be high then."""
        return None

    @property
    def safe_off_write(self) -> I2cWrite | None:
        """What stops a chip that would go on by itself after the daemon has gone."""
        return None


class I2cSettings(DeviceSettings, frozen=True, kw_only=True):
    """A subclass gives `address` its chip's default."""

    bus: I2cBusNumber = 1
    address: I2cAddress = 0x08

    def claims(self) -> Iterator[Claim]:
        name = f"I2C{self.bus}"
        yield Claim(I2cPlace(self.bus, self.address), "address")
        for line, number in zip(("SDA", "SCL"), _I2C_PINS.get(self.bus, ()), strict=False):
            yield Claim(Pin(number), "bus", f"{name} {line}")


def require_pi_pin(key: str, pin: Pin | None, because: str) -> None:
    if pin is not None and pin.chip:
        raise SettingError(key, f"use one of the Pi's own pins, not the expander: {because}")


def spi_claims(bus: int, chip_select: int, moved_to: Pin | None = None) -> Iterator[Claim]:
    """The claims of a table with the keys `bus`, `chip_select` and `chip_select_pin`."""
    name = f"SPI{bus}"
    usual = SPI_CHIP_SELECTS[bus]
    if chip_select >= len(usual):
        raise SettingError("chip_select", f"{name} has only {len(usual)} chip-selects")
    require_pi_pin("chip_select_pin", moved_to, "the kernel drives a chip-select")
    yield Claim(SpiPlace(bus, chip_select), "chip_select")
    if moved_to is None:
        yield Claim(Pin(usual[chip_select]), "chip_select")
    else:
        yield Claim(moved_to, "chip_select_pin")
    for line, number in zip(("MOSI", "MISO", "SCLK"), SPI_PINS[bus], strict=True):
        yield Claim(Pin(number), "bus", f"{name} {line}")


def port_claims(port: str) -> Iterator[Claim]:
    yield Claim(DeviceFile(port), "port")
    if port in HEADER_UARTS:
        yield Claim(Pin(14), "port")
        yield Claim(Pin(15), "port")
