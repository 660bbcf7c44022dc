"""A normally closed solenoid valve, which lets the balloon down."""

import math
from typing import Annotated

from msgspec import Meta

from funfair.drivers.air.strokes import AirLoad, Stroke, gentleness
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.load import NEGLIGIBLE_SECONDS, Cause, LoadSettings
from funfair.drivers.core.operator import Operator
from funfair.games.kit import air

VENT_PERCENT = 150  # it is open for no longer in one go: a coil that is held on gets hot
COOLING_SECONDS = 1.0  # in a vent that has to be longer
LONGEST_EMPTY_SECONDS = 60
SLOWEST_CYCLE_SECONDS = 0.2
FASTEST_CYCLE_SECONDS = 0.02  # a solenoid follows nothing faster

EmptySeconds = Annotated[float, Meta(ge=0.1, le=LONGEST_EMPTY_SECONDS)]


class ValveSettings(LoadSettings, frozen=True, kw_only=True):
    empty_seconds: EmptySeconds = 7.5
    """From full to empty, held open. `funfair calibrate pump` overrides it."""


class Valve(AirLoad):
    """Also reports `VentState`."""

    Settings = ValveSettings
    direction = -1
    _vents = True

    def __init__(self, settings: ValveSettings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self.configured_seconds = settings.empty_seconds
        self.adopt_time(settings.empty_seconds)
        self._vent_began_at = 0.0
        self._vent_owed = False

    def deflate(self, stroke: int, percent: float, intensity: int) -> None:
        half_cycle = max(FASTEST_CYCLE_SECONDS, SLOWEST_CYCLE_SECONDS * gentleness(intensity)) / 2
        pulse = math.inf if intensity == air.FULL_INTENSITY else half_cycle
        seconds = min(percent, VENT_PERCENT) / 100 * self.empty_seconds
        self.begin(Stroke(stroke, seconds, self.empty_seconds, pulse, half_cycle))

    def vent(self) -> None:
        self.urgently(self.vent_now)

    def adopt_time(self, empty_seconds: float) -> None:
        self.empty_seconds = empty_seconds
        self.longest_on_seconds = VENT_PERCENT / 100 * empty_seconds

    # On the bus.

    @property
    def venting(self) -> bool:
        return isinstance(self.stroke, _Vent)

    def vent_now(self) -> None:
        """It opens only for air that no vent has dealt with, however often it is asked."""
        if self.air.empty:
            self.report(air.VentState(self._vent_began_at, True))
        elif self.air.pumped or not self.venting:
            self._vent_owed = True
            seconds = max(VENT_PERCENT, self.air.percent) / 100 * self.empty_seconds
            if isinstance(self.stroke, _Vent):  # it goes on for longer, with no break
                self._count_air()
                self.stroke.seconds = self.stroke.done_seconds + seconds
                self.beginning(self.stroke)
            else:
                self._begin(_Vent(None, seconds, self.empty_seconds))

    def set_up(self) -> Steps:
        if self._vent_owed:  # a fault cut it short
            self.run(self.vent_now)
        return super().set_up()

    def beginning(self, stroke: Stroke) -> None:
        if isinstance(stroke, _Vent):
            self.air.vent_began()
            self._vent_began_at = self.bus.now()
            self.report(air.VentState(self._vent_began_at, False))

    def must_wait(self, stroke: Stroke) -> bool:
        if not isinstance(stroke, _Vent):
            return False
        if stroke.waiting:
            return self.off_seconds < COOLING_SECONDS
        return self._seconds_left <= NEGLIGIBLE_SECONDS

    def limit(self, stroke: Stroke) -> tuple[float, air._Cause]:
        return self.bus.now() + self._seconds_left, "overheat"

    def cut_off(self, cause: Cause) -> None:
        if cause != "limit":  # then the stroke's own timer is due, and rests or ends it
            self.end(cause)

    def ended(self, stroke: Stroke, cause: air._Cause) -> None:
        super().ended(stroke, cause)
        if isinstance(stroke, _Vent):
            if finished := cause == "done":
                self.air.vent_finished()
                self._vent_owed = False
            self.report(air.VentState(self._vent_began_at if finished else None, finished))

    def view(self) -> dict[str, object]:
        return {"open": self.is_on}

    def self_test(self, operator: Operator) -> None:
        while self.stroke is not None:
            operator.wait(0.1)
        operator.say("The valve opens and closes three times.")
        operator.wait(COOLING_SECONDS)
        self.begin(Stroke(None, 1.2, self.empty_seconds, pulse_seconds=0.4, gap_seconds=0.4))
        operator.wait(2.2)
        operator.confirm(
            "Did it click open and shut three times?",
            f"check the 12 V supply, its common ground, and the transistor on {self.pin}",
        )

    @property
    def _seconds_left(self) -> float:
        return self.longest_on_seconds - self.on_seconds

    def _stop(self) -> None:
        if not self.venting:
            self.switch_off()


class _Vent(Stroke):
    """A stroke that empties any balloon."""
