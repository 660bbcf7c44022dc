"""What a cabinet needs of the Pi, summed up from its devices' claims."""

import bisect
from collections import defaultdict
from collections.abc import Mapping

from funfair.drivers.core.settings import DeviceSettings, SpiPlace
from funfair.drivers.matrix.hub75_options import PanelOptions
from funfair.drivers.strip.ws2812 import Ws2812Settings

UART_PINS = frozenset((14, 15))
_PWM_PIN = 18


class Requirements:
    """A simulated device needs nothing."""

    def __init__(self, devices: Mapping[str, DeviceSettings]) -> None:
        self.files: dict[str, list[str]] = defaultdict(list)  # each with the devices behind it
        self.ports: dict[str, str] = {}  # the files that are serial ports, and their devices
        self.pins: dict[int, str] = {}  # every pin in use, and a device that uses it
        self.plain_pins: set[int] = set()  # those that no kernel driver is to have
        self.buses: dict[int, str] = {}  # the others, and their buses, such as "SPI0"
        self.chip_selects: dict[int, dict[int, int]] = defaultdict(dict)  # bus, number: pin
        self.load_pins: list[int] = []  # those that must be low while the daemon is away
        self.high_pins: list[int] = []  # and those that must be high
        self.strip_frame_bytes = 0  # of a strip on SPI, which must go in one transfer
        self.header_uart = False
        self.matrix: PanelOptions | None = None
        self.devices = {name: each for name, each in devices.items() if not each.simulate}
        for name, settings in self.devices.items():
            self._add(name, settings)

    def _add(self, name: str, settings: DeviceSettings) -> None:
        if isinstance(settings, PanelOptions):
            self.matrix = settings
        if settings.safe_off_pin is not None:
            bisect.insort(self.load_pins, settings.safe_off_pin)
        if settings.safe_high_pin is not None:
            bisect.insort(self.high_pins, settings.safe_high_pin)
        if isinstance(settings, Ws2812Settings):
            self.strip_frame_bytes = settings.frame_bytes
        chip_select = chip_select_pin = None
        for claim in settings.claims():
            if claim.file and name not in self.files[claim.file]:
                self.files[claim.file].append(name)
                if claim.key == "port":
                    self.ports[claim.file] = name
            if isinstance(claim.resource, SpiPlace):
                chip_select = claim.resource
            elif (pin := claim.gpio) is not None:
                self.pins[pin] = name
                if claim.key.startswith("chip_select"):
                    chip_select_pin = pin
                elif claim.key == "port":
                    self.header_uart = True
                    self.buses[pin] = "UART"
                elif claim.shared_as:
                    self.buses[pin] = claim.shared_as.split()[0]
                else:
                    self.plain_pins.add(pin)
        if chip_select and chip_select_pin is not None:
            self.chip_selects[chip_select.bus][chip_select.chip_select] = chip_select_pin
            self.buses[chip_select_pin] = f"SPI{chip_select.bus}"

    @property
    def gpio_chip(self) -> bool:
        """The matrix library goes around the kernel, so its pins do not count."""
        return bool(self.plain_pins.difference(self.matrix.pins if self.matrix else ()))

    @property
    def pwm_block(self) -> bool:
        """Whether the matrix takes the PWM hardware, which the Pi's own sound also wants."""
        return bool(self.matrix and self.matrix.hardware_pulsing and _PWM_PIN in self.matrix.pins)
