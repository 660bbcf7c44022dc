"""A running cabinet: hardware, games and storage, joined. It knows nothing of processes."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from datetime import UTC, date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from funfair.daemon import VERSION, runaway
from funfair.daemon.cabinet.game_thread import GameThread
from funfair.daemon.cabinet.hardware import Hardware
from funfair.daemon.cabinet.host import CabinetHost
from funfair.daemon.cabinet.hours import OpeningHours
from funfair.daemon.cabinet.lobby import Lobby, VenueScore
from funfair.daemon.cabinet.reported import reported_problems
from funfair.daemon.config.loader import Config
from funfair.daemon.storage.calibration import Calibrations
from funfair.daemon.storage.disk import Disk
from funfair.daemon.storage.overrides import Overrides
from funfair.daemon.storage.recording import Recorder
from funfair.daemon.storage.scores.plays import timestamp
from funfair.daemon.storage.scores.store import Scores
from funfair.drivers.buses.gatekeeper import Time, Timer
from funfair.games.engine import Engine

if TYPE_CHECKING:
    from funfair.daemon.storage.till import Till

log = logging.getLogger(__name__)

LOOK_AT_THE_CLOCK_SECONDS = 5.0
VENUE_PROBLEM_SECONDS = 30.0  # a bridge that has died cannot take its problems back


def _lowest_wins(config: Config, before: dict[str, bool]) -> dict[str, bool]:
    """For each game. One that no longer loads keeps its old value, and so its board's order."""
    now = {name: game.lowest_score_wins for name, game in config.catalogue.games.items()}
    return dict.fromkeys(config.setup.games, False) | before | now


