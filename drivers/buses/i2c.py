"""The I2C gatekeeper, and its Linux back end on smbus2."""

import errno
from collections.abc import Callable
from typing import Protocol, TypeVar

from funfair.drivers.buses.errors import DeviceError, explain_open_failure
from funfair.drivers.buses.gatekeeper import Gatekeeper, Time

T = TypeVar("T")

EREMOTEIO = 121  # Linux alone names it
# The Pi's controller, the software bus and i2c-stub each have their own word for "nobody there".
NO_ACKNOWLEDGE = (EREMOTEIO, errno.ENXIO, errno.ENODEV)
ATTEMPTS = 3  # on good wiring, one transfer in many thousands fails and the next works


class NoAnswerError(DeviceError):
    """No chip acknowledged the address."""


class I2cPort(Protocol):
    def read(self, address: int, register: int, count: int) -> bytes: ...

    def write(self, address: int, register: int, data: bytes) -> None: ...

    def exchange(self, address: int, data: bytes, count: int) -> bytes: ...

    def close(self) -> None: ...


class LinuxI2c:
    def __init__(self, number: int) -> None:
        import smbus2

        self._message = smbus2.i2c_msg
        self._smbus = smbus2.SMBus()
        try:
            self._smbus.open(number)
        except OSError as error:
            self._smbus.close()
            advice = "turn I2C on with dtparam=i2c_arm=on"
            raise explain_open_failure(f"/dev/i2c-{number}", error, advice) from error

    def read(self, address: int, register: int, count: int) -> bytes:
        return bytes(self._smbus.read_i2c_block_data(address, register, count))

    def write(self, address: int, register: int, data: bytes) -> None:
        self._smbus.write_i2c_block_data(address, register, list(data))

    def exchange(self, address: int, data: bytes, count: int) -> bytes:
        request = self._message.write(address, data)
        if not count:
            self._smbus.i2c_rdwr(request)
            return b""
        reply = self._message.read(address, count)
        self._smbus.i2c_rdwr(request, reply)
        return bytes(reply)

    def close(self) -> None:
        self._smbus.close()


class I2cBus(Gatekeeper):
    def __init__(self, number: int, time: Time, open_port: Callable[[int], I2cPort]) -> None:
        super().__init__(f"i2c-{number}", time)
        self._number = number
        self._open_port = open_port
        self._port: I2cPort | None = None

    def transfer(self, size: int, action: Callable[[I2cPort], T]) -> T:
        for _ in range(ATTEMPTS - 1):
            try:
                return self._attempt(size, action)
            except TimeoutError:  # the clock is held low, and each attempt would block for long
                raise
            except OSError:
                continue
        return self._attempt(size, action)

    def _attempt(self, size: int, action: Callable[[I2cPort], T]) -> T:
        self.bytes_moved += size
        if self._port is None:
            self._port = self._open_port(self._number)
        try:
            return action(self._port)
        except OSError:
            self._release()  # an adapter that returns needs a new file
            raise

    def _release(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            port.close()


class I2cChip:
    """One address on a bus. Use it only from that bus's jobs."""

    def __init__(self, bus: I2cBus, address: int, advice: str = "") -> None:
        self.bus = bus
        self._address = address
        self._advice = f", or {advice}" if advice else ""

    def read(self, register: int, count: int = 1) -> bytes:
        """Read up to 32 bytes, from `register` on."""
        return self._transfer(3 + count, lambda port: port.read(self._address, register, count))

    def write(self, register: int, *values: int) -> None:
        data = bytes(values)
        self._transfer(2 + len(data), lambda port: port.write(self._address, register, data))

    def exchange(self, data: bytes, count: int = 0) -> bytes:
        """Write `data`, then read `count` bytes after a repeated start."""
        size = 1 + len(data) + (count and count + 1)
        return self._transfer(size, lambda port: port.exchange(self._address, data, count))

    def _transfer(self, size: int, action: Callable[[I2cPort], T]) -> T:
        try:
            return self.bus.transfer(size, action)
        except OSError as error:
            place = f"0x{self._address:02X} on /dev/{self.bus.name}"
            if error.errno in NO_ACKNOWLEDGE:
                cause = f"no answer at {place}; check SDA and SCL{self._advice}"
                raise NoAnswerError(cause) from error
            cause = f"{error.strerror} at {place}; shorten the wires or lower i2c_arm_baudrate"
            raise DeviceError(cause) from error
