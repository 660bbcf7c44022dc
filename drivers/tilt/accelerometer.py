"""What the accelerometers on I2C share: mounting, calibration and the self-test."""

import logging
import math
from typing import ClassVar

from msgspec import Struct

from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.settings import I2cSettings
from funfair.drivers.core.symptom import Symptom
from funfair.games.kit import Tilt

log = logging.getLogger(__name__)

RANGE_G = 16  # a cheap board can be several g out, and a shake comes on top of that
SHAKE_ROOM_G = 4
STILL_G = 0.1
MOST_STILL_Z_G = 1.2
RAILED_G = RANGE_G - 0.01
SENSELESS_SECONDS = 1.5  # longer than any fall or knock
# However still a working chip lies, the last bits of its readings are noise.
FROZEN_READINGS = 20
FROZEN_SECONDS = 5.0

Axes = tuple[float, float, float]


class MountingSettings(I2cSettings, frozen=True, kw_only=True):
    chip: str = ""
    swap_xy: bool = False
    """For a chip that is mounted a quarter turn round."""
    flip_x: bool = False
    """Mirror left and right."""
    flip_y: bool = False
    """Mirror near and far."""


class Level(Struct, frozen=True):
    """What the chip's own axes read, in g, while the cabinet lies level.

    A stored entry may have only `x` and `y`. It is then an ADXL345's.
    """

    x: float = 0.0
    y: float = 0.0
    z: float | None = None
    chip: str = "adxl345"


class Accelerometer(Driver):
    """Reports `Tilt`. A subclass gives `configure`, `verify` and `measure`."""

    Calibration = Level
    sample_seconds = 0.01
    addresses: ClassVar[tuple[int, int]]
    first_sample_seconds: ClassVar[float] = 0.0

    def __init__(self, settings: MountingSettings, board: Board, report: Report) -> None:
        other = next(address for address in self.addresses if address != settings.address)
        self._i2c = board.i2c(settings, f"try address = 0x{other:02X}")
        self._settings = settings
        super().__init__(self._i2c.bus, report)
        self._raw = (0.0, 0.0, 0.0)
        self._first_sample_at = 0.0
        self._guessed_z: float | None = None
        self._repeats = 0
        self._frozen = Symptom(FROZEN_SECONDS, self.bus.now)
        self._senseless = Symptom(SENSELESS_SECONDS, self.bus.now)

    def configure(self) -> Steps:
        """Identify the chip, and set it measuring at 100 Hz over `RANGE_G`."""
        raise NotImplementedError

    def verify(self) -> None:
        """Raise if the chip has forgotten its set-up."""
        raise NotImplementedError

    def measure(self) -> Axes:
        """The chip's own axes, in g."""
        raise NotImplementedError

    def set_up(self) -> Steps:
        self._first_sample_at = math.inf
        self._frozen.lasts(False)  # the time for which it was gone is no sign of that
        yield from self.configure()
        self._first_sample_at = self.bus.now() + self.first_sample_seconds
        if self.calibration.z is None and self._guessed_z is None:
            self.perform(self._guess_z())

    def check(self) -> None:
        self.verify()
        if not self.listening:
            self._read()

    def sample(self) -> None:
        if not self._read():
            return
        x, y, z = self._raw
        level, settings = self.calibration, self._settings
        x -= level.x
        y -= level.y
        if (level_z := self._guessed_z if level.z is None else level.z) is not None:
            face_down = abs(level_z + 1) < 0.5
            z -= level_z - (-1 if face_down else 1)
        if settings.swap_xy:
            x, y = y, x
        self.report(Tilt(-x if settings.flip_x else x, -y if settings.flip_y else y, z))

    def default_calibration(self) -> Level:
        return Level(chip=self._settings.chip)

    def adopt(self, calibration: Level) -> None:
        if calibration.chip != self._settings.chip:
            raise ValueError(f'the entry is for chip = "{calibration.chip}"')
        super().adopt(calibration)

    def self_test(self, operator: Operator) -> None:
        for edge, axis in (("right", 0), ("far", 1)):
            operator.say("Hold the cabinet level.")
            operator.expect(
                Tilt,
                "it never read level; run `funfair calibrate accelerometer`",
                lambda tilt: math.hypot(tilt.x, tilt.y) < 0.15,
            )
            operator.say(f"Tip the {edge} edge down.")
            felt = operator.expect(
                Tilt, "no tilt was felt", lambda tilt: math.hypot(tilt.x, tilt.y) > 0.3
            )
            tilt = felt.x, felt.y
            if abs(tilt[axis]) < abs(tilt[1 - axis]):
                raise ProcedureError("the axes are crossed; change swap_xy")
            if tilt[axis] < 0:
                raise ProcedureError(f"that axis is backwards; change flip_{'xy'[axis]}")

    def calibrate(self, operator: Operator) -> Level:
        operator.ask("Set the cabinet as it should be when the ball lies still. Ready?")
        samples = []
        for _ in range(50):
            operator.expect(Tilt, "the accelerometer gave no reading", seconds=2)
            samples.append(self._raw)
        axes = list(zip(*samples, strict=True))
        if any(max(axis) - min(axis) > STILL_G for axis in axes[:2]):  # Z is the noisiest
            raise ProcedureError("the cabinet moved; keep it still and try again")
        x, y, z = (round(sum(axis) / len(axis), 4) for axis in axes)
        reading = f"({x:.2f}, {y:.2f}, {z:.2f}) g"
        if max(abs(x), abs(y), abs(z)) > RANGE_G - SHAKE_ROOM_G:
            raise ProcedureError(f"it reads {reading}, too far out to feel a shake; replace it")
        # A slope takes from Z what it gives to X and Y. An offset usually does not.
        if math.hypot(x, y) > 0.6 and abs(z) < 0.9:
            operator.confirm(
                f"It reads {reading}, as if it stood on edge. Is its board lying flat?",
                "that is far from level; mount the chip flat and try again",
            )
        return Level(x, y, z, self._settings.chip)

    def _read(self) -> bool:
        """Take a reading into `_raw`, and tell whether it can be believed."""
        if self.bus.now() < self._first_sample_at:
            return False
        before, self._raw = self._raw, self.measure()
        self._repeats = self._repeats + 1 if self._raw == before else 0
        railed = (most := max(map(abs, self._raw))) >= RAILED_G
        fault = None
        if self._frozen.lasts(self._repeats) and self._repeats >= FROZEN_READINGS:
            fault = "its reading never changes"
        if self._senseless.lasts(railed or not any(self._raw)):
            axis = "XYZ"[[*map(abs, self._raw)].index(most)]
            fault = f"{axis} is stuck at the end of its range" if railed else "it reads only 0"
        self.set_unfit(fault and f"{fault}; switch the cabinet off and on, or replace the board")
        return fault is None

    def _guess_z(self) -> Steps:
        """Nothing that lies still feels much over 1 g. Left in, that would be an endless shake."""
        yield self.first_sample_seconds
        if abs(first := self.measure()[2]) <= MOST_STILL_Z_G:
            self._guessed_z = 1.0
            return
        yield 0.1
        if abs(self.measure()[2] - first) < 2 * STILL_G:
            self._guessed_z = first
            log.warning(
                "the accelerometer's Z reads %.1f g at rest; run `funfair calibrate accelerometer`",
                first,
            )
