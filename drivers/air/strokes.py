"""What pump and valve share: they move air in strokes, which the GPIO gatekeeper times."""

import logging
import math
from dataclasses import dataclass
from typing import ClassVar

from funfair.drivers.air.balloon import AirCount
from funfair.drivers.buses.gatekeeper import Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import OK, Report
from funfair.drivers.core.load import NEGLIGIBLE_SECONDS, Cause, Load, LoadSettings
from funfair.games.kit import air

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.05


@dataclass
class Stroke:
    number: int | None
    """The game's. A stroke of the driver's own has none, and is not reported."""
    seconds: float
    """Switched on, in all."""
    full_seconds: float
    """Switched on, to move a whole balloon's air."""
    pulse_seconds: float = math.inf
    gap_seconds: float = 0.0
    done_seconds: float = 0.0
    waiting: bool = False
    ended: bool = False

    @property
    def percent_done(self) -> float:
        return round(100 * self.done_seconds / self.full_seconds, 3)


def gentleness(intensity: float) -> float:
    """0 at full intensity, and 1 at the least."""
    return (air.FULL_INTENSITY - intensity) / (air.FULL_INTENSITY - 1)


class AirLoad(Load):
    """Reports `AirMoved` and `StrokeEnded`.

    The pulses are not lgpio's PWM, which can leave a pin high when it stops.
    """

    direction: ClassVar[int]
    """1 if it fills the balloon, and -1 if it empties it."""

    def __init__(self, settings: LoadSettings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self.air = AirCount()
        self.stroke: Stroke | None = None
        self._on_since: float | None = None
        self._edge_at = self._progress_at = 0.0
        self._timer: Timer | None = None

    def begin(self, stroke: Stroke) -> None:
        """Any thread. All the other methods run on the bus."""
        self.ask(lambda: self._begin(stroke))

    # What a subclass may override.

    def beginning(self, stroke: Stroke) -> None:
        """The stroke has been taken on."""

    def first_pulse(self) -> None:
        """The pin is about to go high."""

    def must_wait(self, stroke: Stroke) -> bool:
        """While this is true, the pin stays low and the stroke is kept."""
        return False

    def limit(self, stroke: Stroke) -> tuple[float, air._Cause]:
        """When the stroke must end, finished or not, and the cause to give."""
        raise NotImplementedError

    def refusal(self, stroke: Stroke) -> air._Cause | None:
        """Why the stroke may not go on now, if it may not."""
        # An unfit device still moves air for its calibration.
        is_fit = stroke.number is None or self.health is OK
        return self.objection(with_limits=False) or (None if is_fit else "fault")

    def ended(self, stroke: Stroke, cause: air._Cause) -> None:
        stroke.ended = True
        if stroke.number is not None:
            event = air.StrokeEnded(stroke.number, stroke.percent_done, cause)
            if event._trip:
                log.warning("%s", event._trip)
                self.halt()
            self.report(event)

    def cut_off(self, cause: Cause) -> None:
        self.end(cause)

    def end(self, cause: air._Cause) -> None:
        stroke = self.stroke
        if stroke is None:
            return
        if self._timer is not None:
            self._timer.cancel()
        try:
            self._switch(False)
        finally:
            self.stroke = None
            self.ended(stroke, cause)

    def _begin(self, stroke: Stroke) -> None:
        self.end("stopped")
        if cause := self.refusal(stroke):
            self.ended(stroke, cause)
            return
        self.beginning(stroke)
        self.stroke = stroke
        self._edge_at = self.bus.now()
        self._progress_at = self._edge_at + PROGRESS_SECONDS
        self._step(stroke)

    def _step(self, stroke: Stroke) -> None:
        try:
            self._advance(stroke)
        except Exception:
            self.end("fault")
            raise

    def _advance(self, stroke: Stroke) -> None:
        now = self._count_air()
        if stroke.done_seconds >= stroke.seconds - NEGLIGIBLE_SECONDS:
            self.end("done")
            return
        if cause := self.refusal(stroke):
            self.end(cause)
            return
        stroke.waiting = self.must_wait(stroke)
        if stroke.waiting:
            self._switch(False)
            due = self._edge_at = now + PROGRESS_SECONDS
        else:
            due, cause = self.limit(stroke)
            if now >= due - NEGLIGIBLE_SECONDS:
                self.end(cause)
                return
            if not (self.is_on or stroke.done_seconds):
                self.first_pulse()
            self._pulse(stroke, now)
            if stroke.ended:
                return
        if now >= self._progress_at:
            self._progress_at = now + PROGRESS_SECONDS
            if stroke.number is not None:
                self.report(air.AirMoved(stroke.number, stroke.percent_done, stroke.waiting))
        due = min(due, self._edge_at, self._progress_at)
        if self._on_since is not None:  # so the last pulse makes up for any late edge
            due = min(due, self._on_since + stroke.seconds - stroke.done_seconds)
        self._timer = self.bus.call_at(
            due, lambda: self.guard(lambda: self._step(stroke)), Priority.URGENT
        )

    def _pulse(self, stroke: Stroke, now: float) -> None:
        on = self.is_on
        if now >= self._edge_at:
            on = not on
            self._edge_at = now + (stroke.pulse_seconds if on else stroke.gap_seconds)
        self._switch(on)

    def _switch(self, on: bool) -> None:
        try:
            self.switch(on)
        finally:
            self._count_air()

    def _count_air(self) -> float:
        now = self.bus.now()
        if self._on_since is not None and (stroke := self.stroke) is not None:
            stroke.done_seconds += (seconds := now - self._on_since)
            self.air.add(self.direction * 100 * seconds / stroke.full_seconds)
        self._on_since = now if self.is_on else None
        return now
