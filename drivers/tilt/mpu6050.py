"""MPU6050, and the relatives that are sold under its name. The gyroscope is not used."""

import struct
from typing import Literal

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.driver import Steps
from funfair.drivers.tilt.accelerometer import Accelerometer, Axes, MountingSettings

SMPLRT_DIV = 0x19
CONFIG = 0x1A
ACCEL_CONFIG = 0x1C
ACCEL_CONFIG_2 = 0x1D  # only on the relatives, whose accelerometer has a filter of its own
ACCEL_XOUT_H = 0x3B
PWR_MGMT_1 = 0x6B
WHO_AM_I = 0x75

RESET = 0x80
AWAKE = 0x01  # on the gyroscope's clock
DIVIDE_TO_100_HZ = 9
FILTER_44_HZ = 3
FULL_SCALE_16_G = 0x18
COUNTS_PER_G = 2048
RESET_SECONDS = 0.1
WAKE_SECONDS = 0.1

MPU6050 = 0x68
RELATIVES = {
    0x70,  # MPU6500
    0x71,  # MPU9250
    0x72,  # unnamed
    0x73,  # MPU9255
    0x74,  # MPU6515
    0x75,  # unnamed
    0x78,  # MPU6880
    0x98,  # ICM20689
    0x11,  # ICM20600
    0x12,  # ICM20602
    0xA6,  # ICM20609
    0xAE,  # ICM20608D
    0xAF,  # ICM20608
}


class Mpu6050Settings(MountingSettings, frozen=True, kw_only=True):
    chip: Literal["mpu6050"] = "mpu6050"
    address: Literal[0x68, 0x69] = 0x68


class Mpu6050(Accelerometer):
    Settings = Mpu6050Settings
    addresses = (0x68, 0x69)

    def configure(self) -> Steps:
        # Nothing is written before this: 0x68 is a clock chip's address too.
        identity = self._i2c.read(WHO_AM_I)[0]
        if identity != MPU6050 and identity not in RELATIVES:
            raise DeviceError(
                f"the chip says that it is 0x{identity:02X}, not an MPU6050 or a relative; beside "
                "a clock, as on Adafruit's HAT, wire AD0 to 3.3 V and set address = 0x69"
            )
        self._i2c.write(PWR_MGMT_1, RESET)
        yield RESET_SECONDS
        self._i2c.write(PWR_MGMT_1, AWAKE)
        self._i2c.write(SMPLRT_DIV, DIVIDE_TO_100_HZ)
        self._i2c.write(CONFIG, FILTER_44_HZ)
        self._i2c.write(ACCEL_CONFIG, FULL_SCALE_16_G)
        if identity in RELATIVES:
            self._i2c.write(ACCEL_CONFIG_2, FILTER_44_HZ)
        yield WAKE_SECONDS
        if not any(self.measure()):
            raise DeviceError("the MPU6050 reads only zeros, as some fakes do; try another board")

    def verify(self) -> None:
        # After a brown-out it still answers, but asleep and at its narrowest range.
        if self._i2c.read(ACCEL_CONFIG)[0] != FULL_SCALE_16_G:
            raise DeviceError("the MPU6050 lost its set-up; check its power and wiring")

    def measure(self) -> Axes:
        x, y, z = struct.unpack(">3h", self._i2c.read(ACCEL_XOUT_H, 6))
        self.verify()  # any 16 bits are a possible reading, so only this shows a bad one
        return x / COUNTS_PER_G, y / COUNTS_PER_G, z / COUNTS_PER_G
