"""One instance of a game, from its first call to its last: the unit that a recording replays."""

import logging
import math
from collections.abc import Callable, Mapping
from random import Random
from typing import Any, Literal, NamedTuple, Protocol, TypeVar, cast

import msgspec

from funfair.games.core import checks as check
from funfair.games.core.events import Event, Reading
from funfair.games.core.ports import Sound
from funfair.games.engine.directions import Directions
from funfair.games.engine.offer import needs_of
from funfair.games.engine.output_set import OutputSet
from funfair.games.engine.time_limit import TimeLimit
from funfair.games.engine.timers import RunTimer, TimerQueue
from funfair.games.kit import ENGLISH, Game, GameSettings, Translator, Wiring

log = logging.getLogger("funfair.games")

SHORTEST_PERIOD_SECONDS = 0.001

T = TypeVar("T")
R = TypeVar("R", bound=Reading)
Role = Literal["start", "show_title", "show_demo", "show_help"]
"""The method of `Game` with which a run begins. Only `start` begins a play."""


# What the cabinet does to a play. They are events so that a recording holds them too.
class Paused(Event, frozen=True):
    because: str


class Resumed(Event, frozen=True):
    pass


class Stopped(Event, frozen=True):
    outcome: str


class Result(NamedTuple):
    outcome: str
    score: int | None = None


class InitialState(NamedTuple):
    """All that a run depends on, apart from its events."""

    name: str
    game: type[Game[Any]]
    settings: GameSettings
    wiring: Wiring
    seed: int
    best: int | None = None
    readings: tuple[Reading, ...] = ()
    rules_version: int | None = None
    """Left out, the game's own."""
    say: Translator = ENGLISH
    max_play_seconds: float | None = None


def _checked(score: int | None) -> int | None:
    if score is not None and not (isinstance(score, int) and abs(score) < 2**53):
        raise ValueError(f"a score is a whole number of up to 15 digits, not {score!r}")
    return None if score is None else int(score)


class RunHost(Protocol):
    @property
    def drivers(self) -> Mapping[str, Any]: ...

    def halt(self) -> None:
        """Stop the pump and all sound."""

    def clear_best(self, game: str) -> None: ...


