"""The air pump. It runs only on a lease, which the GPIO gatekeeper ends by itself."""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import Annotated

from msgspec import Meta

from funfair.drivers.air.calibration import AirTimes, FillSeconds, measure_times
from funfair.drivers.air.strokes import AirLoad, Stroke, gentleness
from funfair.drivers.air.valve import LONGEST_EMPTY_SECONDS, Valve
from funfair.drivers.buses.errors import DeviceError, SettingError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import OK, Report, Steps
from funfair.drivers.core.load import LoadSettings
from funfair.drivers.core.operator import Operator, ProcedureError
from funfair.drivers.core.settings import Claim
from funfair.games.kit import air

PULSE_SECONDS = 0.18
POLL_SECONDS = 0.05
SLOWEST = 11 / 9  # how much longer a fill takes at the least intensity


class PumpSettings(LoadSettings, frozen=True, kw_only=True):
    fill_seconds: FillSeconds = 9.0
    """From empty to full. `funfair calibrate pump` overrides it."""
    max_on_seconds: Annotated[float, Meta(gt=0, le=120)] = 15.0
    """The pump is cut off when it has run this long without half a second's rest."""
    max_fill_percent: Annotated[float, Meta(ge=10, le=300)] = 150.0
    """The pump is cut off when the balloon is this full."""

    def more_claims(self) -> Iterator[Claim]:
        if problem := self.too_slow(self.fill_seconds):
            raise SettingError("max_on_seconds", problem)
        yield from ()

    def too_slow(self, fill_seconds: float) -> str | None:
        if (slowest := round(fill_seconds * SLOWEST, 6)) <= self.max_on_seconds:
            return None
        return (
            f"the slowest fill takes {slowest:.1f} s, but max_on_seconds is "
            f"{self.max_on_seconds:g}; raise that, or use a smaller balloon"
        )


class StrokeByEye(Stroke):
    """A stroke of a calibration, which is to find out how full the balloon is."""


