"""ADXL345: an accelerometer that senses tilt and shakes."""

import struct
from typing import Literal

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.driver import Steps
from funfair.drivers.tilt.accelerometer import RANGE_G, Accelerometer, Axes, MountingSettings

DEVID = 0x00
BW_RATE = 0x2C
POWER_CTL = 0x2D
DATA_FORMAT = 0x31
DATAX0 = 0x32

IDENTITY = 0xE5
RATE_100_HZ = 0x0A
MEASURE = 0x08
FULL_RESOLUTION_16_G = 0x0B
COUNTS_PER_G = 256


class AccelerometerSettings(MountingSettings, frozen=True, kw_only=True):
    chip: Literal["adxl345"] = "adxl345"
    address: Literal[0x53, 0x1D] = 0x53


class Adxl345(Accelerometer):
    Settings = AccelerometerSettings
    addresses = (0x53, 0x1D)
    first_sample_seconds = 0.012

    def configure(self) -> Steps:
        if (identity := self._i2c.read(DEVID)[0]) != IDENTITY:
            raise DeviceError(
                f"the chip says that it is 0x{identity:02X}, not an ADXL345 (0xE5); "
                "check the part and its wiring"
            )
        self._i2c.write(DATA_FORMAT, FULL_RESOLUTION_16_G)
        self._i2c.write(BW_RATE, RATE_100_HZ)
        self._i2c.write(POWER_CTL, MEASURE)
        return ()

    def verify(self) -> None:
        # After a brown-out it still answers, but from standby.
        if self._i2c.read(BW_RATE, 2) != bytes([RATE_100_HZ, MEASURE]):
            raise DeviceError("the ADXL345 lost its set-up; check its power")

    def measure(self) -> Axes:
        x, y, z = struct.unpack("<3h", self._i2c.read(DATAX0, 6))
        if max(abs(x), abs(y), abs(z)) > RANGE_G * COUNTS_PER_G:
            raise DeviceError("the ADXL345's readings make no sense; check its wiring")
        return x / COUNTS_PER_G, y / COUNTS_PER_G, z / COUNTS_PER_G