class Cabinet:
    """Building it starts the hardware. `open` then shows the first title screen."""

    def __init__(
        self,
        config: Config,
        time: Time,
        state_dir: Path,
        seed: int | None = None,
        on_listen: Callable[[Collection[str]], object] = lambda _devices: None,
    ) -> None:
        self.time = time
        self.disk = Disk(time)
        self.disk.start()
        self._lowest_wins = lowest_wins = _lowest_wins(config, {})
        self.scores = Scores(state_dir, self.disk, time.wall, lowest_wins, self._scores_were_read)
        self.calibrations = Calibrations(state_dir)
        self._recorder = Recorder(state_dir / "recordings", self.disk)
        self._host = CabinetHost(self.scores, self._recorder, seed, on_listen)
        self._overrides = Overrides(state_dir, self.disk)
        self.lobby = Lobby(self._host, self.scores, self._overrides)
        self._opening = OpeningHours(self._overrides, time.wall)
        self._state_dir = state_dir
        self._till: Till | None = None  # it stays, if a reload takes the credits away
        self._next_look: Timer | None = None
        self._born = time.now()
        self._venue_problems: tuple[Sequence[str], float] = (), self._born
        self.game = GameThread(self._host, time)
        self.loaded = self.scores.sync()
        self.configure(config)
        self.wire_up()

    @property
    def hardware(self) -> Hardware:
        return self._host.hardware

    @property
    def language(self) -> str:
        """While no engine runs, as during a reload, it is the config's first language."""
        spoken, languages = self.game.snapshot.language, self.config.setup.translators
        return spoken if spoken in languages else next(iter(languages))

    def configure(self, config: Config) -> None:
        self.config = config
        self._lowest_wins.update(_lowest_wins(config, self._lowest_wins))
        self._overrides.read_again()
        self.lobby.configure(config.top.volume)
        self.lobby.games_set_aside = list(config.catalogue.set_aside)
        self.game.thread.post(lambda: setattr(self._opening, "hours", config.top.hours))
        self._recorder.megabytes = config.top.recordings_megabytes
        credits = config.top.credits
        self.lobby.till = self._open_the_till(credits.per_play) if credits else None

    def wire_up(self) -> None:
        """Start the config's devices. Any earlier ones must have been closed."""
        game = self.game
        self._host.readings.clear()
        hardware = Hardware(
            self.config,
            self.time,
            self.calibrations,
            game.post_event,
            game.devices_changed,
            game.thread,
        )
        self._host.adopt(hardware, self.lobby.brightness_percent)
        self.lobby.restore_volume()
        hardware.held.on_long_hold = game.stop_by_button
        self._fit_the_coin_slot()
        hardware.start()

    def open(self) -> Future[None]:
        self._fit_the_coin_slot()
        self.lobby.restore_volume()
        self.scores.sync()  # the owner may have mended the file
        setup = self.config.setup
        self.hardware.held.staff_hold, _ = setup.staff_hold

        def make_engine(game: str | None) -> Engine:
            self._look_at_the_clock()
            chosen = setup._replace(first_game=game or setup.first_game)
            is_open, on_run = self._opening.is_open, runaway.note.name_game
            engine = Engine(chosen, self._host, self.time.now, self.lobby, is_open, on_run)
            self._tell_of_the_hours(engine)
            return engine

        return self.game.open(make_engine)

    def overrule_hours(self, is_open: bool, until: date | None = None) -> Future[None]:
        def overrule(engine: Engine) -> None:
            self._opening.overrule(is_open, until)
            self._look_at_the_clock()
            self._tell_of_the_hours(engine)

        return self.game.command(overrule)

    def add_credits(self, count: int) -> Future[None]:
        """The future is done once the disk has been tried."""
        assert self.lobby.till is not None
        self.lobby.till.add(count)
        self.game.command(Engine.credits_changed)
        return self.disk.submit(lambda: None)

    def set_venue_scores(self, scores: Sequence[VenueScore]) -> None:
        self.lobby.venue_scores = scores

    def set_venue_problems(self, problems: Sequence[str]) -> None:
        self._venue_problems = problems, self.time.now() + VENUE_PROBLEM_SECONDS

    def state(self) -> dict[str, object]:
        """The part of the status whose changes a watcher is told of."""
        snapshot = self.game.snapshot
        opens_at, till = self._opening.opens_at, self.lobby.till
        venue_problems, lapse_at = self._venue_problems
        problems = (
            *self.config.warnings,
            *self.calibrations.problems.copy().values(),
            *self.scores.problems,
            self._recorder.problem,
            self._overrides.problem,
            self._till and self._till.problem,
            (slot := self.hardware.coin_slot) and slot.problem,
            self._opening.problem,
            *(venue_problems if self.time.now() < lapse_at else ()),
            *reported_problems(),
            *self.hardware.held.problems,
            *snapshot.problems,
            self.game.problem,
        )
        return {
            "name": self.config.top.name,
            "game": snapshot.game,
            "screen": snapshot.screen,
            "language": self.language,
            "languages": list(self.config.setup.translators),
            "caption": snapshot.caption,
            "open": self._opening.is_open,
            "opens_at": opens_at and timestamp(datetime.fromtimestamp(opens_at, UTC)),
            "credits": till and till.credits,
            "coins": till and till.coins,
            "plays_today": self.scores.plays_today(),
            "scores_changed": self.scores.changes,
            "phase": snapshot.phase,
            "paused_because": snapshot.paused_because,
            "details": msgspec.Raw(snapshot.details),
            "last_result": snapshot.last_result and snapshot.last_result.describe(),
            "devices": self.hardware.healths,
            "volume": self.lobby.volume,
            "problems": [problem for problem in problems if problem],
        }

    def status(self, state: dict[str, object] | None = None) -> dict[str, object]:
        buses = [
            {"name": bus.name, "bytes": bus.bytes_moved, "errors": bus.errors}
            for bus in self.hardware.buses
        ]
        return {
            "version": VERSION,
            "uptime_seconds": round(self.time.now() - self._born, 3),
            **(state or self.state()),
            "performance": {**self.game.meter.figures(), "buses": buses},
        }

    def _open_the_till(self, per_play: int) -> "Till":
        from funfair.daemon.storage.till import Till

        self._till = till = self._till or Till(self._state_dir, self.disk)
        till.read_again()
        till.per_play = per_play
        till.settle(refund=True)  # for a play during which the last daemon died
        return till

    def _fit_the_coin_slot(self) -> None:
        credits, till, hardware = self.config.top.credits, self.lobby.till, self.hardware
        if credits is None or till is None:
            hardware.coin_slot = None
        elif hardware.coin_slot is None or hardware.coin_slot.button != credits.button:
            from funfair.daemon.cabinet.coin_slot import CoinSlot

            def take_coin() -> None:
                till.take_coin()
                self.game.command(Engine.credits_changed)

            hardware.coin_slot = CoinSlot(credits.button, take_coin, self.time.now)

    def _scores_were_read(self) -> None:
        self.game.command(lambda _engine: self._host.bests_copy.update())
        self.game.command(Engine.best_changed)

    def _tell_of_the_hours(self, engine: Engine) -> None:
        engine.set_open(self._opening.is_open, self._opening.reopening)

    def _look_at_the_clock(self) -> None:
        """On the game thread. The clock can be set at any time, so no one timer would do."""
        if self._next_look is not None:
            self._next_look.cancel()
        was_open, reopening = self._opening.is_open, self._opening.reopening
        self._opening.look()
        if self._opening.is_open != was_open:
            log.info("the cabinet is %s", "open" if self._opening.is_open else "closed")
        if (self._opening.is_open, self._opening.reopening) != (was_open, reopening):
            self.game.command(self._tell_of_the_hours)
        if self._opening.needs_the_clock:
            wait = LOOK_AT_THE_CLOCK_SECONDS - self.time.wall() % LOOK_AT_THE_CLOCK_SECONDS
            self._next_look = self.game.thread.call_later(wait + 0.001, self._look_at_the_clock)
