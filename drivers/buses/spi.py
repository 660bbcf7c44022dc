"""The SPI gatekeeper, and its Linux back end on spidev."""

import errno
import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar

from funfair.drivers.buses.errors import DeviceError, explain_open_failure
from funfair.drivers.buses.gatekeeper import Gatekeeper, Time

T = TypeVar("T")

LARGEST_MESSAGE = 4096  # the kernel's default spidev.bufsiz
BUFSIZ = Path("/sys/module/spidev/parameters/bufsiz")


class SpiPort(Protocol):
    def exchange(self, data: bytes) -> bytes: ...

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class LinuxSpi:
    def __init__(self, number: int, chip_select: int, speed_hz: int) -> None:
        try:
            import spidev
        except ImportError as error:
            raise DeviceError("the spidev library is missing; install python3-spidev") from error
        self._device = spidev.SpiDev()
        try:
            self._device.open(number, chip_select)
            self._device.mode = 0
            self._device.max_speed_hz = speed_hz  # left alone, it is 125 MHz
        except OSError as error:
            self._device.close()
            path = f"/dev/spidev{number}.{chip_select}"
            raise explain_open_failure(path, error, "turn SPI on with dtparam=spi=on") from error
        self._largest_message = int(BUFSIZ.read_text()) if BUFSIZ.exists() else LARGEST_MESSAGE

    # xfer2 and writebytes2 release the GIL; xfer and writebytes do not.
    def exchange(self, data: bytes) -> bytes:
        return bytes(self._device.xfer2(list(data)))

    def send(self, data: bytes) -> None:
        if len(data) > self._largest_message:  # writebytes2 would split it, and say nothing
            raise OSError(errno.EMSGSIZE, os.strerror(errno.EMSGSIZE))
        self._device.writebytes2(data)

    def close(self) -> None:
        self._device.close()


class SpiBus(Gatekeeper):
    def __init__(
        self, number: int, time: Time, open_port: Callable[[int, int, int], SpiPort]
    ) -> None:
        super().__init__(f"spi-{number}", time)
        self._number = number
        self._open_port = open_port
        self._ports: dict[int, SpiPort] = {}

    def transfer(
        self, chip_select: int, speed_hz: int, size: int, action: Callable[[SpiPort], T]
    ) -> T:
        self.bytes_moved += size
        if chip_select not in self._ports:
            self._ports[chip_select] = self._open_port(self._number, chip_select, speed_hz)
        try:
            return action(self._ports[chip_select])
        except OSError as error:
            self._ports.pop(chip_select).close()
            path = f"/dev/spidev{self._number}.{chip_select}"
            advice = "check that SPI is on"
            if error.errno == errno.EMSGSIZE:
                advice = "raise spidev.bufsiz with `sudo funfair boot-settings --apply`, and reboot"
            raise DeviceError(f"{error.strerror} on {path}; {advice}") from error

    def _release(self) -> None:
        while self._ports:
            self._ports.popitem()[1].close()


class SpiChip:
    """One chip-select on a bus. Use it only from that bus's jobs."""

    def __init__(self, bus: SpiBus, chip_select: int, speed_hz: int) -> None:
        self.bus = bus
        self._line = (chip_select, speed_hz)

    def exchange(self, data: bytes) -> bytes:
        return self.bus.transfer(*self._line, len(data), lambda port: port.exchange(data))

    def send(self, data: bytes) -> None:
        self.bus.transfer(*self._line, len(data), lambda port: port.send(data))
