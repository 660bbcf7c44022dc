"""A servo, on one channel of a PCA9685."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.drivers.pca9685 import Pca9685

PulseMicroseconds = Annotated[int, Meta(ge=400, le=2700)]


class ServoSettings(DeviceSettings, frozen=True, kw_only=True):
    pin: Pin
    min_pulse_us: PulseMicroseconds = 1000
    max_pulse_us: PulseMicroseconds = 2000
    reversed: bool = False
    """The longest pulse is 0 degrees."""
    rest_degrees: Annotated[float, Meta(ge=0, le=180)] = 0

    def claims(self) -> Iterator[Claim]:
        if not self.pin.chip:
            raise SettingError("pin", 'a servo goes on a channel of a PCA9685, such as "pwm.0"')
        if self.min_pulse_us >= self.max_pulse_us:
            raise SettingError(
                "min_pulse_us", "must be less than max_pulse_us; to swap the ends, set `reversed`"
            )
        yield Claim(self.pin, "pin", chip_type="pwm")


class Servo(Driver):
    Settings = ServoSettings

    def __init__(self, settings: ServoSettings, board: Board, report: Report) -> None:
        self._chip = board.driver(str(settings.pin.chip), Pca9685)
        super().__init__(self._chip.bus, report, self._chip)
        self._settings = settings
        self.rest()

    def move(self, degrees: float) -> None:
        settings = self._settings
        self._degrees = degrees
        share = (180 - degrees if settings.reversed else degrees) / 180
        span = settings.max_pulse_us - settings.min_pulse_us
        self._chip.set_pulse(settings.pin.number, settings.min_pulse_us + share * span)

    def rest(self) -> None:
        self.move(self._settings.rest_degrees)

    def view(self) -> dict[str, object]:
        return {"degrees": round(self._degrees, 1)}

    def self_test(self, operator: Operator) -> None:
        operator.say("The servo turns to its middle, to each end, and back to rest.")
        try:
            for degrees in (90, 0, 180):
                self.move(degrees)
                operator.wait(1.5)
        finally:
            self.rest()
        operator.confirm(
            "Did it move?",
            f"check the supply on V+, that it is plugged into {self._settings.pin} the right way "
            "round, and `oe_pin` if OE is wired",
        )
        operator.confirm(
            "Did it reach both ends without buzzing or straining?",
            "bring min_pulse_us and max_pulse_us closer together",
        )
