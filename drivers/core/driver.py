"""What all drivers share: setting a chip up, marking it down when it fails, and trying again."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, ClassVar, Literal, NamedTuple

from msgspec import Struct

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Priority, Timer
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings
from funfair.games.kit import Event, Translator

log = logging.getLogger(__name__)

Steps = Iterable[float]
"""A sequence with waits in it: a generator yields the seconds to wait, and the bus goes on."""

FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 1.0


Report = Callable[[Event], object]
"""Tells the cabinet of one of the kit's events. Any thread may call it."""


class Health(NamedTuple):
    state: Literal["starting", "ok", "down"]
    cause: str | None = None


STARTING = Health("starting")
OK = Health("ok")


class Driver:
    """A subclass is built as `Subclass(settings, board, report)`, and touches no hardware there.

    `set_up`, `check`, `sample` and `leave_safe` run on the driver's bus, as does all that is given
    to `run`, `later`, `every` and `perform`. If any of it raises, the device is down: its timers
    are dropped, and `set_up` is tried again until it passes. Public methods are for other threads,
    so they only note what is wanted and call `run`.
    """

    Settings: ClassVar[type[DeviceSettings]]
    Calibration: ClassVar[type[Struct] | None] = None

    serves_others = False  # other devices are wired to it, so the panel shows them in its place
    check_seconds = 2.0  # between health checks, while nothing listens
    check_seconds_in_use = 0.5
    sample_seconds: float | None = None  # between calls of `sample`, while something listens

    def __init__(self, bus: Gatekeeper, report: Report, *chips: "Driver | None") -> None:
        """`chips` are the expanders or the ADC that it is wired to; if one fails, so does this."""
        self.bus = bus
        self.report = report
        self.listening = False
        self.calibration: Any = self.default_calibration()
        self.chips = [chip for chip in chips if chip is not None]
        self._dependants: list[Driver] = []
        self._health = STARTING
        self._on_health: Callable[[], object] = lambda: None
        self.note: str | None = None
        self._unfit: dict[str, Health | None] = {}
        self._life = 0  # rises at each set-up and failure; jobs of an earlier life are dropped
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._routine: list[Timer] = []
        self._queued: dict[Job, Job] = {}  # any thread may add to it, in one atomic step
        self._on_closed: Job | None = None
        for chip in self.chips:
            chip._dependants.append(self)

    # What a subclass may override.

    def set_up(self) -> Steps:
        """Find the chip, configure it, and restore what it should be showing."""
        return ()

    def check(self) -> None:
        """Raise if the chip has gone, or has forgotten its set-up."""

    def sample(self) -> None:
        """Read the input and report it."""

    def listening_changed(self) -> None:
        """Runs on the bus after `set_up`, and whenever `listening` changes."""

    def leave_safe(self) -> Steps:
        """Leave the chip dark and safe. The daemon waits a second at most."""
        return ()

    def meet(self, neighbours: Neighbours) -> None:
        """Learn of the rest of the cabinet, once it is assembled and before `start`."""

    def halt(self) -> None:
        """Stop all that moves or sounds, now: the game was paused or stopped. Any thread."""

    def end_play(self) -> None:
        """A play has ended, in whatever way. Any thread."""

    def set_volume(self, volume: int) -> None:
        """From 0 to 30. Any thread."""

    def set_language(self, say: Translator) -> None:
        """What is shown from now on is in this language. Any thread."""

    def view(self) -> object:
        """What the device is showing or doing, as plain values or an image. Any thread."""
        return None

    def self_test(self, operator: Operator) -> None:
        """Walk a person through the wiring. Runs on a thread of its own, while `listening`."""
        operator.say("It answers.")

    def calibrate(self, operator: Operator) -> Struct:
        """Measure a new `Calibration`. Runs like `self_test`."""
        raise NotImplementedError

    def adopt(self, calibration: Any) -> None:
        """Use a calibration, stored or new. Raise `ValueError` to refuse it. Any thread."""
        self.calibration = calibration

    def default_calibration(self) -> Struct | None:
        """What it uses until it has been calibrated."""
        return self.Calibration() if self.Calibration else None

    # What a subclass may call.

    def run(self, job: Job, priority: Priority = Priority.NORMAL) -> None:
        """Queue a job. It is dropped if the device is not up when its turn comes."""
        self.bus.post(lambda: self._if_up(job), priority)

    def run_once(self, job: Job, priority: Priority = Priority.NORMAL) -> None:
        """Like `run`, unless that job is queued already: a display draws only its newest frame."""

        def run() -> None:
            del self._queued[job]
            self._if_up(job)

        if self._queued.setdefault(job, run) is run and not self.bus.post(run, priority):
            del self._queued[job]

    def later(self, seconds: float, job: Job, priority: Priority = Priority.NORMAL) -> Timer:
        life = self._life

        def fire() -> None:
            if life == self._life:
                self.guard(job)

        return self.bus.call_later(seconds, fire, priority)

    def every(self, seconds: float, job: Job, priority: Priority = Priority.NORMAL) -> Timer:
        life = self._life
        repeating = Timer(job, priority)

        def arm() -> None:
            self.bus.call_at(self.bus.next_beat(seconds), tick, priority)

        def tick() -> None:
            if life == self._life and not repeating.cancelled:
                self.guard(job)
                arm()

        arm()
        return repeating

    def perform(
        self, steps: Steps, then: Job | None = None, priority: Priority = Priority.NORMAL
    ) -> None:
        """From a job: go through `steps`, letting other jobs run during each wait."""
        remaining: Iterator[float] = iter(steps)

        def advance() -> None:
            if (seconds := next(remaining, None)) is not None:
                self.later(seconds, advance, priority)
            elif then is not None:
                then()

        advance()

    def guard(self, job: Job) -> None:
        """On the bus: do `job`, and mark the device down if it raises."""
        try:
            job()
        except DeviceError as error:
            self._fail(str(error))
        except Exception as error:
            log.exception("%s failed", type(self).__name__)
            self._fail(f"the driver failed: {error!r}")

    def set_unfit(self, cause: str | None, *, by: str = "driver") -> None:
        """Mark the device `down` although its chip answers. None ends that. Any thread.

        Its jobs go on, and it can still be calibrated, which may be the cure. The cabinet passes
        a different `by`, so that its causes and the driver's do not clear each other.
        """
        unfit = Health("down", cause) if cause else None
        if unfit != self._unfit.get(by):
            self._unfit[by] = unfit
            self._announce_health()

    def set_note(self, note: str | None) -> None:
        """Put a note in the status of a device that works. None takes it away. Any thread."""
        if note != self.note:
            self.note = note
            self._announce_health()

    def restart(self) -> None:
        """Set the chip up again, as after it has reset. Any thread."""
        self.post_without_fail(self._attempt, Priority.URGENT)

    # What the daemon calls.

    @property
    def health(self) -> Health:
        return self.health_on(self.chips)

    def health_of(self, parts: Collection[str]) -> Health:
        """The health of some of its parts, such as buttons. By default, that of the whole."""
        return self.health

    def health_on(self, chips: Iterable["Driver | None"]) -> Health:
        """What its health would be if it were wired to no other chips than these."""
        healths = [*(chip.health for chip in chips if chip), self._health, *self._unfit.values()]
        return next((health for health in healths if health and health is not OK), OK)

    @property
    def chip_health(self) -> Health:
        """Whether the chip answers and is set up, whatever `set_unfit` has said."""
        return next((chip.health for chip in self.chips if chip.health is not OK), self._health)

    def start(self, on_health: Callable[[], object]) -> None:
        self._on_health = on_health
        self.restart()

    def listen(self, listening: bool) -> None:
        if listening != self.listening:
            self.listening = listening
            self.run_once(self._plan_routine)

    def mark_hung(self) -> None:
        """The bus is stuck in a transfer, so it cannot say so itself."""
        cause = f"{self.bus.name} is stuck in a transfer; check its wiring and power"
        if self._health.cause != cause:
            self._set_health(Health("down", cause))
            self.post_without_fail(lambda: self._fail(cause), Priority.URGENT)

    def close(self, then: Job) -> None:
        """Shut the chip down for good, and call `then`."""

        def end() -> None:
            self._on_closed = lambda: None  # a port may yet fail, or the bus hang
            then()

        def begin() -> None:
            self._life += 1
            self._on_closed = end
            if self._health is OK:
                self._health = STARTING  # no more commands are taken
                self.guard(lambda: self.perform(self.leave_safe(), end, Priority.URGENT))
            else:
                end()

        # Not urgent, so that a game's last commands come first.
        self.post_without_fail(begin, Priority.NORMAL)

    def post_without_fail(self, job: Job, priority: Priority) -> None:
        """Queue a job even if the queue is full, as it is on a hung bus, by using a timer."""
        if not self.bus.post(job, priority):
            self.bus.call_later(0, job, priority)

    def _if_up(self, job: Job) -> None:
        if self._health is OK:
            self.guard(job)

    def _attempt(self) -> None:
        if self._on_closed is None:
            self._life += 1
            self.guard(lambda: self.perform(self._set_up(), self._come_up))

    def _set_up(self) -> Steps:
        return self.set_up()

    def _come_up(self) -> None:
        self._retry_seconds = FIRST_RETRY_SECONDS
        was_down = self._health.state == "down"
        self._set_health(OK)
        self._plan_routine()
        if was_down:
            for dependant in self._dependants:
                dependant.restart()

    def _plan_routine(self) -> None:
        for timer in self._routine:
            timer.cancel()
        self._routine = []
        if type(self).check is not Driver.check:
            seconds = self.check_seconds_in_use if self.listening else self.check_seconds
            self._routine.append(self.every(seconds, self.check))
        if self.listening and self.sample_seconds:
            self._routine.append(self.every(self.sample_seconds, self.sample))
        self.listening_changed()

    def _fail(self, cause: str) -> None:
        self._life += 1
        if self._on_closed is not None:
            self._on_closed()
            return
        self.bus.errors += 1
        self._set_health(Health("down", cause))
        self.later(self._retry_seconds, self._attempt)
        self._retry_seconds = min(2 * self._retry_seconds, LAST_RETRY_SECONDS)

    def _set_health(self, health: Health) -> None:
        if health != self._health:
            self._health = health
            self._announce_health()

    def _announce_health(self) -> None:
        for driver in (self, *self._dependants):
            driver._on_health()
