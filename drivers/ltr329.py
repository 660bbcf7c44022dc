"""LTR-329 or LTR-303: the sensor of the room's light."""

import struct

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.settings import I2cAddress, I2cSettings
from funfair.drivers.core.symptom import Symptom
from funfair.games.kit import Light

CONTROL = 0x80
MEASUREMENT_RATE = 0x85
PART_ID = 0x86  # then the maker's
DATA = 0x88  # infrared, then visible and infrared together
STATUS = 0x8C

IDENTITY = bytes([0xA0, 0x05])
ACTIVE_AT_GAIN_1 = 0x01
RESET = 0x02
FOR_100_MS_EVERY_500 = 0x03
INVALID = 0x80
NEW_DATA = 0x04
SATURATED = 0xFFFF
RESET_SECONDS = 0.01
STALE_SECONDS = 3.0  # six measurements

BRIGHTEST_LUX = 64_000.0  # the top of its range at gain 1
DIMMEST_TEST_LUX = 10.0


class LightSettings(I2cSettings, frozen=True, kw_only=True):
    address: I2cAddress = 0x29


def lux(infrared: int, both: int) -> float:
    """The maker's formula, for gain 1 and 100 ms. It goes by the share that is infrared."""
    if SATURATED in (infrared, both):
        return BRIGHTEST_LUX
    share = infrared / (infrared + both or 1)
    if share < 0.45:
        value = 1.7743 * both + 1.1059 * infrared
    elif share < 0.64:
        value = 4.2785 * both - 1.9548 * infrared
    elif share < 0.85:
        value = 0.5926 * both + 0.1185 * infrared
    else:
        value = 0.0
    return min(round(value, 2), BRIGHTEST_LUX)


class Ltr329(Driver):
    """Reports `Light`, in lux."""

    Settings = LightSettings
    sample_seconds = 1.0

    def __init__(self, settings: LightSettings, board: Board, report: Report) -> None:
        self._i2c = board.i2c(settings)
        super().__init__(self._i2c.bus, report)
        self._lux: float | None = None
        self._stale = Symptom(STALE_SECONDS, self.bus.now)

    def set_up(self) -> Steps:
        if (identity := self._i2c.read(PART_ID, 2)) != IDENTITY:
            raise DeviceError(
                f"the chip says that it is 0x{identity.hex().upper()}, not an LTR-329 (0xA005); "
                "check the part and its wiring"
            )
        self._lux = None
        self._i2c.write(CONTROL, RESET)
        yield RESET_SECONDS
        self._i2c.write(MEASUREMENT_RATE, FOR_100_MS_EVERY_500)
        self._i2c.write(CONTROL, ACTIVE_AT_GAIN_1)

    def check(self) -> None:
        self._verify()
        if not self.listening:
            self._read()

    def listening_changed(self) -> None:
        if self.listening:
            self._read()
            if self._lux is not None:  # the check may just have taken the newest
                self.report(Light(self._lux))

    def sample(self) -> None:
        if (fresh := self._read()) is not None:
            self.report(Light(fresh))

    def self_test(self, operator: Operator) -> None:
        operator.ask("Uncover the light sensor, in a lit room. Ready?")
        room = operator.expect(Light, "the sensor gave no reading", seconds=3).lux
        if room < DIMMEST_TEST_LUX:
            raise ProcedureError(f"it reads only {room:.0f} lux; uncover it, or put a light on")
        operator.say(f"It reads {room:.0f} lux. Cover it with your hand.")
        operator.expect(
            Light,
            "it got no darker; check that its window faces the room",
            lambda now: now.lux < room / 2,
        )

    def _verify(self) -> None:
        # After a brown-out it still answers, but from standby.
        if self._i2c.read(CONTROL)[0] != ACTIVE_AT_GAIN_1:
            raise DeviceError("the LTR-329 lost its set-up; check its power")

    def _read(self) -> float | None:
        """The light, if the chip has measured it again. It does that in the dark too."""
        is_new = self._i2c.read(STATUS)[0] & (INVALID | NEW_DATA) == NEW_DATA
        if self._stale.lasts(not is_new):
            self._lux = None
            self.set_unfit("it answers, but measures nothing; shade it from the sun, or replace it")
        if not is_new:
            return None
        counts = struct.unpack("<2H", self._i2c.read(DATA, 4))
        self._verify()  # so that noise on the bus is not taken for light
        self.set_unfit(None)
        self._lux = lux(*counts)
        return self._lux
