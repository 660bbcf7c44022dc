"""What pump and valve share: a load on one pin, switched in strokes that its gatekeeper times."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from funfair.drivers.air.balloon import AirCount
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Job, Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import OK, Driver, Report, Steps
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings, require_pi_pin
from funfair.games.kit import air

log = logging.getLogger(__name__)

HIGH_DURING_BOOT = (*range(9), 14, 15)  # 0 to 8 are pulled up; 14 and 15 are the serial port's
PROGRESS_SECONDS = 0.05
NEGLIGIBLE_SECONDS = 1e-6


class CoilSettings(DeviceSettings, frozen=True, kw_only=True):
    is_load = True

    pin: Pin
    """High switches it on. One of the Pi's own: 9 to 13, or 16 to 27."""

    def claims(self) -> Iterator[Claim]:
        require_pi_pin("pin", self.pin, "the expander would keep it on after a crash")
        if self.pin.number in HIGH_DURING_BOOT:
            raise SettingError(
                "pin",
                f"{self.pin} is high while the Pi boots, which would switch it on; "
                "use 9 to 13, or 16 to 27",
            )
        yield Claim(self.pin, "pin")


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


class Coil(Driver):
    """Reports `AirMoved` and `StrokeEnded`.

    Its jobs and timers go straight to the bus, because `run` and `later` drop theirs when a device
    is marked down, and one of them may be what switches the load off. The pulses are not lgpio's
    PWM, which can leave a pin high when it stops.
    """

    direction: ClassVar[int]
    """1 if it fills the balloon, and -1 if it empties it."""

    def __init__(self, settings: CoilSettings, board: Board, report: Report) -> None:
        self._gpio = board.gpio()
        super().__init__(self._gpio, report)
        self.pin = settings.pin
        self.air = AirCount()
        self.stroke: Stroke | None = None
        self.running_since = self.off_since = -math.inf
        self.on_seconds = 0.0
        """Like `running_since`, it counts from the last rest."""
        self._on = False
        self._counted_to = self._edge_at = self._progress_at = 0.0
        self._timer: Timer | None = None

    # What a subclass may override. All run on the bus.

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
        health = self.chip_health if stroke.number is None else self.health
        return None if health is OK else "fault"

    def ended(self, stroke: Stroke, cause: air._Cause) -> None:
        stroke.ended = True
        if stroke.number is not None:
            event = air.StrokeEnded(stroke.number, stroke.percent_done, cause)
            if event._trip:
                log.warning("%s", event._trip)
                self.halt()
            self.report(event)

    # Any thread.

    def begin(self, stroke: Stroke) -> None:
        self.urgently(lambda: self._begin(stroke))

    def stop(self) -> None:
        self.urgently(lambda: self.end("stopped"))

    def halt(self) -> None:
        self.stop()

    def urgently(self, job: Job) -> None:
        self.post_without_fail(lambda: self.guard(job), Priority.URGENT)

    # On the bus.

    def set_up(self) -> Steps:
        self.switch_off()
        return ()

    def leave_safe(self) -> Steps:
        self.switch_off()
        return ()

    def switch_off(self) -> None:
        self.end("stopped")
        self._switch(False)

    def check(self) -> None:
        if self.stroke is None:
            self._switch(False)

    @property
    def rested(self) -> bool:
        return not self._on and self.bus.now() - self.off_since >= air.REST_SECONDS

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
        now = self._count_time_on()
        if self.rested:
            self.running_since, self.on_seconds = now, 0.0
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
            if not (self._on or stroke.done_seconds):
                self.first_pulse()
            self._pulse(stroke, now)
        if now >= self._progress_at:
            self._progress_at = now + PROGRESS_SECONDS
            if stroke.number is not None:
                self.report(air.AirMoved(stroke.number, stroke.percent_done, stroke.waiting))
        due = min(due, self._edge_at, self._progress_at)
        if self._on:  # by the measured time, so the last pulse makes up for any late edge
            due = min(due, self._counted_to + stroke.seconds - stroke.done_seconds)
        self._timer = self.bus.call_at(
            due, lambda: self.guard(lambda: self._step(stroke)), Priority.URGENT
        )

    def _pulse(self, stroke: Stroke, now: float) -> None:
        on = self._on
        if now >= self._edge_at:
            on = not on
            self._edge_at = now + (stroke.pulse_seconds if on else stroke.gap_seconds)
        self._switch(on)  # even if unchanged, so that a pin that has failed is found at once

    def _switch(self, on: bool) -> None:
        try:
            self._gpio.claim_load(self.pin.number)
            self._gpio.write({self.pin.number: on})
        finally:
            now = self._count_time_on()
            if self._on:
                self.off_since = now
            self._on = on

    def _count_time_on(self) -> float:
        now = self.bus.now()
        if self._on and (stroke := self.stroke) is not None:
            seconds = now - self._counted_to
            stroke.done_seconds += seconds
            self.on_seconds += seconds
            self.air.add(self.direction * 100 * seconds / stroke.full_seconds)
        self._counted_to = now
        return now