class Pump(AirLoad):
    """Also reports `PumpState`. It runs only while the balloon's volume is known."""

    Settings = PumpSettings
    Calibration = AirTimes
    direction = 1
    _game_renews = True

    def __init__(self, settings: PumpSettings, board: Board, report: Report) -> None:
        self._settings = settings
        self._same_board = board.drivers
        super().__init__(settings, board, report)
        self.longest_on_seconds = settings.max_on_seconds
        self._running_since = -math.inf
        self._started_at: float | None = None
        self._burst = False

    # What a game calls.

    def inflate(self, stroke: int, percent: float, intensity: int) -> None:
        gap = PULSE_SECONDS * (SLOWEST - 1) * gentleness(intensity)
        pulse = PULSE_SECONDS if gap else math.inf
        fill_seconds = self.calibration.fill_seconds
        self.begin(Stroke(stroke, percent / 100 * fill_seconds, fill_seconds, pulse, gap))

    def mark_burst(self, burst: bool) -> None:
        self._burst = burst
        self.run(self._report_state)

    # What the cabinet calls.

    def start(self, on_health: Callable[[], object]) -> None:
        if self.valve is not None:
            self.valve.air = self.air
        super().start(on_health)

    def end_play(self) -> None:
        def vent() -> None:
            if self.air.trusted and not self.air.empty:
                self.air.distrust()
                self._vent_unless_trusted()

        self.halt()
        self.urgently(vent)

    def default_calibration(self) -> AirTimes:
        valve = self.valve
        empty_seconds = valve.configured_seconds if valve else LONGEST_EMPTY_SECONDS
        return AirTimes(self._settings.fill_seconds, empty_seconds)

    def adopt(self, calibration: AirTimes) -> None:
        if problem := self._settings.too_slow(calibration.fill_seconds):
            raise ValueError(problem)
        super().adopt(calibration)
        if self.valve is not None:
            self.valve.adopt_time(calibration.empty_seconds)
        self.run(self._report_state)

    def self_test(self, operator: Operator) -> None:
        fill_seconds = self.calibration.fill_seconds
        operator.confirm(
            "With the 12 V on, is the pump standing still?",
            "switch the 12 V off: the pump runs while its pin is low, as it does on an active-low "
            "relay board; use the MOSFET circuit of docs/pump.md",
        )
        operator.ask("Fit a balloon. The valve empties it, then the pump runs a moment. Ready?")
        with self._emptied(operator):
            self._puff(operator, Stroke(None, fill_seconds / 5, fill_seconds))
            operator.confirm(
                "Did the pump run, and then stop?",
                f"check the 12 V supply, its common ground, and the transistor on {self.pin}; "
                "if it is still running, switch the 12 V off",
            )
            operator.confirm(
                "Did the balloon grow, and does it hold its air?",
                "check the hoses, the pump's direction, and that the valve is normally closed",
            )

    def calibrate(self, operator: Operator) -> AirTimes:
        def pump_in(seconds: float) -> None:
            self._puff(operator, StrokeByEye(None, seconds, self.calibration.fill_seconds))

        def let_out(seconds: float) -> None:
            valve.begin(Stroke(None, seconds, valve.empty_seconds))
            operator.wait(seconds + air.REST_SECONDS)

        operator.ask("Fit a balloon. The valve will empty it first. Ready?")
        with self._emptied(operator) as valve:
            return measure_times(operator, pump_in, let_out, self._settings.too_slow)

    @contextlib.contextmanager
    def _emptied(self, operator: Operator) -> Iterator[Valve]:
        """From a procedure's thread: an empty balloon before, and a vent after."""
        if (valve := self.valve) is None or valve.health is not OK:
            raise ProcedureError("this needs a working valve")
        self.urgently(self.air.distrust)
        self.urgently(self._vent_unless_trusted)
        try:
            operator.wait(POLL_SECONDS)
            while valve.venting:
                operator.wait(POLL_SECONDS)
            yield valve
        finally:
            self.end_play()

    def _puff(self, operator: Operator, stroke: Stroke) -> None:
        """From a procedure's thread, which holds the lease as a game would."""
        self.begin(stroke)
        while not stroke.ended:
            operator.wait(POLL_SECONDS)
            self.renew()
        operator.wait(air.REST_SECONDS + POLL_SECONDS)
        if stroke.done_seconds < stroke.seconds - POLL_SECONDS:
            raise ProcedureError("the pump was cut off early; check the stop button, and try again")

    @property
    def valve(self) -> Valve | None:
        return self._same_board.get("valve")

    # On the bus.

    def set_up(self) -> Steps:
        if self.valve is None:
            raise DeviceError(
                "it has no valve to empty the balloon; add [devices.valve], and make both real or "
                "both simulated"
            )
        self._report_state()
        return ()

    def allowed(self) -> None:
        self._vent_unless_trusted()

    def refusal(self, stroke: Stroke) -> air._Cause | None:
        can_vent = self.valve is not None and self.valve.health is OK
        return super().refusal(stroke) or (None if can_vent else "fault")

    def must_wait(self, stroke: Stroke) -> bool:
        if stroke.waiting or not self.air.trusted:
            self.renew()  # the lease counts from the end of the wait
        if self.valve is not None and self.valve.stroke is None:
            self._vent_unless_trusted()  # again, if a stroke of the valve's has replaced the vent
        owes_first_rest = self._started_at is None and self.on_seconds > 0
        return owes_first_rest or not self.air.trusted

    def first_pulse(self) -> None:
        self._started_at = self.bus.now()
        self._report_state()

    def limit(self, stroke: Stroke) -> tuple[float, air._Cause]:
        if self.off_seconds >= air.REST_SECONDS:
            self._running_since = self.bus.now()
        # For a motor, the gaps between pulses count as running.
        limits: list[tuple[float, air._Cause]] = [
            (self._running_since + self.longest_on_seconds, "limit")
        ]
        if not isinstance(stroke, StrokeByEye):
            room = self._settings.max_fill_percent - self.air.percent
            limits.append((self.bus.now() + room / 100 * stroke.full_seconds, "full"))
        return min(limits)

    def _vent_unless_trusted(self) -> None:
        if not self.air.trusted and self.valve is not None:
            self.valve.vent_now()

    def _report_state(self) -> None:
        self.report(air.PumpState(self.calibration.fill_seconds, self._started_at, self._burst))