class Run:
    """The `Stage` of one game. Times called `at` are seconds since the start, pauses included.

    A timer sees the time at which it was due, not the time at which the thread got to it. So what
    a game does depends on its events and their times alone.
    """

    def __init__(self, initial: InitialState, host: RunHost, digests: bool = False) -> None:
        self.wiring = initial.wiring
        self.random = Random(initial.seed)
        self.best = initial.best
        self.say = Translator._using(initial.say.language, self._look_up)
        self.said: dict[tuple[str, int | None], str] = {}
        """The translations that the game has used, oldest first, which a recording keeps."""
        self.rules_version = (
            initial.game.rules_version if initial.rules_version is None else initial.rules_version
        )
        self.outputs = OutputSet(initial.name, host.drivers, initial.wiring, digests)
        self.device = self.output = output = self.outputs.device
        self.matrix, self.lcd = output("matrix"), output("lcd")
        self.digits, self.leds = output("digits"), output("leds")
        self.buzzer, self.mp3 = output("buzzer"), output("mp3")

        self.game: Game[Any] = Game(self, initial.settings)  # until `begin` builds the real one
        self.paused_because: str | None = None
        self.result: Result | None = None
        self.error: Exception | None = None
        self.player_seen_at = -math.inf
        self.may_clear_best = True
        self.limit: TimeLimit | None = None
        self.ran_out_of_time = False
        self.was_held_up = False
        """The player could not play at the last moment of the play, or cannot now."""
        self.broken_off: dict[Role, Exception] = {}
        """The game's screens that looped or called `exit`. They are not tried again."""

        self.initial = initial
        self._host = host
        self._role: Role = "start"
        self._readings = {type(reading): reading for reading in initial.readings}
        self._directions: Directions | None = None
        self._finished_at = math.inf
        self._details = b"{}"
        self._paused_at = 0.0
        self._paused_seconds = 0.0
        self._pause_wanted: str | None = None
        self._frozen_by_pause = TimerQueue()
        self._running_on = TimerQueue()

    # The stage.

    @property
    def now(self) -> float:
        return (self._paused_at if self.paused else self.at) - self._paused_seconds

    @property
    def seconds_left(self) -> float | None:
        return self.limit.seconds_left if self.limit else None

    @property
    def paused(self) -> bool:
        return self.paused_because is not None

    @property
    def finished(self) -> bool:
        return self.result is not None

    def latest(self, kind: type[R]) -> R | None:
        return cast(R | None, self._readings.get(kind))

    def after(
        self, seconds: float, action: Callable[[], object], *, runs_on: bool = False
    ) -> RunTimer:
        check.number(seconds, "a timer's wait")
        return self._schedule(max(seconds, 1e-6), RunTimer(action, None, self.at), runs_on)

    def every(
        self, seconds: float, action: Callable[[], object], *, runs_on: bool = False
    ) -> RunTimer:
        check.number(seconds, "a timer's period")
        if seconds < SHORTEST_PERIOD_SECONDS:
            raise ValueError(f"a timer repeats every {SHORTEST_PERIOD_SECONDS} s at the fastest")
        return self._schedule(seconds, RunTimer(action, seconds, self.at), runs_on)

    def log(self, text: str) -> None:
        name = self.initial.name
        log.info("%s: %s", name, str(text), extra={"FUNFAIR_GAME": name})

    def notice_player(self) -> None:
        self.player_seen_at = self.at

    def pause(self, because: str) -> None:
        check.text(because := str(because), "the reason for a pause")
        self._pause_wanted = because

    def finish(self, outcome: str, score: int | None = None) -> None:
        check.text(outcome := str(outcome), "an outcome")
        score = _checked(score)
        if self.is_live:
            self.result = Result(outcome, score)
            self._finished_at = self.at
            self.outputs.playing = False

    def clear_best(self) -> None:
        self.best = None
        if self.may_clear_best:
            self._host.clear_best(self.initial.name)

    # What the engine, or a replay, calls. None of it raises: a game's exception ends the run.

    def begin(self, role: Role = "start") -> None:
        def build_and_begin() -> None:
            _, game, settings, wiring, *_ = self.initial
            needs = needs_of(game, settings, wiring)
            self.outputs.lamps.update(needs.lamps, needs.buttons, needs.uses_buttons)
            self.outputs.declared = {*needs.devices, *needs.uses}
            self.outputs.tracks, self.outputs.track_numbers = game.tracks, game._track_numbers
            self._directions = Directions() if needs.directions else None
            self.game = game(self, settings)
            getattr(self.game, role)()

        self._role = role
        if self.is_live and (seconds := self.initial.max_play_seconds):
            self.limit = TimeLimit(self, seconds, self._time_up)
        self.outputs.playing = self.is_live
        if role in self.broken_off:
            self.error = self.broken_off[role]
            self._end("error")
        self._call(build_and_begin)
        self.outputs.refresh_all()

    @property
    def at(self) -> float:
        return self.outputs.at

    @property
    def open(self) -> bool:
        """False once it has been stopped, run out of time or raised. Then it is called no more."""
        return self.outputs.open

    @property
    def next_due(self) -> float:
        if not self.outputs.open:
            return math.inf
        if self.paused_because is not None:
            return self._running_on.next_due
        return min(self._running_on.next_due, self._frozen_by_pause.next_due + self._paused_seconds)

    @property
    def ending_goes_on_in(self) -> float:
        """Seconds until its ending's next step: an `after` that was set with `finish`, or since."""
        frozen = self._frozen_by_pause.next_once_due(self._finished_at) + self._paused_seconds
        return min(self._running_on.next_once_due(self._finished_at), frozen) - self.at

    def advance(self, at: float) -> None:
        """Fire the timers that are due by `at`."""
        while (due := self.next_due) <= at:
            timers = self._running_on if self._running_on.next_due == due else self._frozen_by_pause
            self.outputs.at = due
            self._call(timers.ring)
        self.outputs.at = at

    def apply(self, event: Event) -> None:
        """Deliver an event, at the time of the last `advance`."""
        if isinstance(event, Reading):
            self._readings[type(event)] = event
        if isinstance(event, Paused):
            self._pause(event.because)
        elif isinstance(event, Resumed):
            self._resume()
        elif isinstance(event, Stopped):
            self._end(event.outcome)
        elif not (self.paused and event.by_player):
            handler = "handle" if self._role == "start" else "handle_on_title"
            self._call(lambda: getattr(self.game, handler)(event))
            if self._directions and (direction := self._directions.of(event)):
                self.notice_player()
                self.apply(direction)

    def details(self) -> bytes:
        """The game's details as JSON. Once they have failed, it is not asked again."""
        if self._details:
            self._details = self._ask(lambda: msgspec.json.encode(dict(self.game.details())), b"")
        return self._details or b"{}"

    @property
    def start_pauses(self) -> bool:
        return self._ask(lambda: bool(self.game.start_pauses), True)

    @property
    def is_live(self) -> bool:
        """It is a play, and has no result yet."""
        return self._role == "start" and self.result is None

    def _look_up(self, message: str, count: int | None) -> str | None:
        if text := self.initial.say._lookup(message, count):
            self.said[message, count] = text
        return text

    def _schedule(self, seconds: float, timer: RunTimer, runs_on: bool) -> RunTimer:
        if runs_on:
            return self._running_on.add(self.at + seconds, timer)
        return self._frozen_by_pause.add(self.now + seconds, timer)

    def _pause(self, because: str) -> None:
        if self.is_live and not self.paused:
            self._host.halt()
            self.outputs.playing = False
            self.paused_because = because
            self._paused_at = self.at
            self._call(lambda: self.game.pause())

    def _resume(self) -> None:
        if self.paused:
            self._paused_seconds += self.at - self._paused_at
            self.paused_because = None
            self.outputs.playing = self.is_live
            self._call(lambda: self.game.resume())

    def _call(self, action: Callable[[], object]) -> None:
        if self.open:
            self._ask(action, None)
            if self.is_live:
                self.was_held_up = self.game._is_held_up is True
            if self.limit:
                self.limit.hold(self.was_held_up or not self.is_live)
            because, self._pause_wanted = self._pause_wanted, None
            if because is not None:
                self._pause(because)

    def _ask(self, question: Callable[[], T], otherwise: T) -> T:
        """The only way into a game's code."""
        try:
            return question()
        except BaseException as error:  # a game may call sys.exit, or raise anything at all
            if self.open:
                self._crash(error)
            return otherwise

    def _crash(self, error: BaseException) -> None:
        if not isinstance(error, Exception):
            what = "called exit()" if isinstance(error, SystemExit) else f"raised {type(error)}"
            cause, error = error, RuntimeError(f"it {what}")
            error.__cause__ = cause
            if self._role != "start":
                self.broken_off[self._role] = error
        self.error = self.error or error
        self._end("error")
        log.error("%s raised, and was ended", self.initial.name, exc_info=error)

    def _time_up(self) -> None:
        self._host.halt()
        score = _checked(self.game.score_so_far())
        if self.is_live:
            self.ran_out_of_time = True
            self._end("time_up", score)

    def _end(self, outcome: str, score: int | None = None) -> None:
        self._host.halt()
        self.outputs.playing = False
        if self.is_live:
            self.result = Result(outcome, score)
            self.outputs.held_back = Sound
            self._call(lambda: self.game.stop())
        self.outputs.open = False
