"""The one thread on which games run. It waits only for its queue and its next timer."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from funfair.daemon.cabinet.hardware import Tap
from funfair.daemon.cabinet.host import CabinetHost, LastResult, Stop
from funfair.daemon.cabinet.meter import Meter
from funfair.daemon.runaway import CALL_SECONDS, NeverReturnsError, Watch, note
from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Priority, Time, Timer
from funfair.games.core.events import StoredBests
from funfair.games.engine import Engine, Phase, ScreenName, WrongPhaseError
from funfair.games.engine.lobby.captions import BUSY
from funfair.games.kit import Event, Press, Reading, Release, Tilt

COMMIT_WAIT_SECONDS = 0.5
STUCK_SECONDS = 2.0
# A press that is reported this soon after a stop was made before it, and was being debounced.
LATE_PRESS_SECONDS = 0.05
# A sensor gives 100 readings a second. The snapshot leaves them to a frame that is due this soon.
NEXT_FRAME_SECONDS = 0.02
CANCELLED = "a stop has cancelled this request"


class Snapshot(NamedTuple):
    """What `Status` is answered from, so that it works even while a game is stuck."""

    game: str = ""
    phase: Phase = "idle"
    paused_because: str | None = None
    details: bytes = b"{}"
    last_result: LastResult | None = None
    screen: ScreenName = "blank"
    problems: tuple[str, ...] = ()
    caption: str = ""
    language: str = ""


class _Thread(Gatekeeper):
    capacity = 1024

    def _run(self, job: Job) -> None:
        try:
            super()._run(job)
        except NeverReturnsError:  # the call returned just as it was being broken off
            self._busy_since = None


class GameThread:
    """Only this thread touches the engine. Any thread may call the public methods.

    The service owns the engine, and alone calls `open` and `close`. A self-test only borrows the
    hardware, with `lend` and `take_back`. A `close` ends the loan, so a late return does nothing.
    """

    def __init__(self, host: CabinetHost, time: Time) -> None:
        self.host = host
        self.thread = _Thread("game", time)
        self.watch: Watch | None = None
        self.snapshot = Snapshot()
        self.meter = Meter(time.now())
        self.on_stop_button: Callable[[], object] = lambda: None
        self._engine: Engine | None = None
        self._make_engine: Callable[[str | None], Engine]
        self._closed_because = "starting"
        self._busy = BUSY
        self._alarm: Timer | None = None
        self._alarm_at = math.inf
        self._replies: list[Callable[[], object]] = []
        self._awaited: Future[bool] | None = None
        self._awaited_until = 0.0
        self.thread.post(lambda: setattr(self, "watch", Watch(CALL_SECONDS)))
        self.thread.start()

    def open(self, make_engine: Callable[[str | None], Engine]) -> Future[None]:
        """Show the title screen. `make_engine` takes the chosen game, or None for the config's."""

        def begin() -> None:
            self._make_engine = make_engine
            self._close("starting")
            self._engine = make_engine(None)

        return self._call(begin)

    def close(self, because: str) -> Future[None]:
        """End any play and blank the screens. Until `open`, commands are refused `because`."""
        return self._call(lambda: self._close(because), without_fail=True)

    def lend(self, device: str, tap: Tap) -> Future[None]:
        """Close the engine, and let one device run for a self-test.

        `tap` hears every event meanwhile. Pass the same `tap` to `take_back`.
        """

        def begin(engine: Engine) -> None:
            if engine.phase not in ("idle", "over"):
                raise WrongPhaseError("a game is in play; end it with `funfair stop`")
            self._close("being tested or calibrated")
            self.host.hardware.tap = tap
            self.host.listen([device])
            self.host.allow([device])

        return self.request(begin)

    def take_back(self, tap: Tap) -> Future[None]:
        def end() -> None:
            if self.host.hardware.tap is tap:
                self._close("starting")
                self._engine = self._make_engine(self.snapshot.game)

        return self._call(end, without_fail=True)

    def command(self, action: Callable[[Engine], object]) -> Future[None]:
        """The future is done once the snapshot shows the effect."""
        return self._call(lambda: action(self._running_engine()))

    def request(self, action: Callable[[Engine], object]) -> Future[None]:
        """A command that could set something going, so a stop that overtakes it cancels it."""
        last_stop = self.host.stop_asked

        def unless_cancelled(engine: Engine) -> None:
            if self.host.stop_asked is not last_stop:
                raise WrongPhaseError(CANCELLED)
            action(engine)

        return self.command(unless_cancelled)

    def stop(self, how: Callable[[Engine], object] = Engine.stop) -> Future[None]:
        """Halt the loads at once, then end the play. No full queue or time-out can drop it."""
        self.host.stop_asked = stop = Stop(self.thread.now())
        self.host.halt()

        def obey() -> None:
            if self.host.stop_asked is stop:
                self.host.stop_obeyed = stop
            self._with_engine(how)

        return self._call(obey, Priority.URGENT, without_fail=True)

    def stop_by_button(self, how: Callable[[Engine], object] = Engine.stop) -> None:
        self.stop(how)
        self.on_stop_button()

    def interrupt(self, because: str) -> Future[None]:
        """Pause the play, if there is one."""
        return self._call(lambda: self._with_engine(lambda engine: engine.interrupt(because)))

    def press(self, button: str, seconds: float) -> Future[None]:
        done: Future[None] = Future()

        def release() -> None:
            self._replies.append(lambda: done.set_result(None))
            self._handle(Release(button), None, None)

        def press(engine: Engine) -> None:
            engine.handle(Press(button))
            self.thread.call_later(seconds, release)

        def pass_on_refusal(pressed: Future[None]) -> None:
            if error := pressed.exception():
                done.set_exception(error)

        self.request(press).add_done_callback(pass_on_refusal)
        return done

    def post_event(self, event: Event) -> None:
        engine = self._engine
        generation = engine.runner.generation if engine else -1
        if isinstance(event, Press):
            self._post_press(event)
        elif event.by_player or event._trip:
            posted_at = self.thread.now()
            self.thread.post(lambda: self._handle(event, generation, posted_at), Priority.URGENT)
        else:
            self.thread.post(lambda: self._handle(event, generation, None))

    def devices_changed(self) -> None:
        self.thread.post(lambda: self._with_engine(Engine.devices_changed), Priority.URGENT)

    @property
    def problem(self) -> str | None:
        if self.watch and (line := self.watch.stuck_at):
            return f"{line}: the game {note.game} does not return from this call; restart Funfair"
        stuck = self.thread.busy_seconds > STUCK_SECONDS
        return "the game does not return from a call" if stuck else None

    def look_for_a_runaway(self) -> bool:
        """Call it on the main thread. Returns False if the game thread is stuck for good."""
        if self.watch is None:
            return True
        if self.thread.hung:
            return self.watch.look()
        self.watch.rest()
        return True

    def _post_press(self, press: Press) -> None:
        if press.button == "stop":
            return self.stop_by_button(lambda engine: engine.handle(press))
        posted_at = self.thread.now()

        def deliver() -> None:
            if posted_at < self.host.stop_asked.at + LATE_PRESS_SECONDS:
                self._with_engine(lambda engine: engine.note_held(press.button))
            else:
                self._handle(press, None, posted_at)

        self.thread.post(deliver, Priority.URGENT)

    def _close(self, because: str) -> None:
        engine, self._engine, self._closed_because = self._engine, None, because
        self.host.hardware.tap = None
        self.host.halt()
        if engine is not None:
            self._busy = next(iter(engine.setup.translators.values()))(BUSY)
            engine.shut_down()

    def _running_engine(self) -> Engine:
        if self._engine is None:
            raise WrongPhaseError(f"the cabinet is {self._closed_because}")
        return self._engine

    def _call(
        self, action: Job, priority: Priority = Priority.NORMAL, without_fail: bool = False
    ) -> Future[None]:
        done: Future[None] = Future()

        def run() -> None:
            try:
                action()
                self._replies.append(lambda: done.set_result(None))
            except Exception as error:
                done.set_exception(error)
            self._publish()

        def pass_on_refusal(ran: Future[None]) -> None:
            if error := ran.exception():
                done.set_exception(error)

        if not without_fail:
            self.thread.submit(run).add_done_callback(pass_on_refusal)
        elif not self.thread.post(run, priority):
            self.thread.call_later(0, run, priority)  # a timer needs no room in the queue
        return done

    def _handle(self, event: Event, generation: int | None, posted_at: float | None) -> None:
        if posted_at is not None:
            self.meter.input_delays.append(self.thread.now() - posted_at)
        if isinstance(event, StoredBests):
            self.host.adopt_bests(event.bests)
            self._with_engine(Engine.best_changed)
        elif self._engine is None:
            if isinstance(event, Reading):
                self.host.readings[type(event)] = event
            self._publish()
        else:
            is_routine = isinstance(event, (Tilt, Reading))
            self._with_engine(lambda engine: engine.handle(event, generation), is_routine)

    def _ring(self) -> None:
        self._alarm = None
        self._with_engine(Engine.advance)

    def _with_engine(self, action: Callable[[Engine], object], is_routine: bool = False) -> None:
        if (engine := self._engine) is None:
            return
        run, late_by = engine.run, self.thread.now() - self._alarm_at
        frames = run.outputs.frames if run else 0
        try:
            action(engine)
        finally:
            if run is not None and run.outputs.frames != frames:
                self.meter.count_frames(run.outputs.frames - frames, late_by)
            if not (is_routine and self._a_frame_will_publish(engine)):
                self._publish()

    def _a_frame_will_publish(self, engine: Engine) -> bool:
        is_as_it_was = engine.phase == self.snapshot.phase == "playing"
        is_soon = self._alarm_at < self.thread.now() + NEXT_FRAME_SECONDS
        return is_as_it_was and is_soon and self._alarm_at <= engine.next_due

    def _publish(self) -> None:
        if (engine := self._engine) is not None:
            details = engine.details()
            self._set_alarm(engine.next_due)
            on_show = engine.run.say.language if engine.run else engine.language
            self.host.hardware.set_language(engine.setup.translators[on_show])
        if self._awaiting_commit():
            return
        result = self.host.last_result
        if engine is not None:
            paused = engine.run.paused_because if engine.run else None
            self.snapshot = Snapshot(
                engine.game,
                engine.phase,
                paused,
                details,
                result,
                engine.screen,
                engine.problems,
                engine.caption(details),
                engine.language,
            )
        else:
            self.snapshot = Snapshot(self.snapshot.game, last_result=result, caption=self._busy)
        while self._replies:
            self._replies.pop(0)()

    def _awaiting_commit(self) -> bool:
        """A result is announced only once it is on the disk, unless the disk is very slow."""
        commit = self.host.commit
        if commit is None or commit.done():
            return False
        if commit is not self._awaited:
            self._awaited, self._awaited_until = commit, self.thread.now() + COMMIT_WAIT_SECONDS
            self.thread.call_at(self._awaited_until, self._publish)
            commit.add_done_callback(lambda _: self.thread.post(self._publish))
        return self.thread.now() < self._awaited_until

    def _set_alarm(self, when: float) -> None:
        if when != self._alarm_at or self._alarm is None:
            if self._alarm is not None:
                self._alarm.cancel()
            self._alarm_at = when
            self._alarm = None if when == math.inf else self.thread.call_at(when, self._ring)
