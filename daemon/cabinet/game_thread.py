"""The one thread on which games run. It waits only for its queue and its next timer."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from funfair.daemon.cabinet.host import CabinetHost, LastResult
from funfair.daemon.cabinet.meter import Meter
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Time, Timer
from funfair.games.core.events import StoredBests
from funfair.games.engine import Engine, Phase, ScreenName, WrongPhaseError
from funfair.games.kit import Event, Press, Reading, Release

COMMIT_WAIT_SECONDS = 0.5


class Snapshot(NamedTuple):
    """What `Status` is answered from, so that it works even while a game is stuck."""

    game: str = ""
    phase: Phase = "idle"
    paused_because: str | None = None
    details: bytes = b"{}"
    last_result: LastResult | None = None
    screen: ScreenName = "blank"
    problems: tuple[str, ...] = ()


class GameThread:
    """Any thread may call the public methods."""

    def __init__(self, host: CabinetHost, time: Time) -> None:
        self.host = host
        self.thread = Gatekeeper("game", time)
        self.thread.capacity = 1024
        self.snapshot = Snapshot()
        self.meter = Meter(time.now())
        self._engine: Engine | None = None
        self._closed_because = "starting"
        self._alarm: Timer | None = None
        self._alarm_at = math.inf
        self._replies: list[Callable[[], object]] = []
        self._awaited: Future[bool] | None = None
        self._awaited_until = 0.0
        self.thread.start()

    def open(self, make_engine: Callable[[], Engine]) -> Future[None]:
        """Show the title screen, and take buttons and commands."""

        def begin() -> None:
            self._engine = make_engine()

        return self._call(begin)

    def close(self, because: str, only_if_idle: bool = False) -> Future[None]:
        """End any play and blank the screens. Until `open`, commands are refused `because`."""

        def end() -> None:
            if only_if_idle and self._running_engine().phase not in ("idle", "over"):
                raise WrongPhaseError("a game is in play; end it with `funfair stop`")
            engine, self._engine = self._engine, None
            self._closed_because = because
            if engine is not None:
                engine.shut_down()

        return self._call(end)

    def command(self, action: Callable[[Engine], object]) -> Future[None]:
        """The future is done once the snapshot shows the effect."""
        return self._call(lambda: action(self._running_engine()))

    def stop(self) -> Future[None]:
        """Unlike other commands, it is never refused."""
        return self._call(lambda: self._with_engine(Engine.stop))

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

        self.command(press).add_done_callback(pass_on_refusal)
        return done

    def post_event(self, event: Event) -> None:
        engine = self._engine
        generation = engine.runner.generation if engine else -1
        if event.by_player or event._trip:
            posted_at = self.thread.now()
            self.thread.post(lambda: self._handle(event, generation, posted_at), Priority.URGENT)
        else:
            self.thread.post(lambda: self._handle(event, generation, None))

    def devices_changed(self) -> None:
        self.thread.post(lambda: self._with_engine(Engine.devices_changed), Priority.URGENT)

    def _running_engine(self) -> Engine:
        if self._engine is None:
            raise WrongPhaseError(f"the cabinet is {self._closed_because}")
        return self._engine

    def _call(self, action: Callable[[], object]) -> Future[None]:
        done: Future[None] = Future()

        def run() -> None:
            try:
                action()
                self._replies.append(lambda: done.set_result(None))
            finally:
                self._publish()

        def pass_on_failure(ran: Future[None]) -> None:
            if error := ran.exception():
                done.set_exception(error)

        self.thread.submit(run).add_done_callback(pass_on_failure)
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
            self._with_engine(lambda engine: engine.handle(event, generation))

    def _ring(self) -> None:
        self._alarm = None
        self._with_engine(Engine.advance)

    def _with_engine(self, action: Callable[[Engine], object]) -> None:
        if (engine := self._engine) is None:
            return
        run, late_by = engine.run, self.thread.now() - self._alarm_at
        frames = run.outputs.frames if run else 0
        try:
            action(engine)
        finally:
            if run is not None and run.outputs.frames != frames:
                self.meter.count_frames(run.outputs.frames - frames, late_by)
            self._publish()

    def _publish(self) -> None:
        if (engine := self._engine) is not None:
            details = engine.details()
            self._set_alarm(engine.next_due)
        if self._awaiting_commit():
            return
        result = self.host.last_result
        if engine is not None:
            paused = engine.run.paused_because if engine.run else None
            self.snapshot = Snapshot(
                engine.game, engine.phase, paused, details, result, engine.screen, engine.problems
            )
        else:
            self.snapshot = Snapshot(self.snapshot.game, last_result=result)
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
