"""The daemon's life as a process: start, reload, signals and a tidy end."""

import atexit
import contextlib
import gc
import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

from funfair.daemon import VERSION, runaway, safe_off
from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.daemon.cabinet.workshop import Workshop
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Config, Source, load_config
from funfair.daemon.control.listener import Listener
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.server import Server
from funfair.daemon.control.sim_methods import SimMethods
from funfair.daemon.control.storage_methods import StorageMethods
from funfair.daemon.control.venue_methods import VenueMethods
from funfair.daemon.control.workshop_methods import WorkshopMethods
from funfair.daemon.logs import Log
from funfair.daemon.storage import replacement
from funfair.daemon.storage.files import mark_in_use
from funfair.daemon.storage.stuck_games import StuckGames
from funfair.daemon.supervisor import Supervisor, systemd_notifier
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.gpio_chip import persistent_outputs_problem
from funfair.drivers.buses.stream import StreamGatekeeper

log = logging.getLogger(__name__)

FIRST_TRY_SECONDS = 8.0
TITLE_TRIES = 4
RUNAWAY_SECONDS = 4.0  # by then an endless loop has been broken off, or has been noted
STEP_SECONDS = 1.5  # for each step of shutting down; a stuck thread is left behind
# A thread that wakes waits this long for a busy one to hand over the GIL. Python's own is 5 ms.
SWITCH_INTERVAL_SECONDS = 0.0005
# Linux may end a sleep this late. Its own 50 µs would fall on every press, at the spike filter.
TIMER_SLACK_NANOSECONDS = 1000

# Each of these would end or suspend the process with the pump's pin as it was.
SUSPENDING = (signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU)
ENDING = (
    signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM,
    signal.SIGXCPU,
)  # fmt: skip


class BrokenError(RuntimeError):
    """A start or a reload failed half-way."""


def _take_up(state_dir: Path) -> None:
    """Before the config is read, since a restore that was cut off may have moved it."""
    mark_in_use(state_dir)
    try:
        replacement.finish(state_dir)
    except replacement.UnfinishedError as error:
        raise ConfigError(str(error)) from error


class Service:
    def __init__(
        self, source: Source, socket_path: Path, state_dir: Path, seed: int | None
    ) -> None:
        """Raises `ConfigError` or `SocketError`, before any hardware is touched."""
        self._log = Log()
        self._notify = systemd_notifier()
        self._source = source
        self._game_watch = None
        if source.games:
            from funfair.daemon.game_watch import GameWatch

            self._game_watch = GameWatch(source.games, self._saved)
        self._broken: BrokenError | None = None
        self._socket_path = socket_path
        self._stuck_games = StuckGames(state_dir)
        if culprit := runaway.note.open(Path(f"{socket_path}.stuck")):
            self._stuck_games.blame(culprit)
        atexit.register(runaway.note.close)
        try:
            _take_up(state_dir)
            config = self._load_config()
        except ConfigError as error:
            self._notify(f"STATUS={error.args[0]}")
            raise
        self._storage = StorageMethods(source.path, state_dir)
        self._listener = Listener(socket_path)
        sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
        with contextlib.suppress(OSError):  # not on Linux; threads that start later inherit it
            Path("/proc/self/timerslack_ns").write_text(str(TIMER_SLACK_NANOSECONDS))
        self._main = StreamGatekeeper("main", RealTime())
        self._catch_signals()
        watchdog_usec = int(os.environ.get("WATCHDOG_USEC", 0))
        self._supervisor = Supervisor(self._main, self._notify, watchdog_usec)
        safe_off.leave_note(socket_path, config.devices)
        self.cabinet = Cabinet(config, RealTime(), state_dir, seed, self._supervisor.devices_in_use)
        self._supervisor.cabinet = self.cabinet
        runaway.note.while_loading = self._supervisor.feed_watchdog
        self._workshop = Workshop(self.cabinet)
        self.cabinet.lobby.bring_back = lambda: self._main.submit(self._bring_back)

    def run(self, on_ready: Callable[[], object] = lambda: None) -> None:
        """Returns after a signal that ends it. Raises `BrokenError` if it cannot go on."""
        cabinet = self.cabinet
        interfaces = [
            ControlMethods(cabinet, self._workshop, self._log.recent, self._reload_soon),
            SimMethods(cabinet),
            self._storage,
            VenueMethods(cabinet.set_venue_scores, cabinet.set_venue_problems),
            WorkshopMethods(self._workshop),
        ]
        server = Server(self._listener.socket, interfaces, RealTime())
        cabinet.game.on_stop_button = server.cancel_calls_soon
        watching = contextlib.ExitStack()
        try:
            if self._game_watch is not None:
                self._game_watch.start()
                watching.callback(self._game_watch.close)
            self._wait_for([cabinet.loaded], FIRST_TRY_SECONDS)
            self._open()
            gc.freeze()  # what is here now stays for good, so collections need not pause over it
            gc.enable()
            server.start()
            log.info("Funfair %s is ready on %s", VERSION, self._socket_path)
            self._notify("READY=1")
            on_ready()
            self._main.post(self._supervisor.tick)
            self._main.serve()
            if self._broken:
                raise self._broken
        finally:
            self._notify("STOPPING=1")
            self._end_play("shutting down", STEP_SECONDS)
            watching.close()
            server.close()
            self._close_hardware()
            cabinet.scores.close()
            cabinet.disk.close()
            self._wait_for([cabinet.disk.closed], 5)
            self._listener.close()
            self._log.drain()

    def _load_config(self) -> Config:
        source = self._source._replace(set_aside=self._stuck_games.review())
        config = load_config(source, stand_ins=True)
        config.warnings.extend(filter(None, [self._stuck_games.problem]))
        return config

    def _bring_back(self) -> None:
        if self._stuck_games.review():
            self._stuck_games.forgive()
            self._reload()

    def _reload_soon(self) -> Future[None]:
        return self._main.submit(self._reload)

    def _saved(self, names: list[str]) -> Future[None]:
        def reload() -> None:
            try:
                self._reload(names)
            except ConfigError as error:  # no caller is there to be told
                warnings = [f"the game was not reloaded: {each}" for each in error.args]
                self.cabinet.config = self.cabinet.config._replace(warnings=warnings)

        return self._main.submit(reload)

    def _reload(self, saved: Sequence[str] = ()) -> None:
        """A game that was `saved` comes up, since its author wants to try it."""
        try:
            config = self._load_config()
        except ConfigError as error:
            log.error("not reloaded, and the running config stays: %s", error)
            raise
        if first := next((name for name in saved if name in config.setup.games), None):
            config = config._replace(setup=config.setup._replace(first_game=first))
        self._notify(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            if not self._end_play("reloading its config", RUNAWAY_SECONDS):
                raise BrokenError("the game does not answer")
            self._adopt(config)
            self._open()
        except Exception as error:
            # Half of the old cabinet is gone, so only a new process is sure to work.
            log.exception("the reload failed half-way")
            self._broken = BrokenError(f"the reload failed half-way, so Funfair ends: {error}")
            self._main.close()
            raise self._broken from error
        log.info("reloaded %s", ", ".join(map(str, self._source.games or [self._source.path])))
        self._notify("READY=1")

    def _adopt(self, config: Config) -> None:
        knows_tracks = config.catalogue.tracks.items() <= self.cabinet.hardware.tracks.items()
        rewired = config.devices != self.cabinet.config.devices or not knows_tracks
        self.cabinet.configure(config)
        if rewired:
            self._close_hardware()
            safe_off.leave_note(self._socket_path, config.devices)
            self.cabinet.wire_up()
        else:
            self.cabinet.hardware.restore_calibrations()

    def _open(self) -> None:
        for warning in self.cabinet.config.warnings:
            log.warning("%s", warning)
        real_load = any(
            each.is_load and not each.simulate for each in self.cabinet.config.devices.values()
        )
        if real_load and (problem := persistent_outputs_problem()):
            log.warning("%s", problem)
        self._wait_until(self.cabinet.hardware.all_tried.wait, FIRST_TRY_SECONDS)
        opened, game = self.cabinet.open(), self.cabinet.game
        # A loop is timed by the processor that it gets, so a busy machine is given longer.
        for _ in range(TITLE_TRIES):
            if self._wait_for([opened], FIRST_TRY_SECONDS) or not game.look_for_a_runaway():
                break
        if not opened.done():
            raise BrokenError("the first title screen did not return")
        if error := opened.exception():
            raise BrokenError(f"the games could not be started: {error!r}") from error

    def _end_play(self, because: str, seconds: float) -> bool:
        self.cabinet.hardware.halt()  # at once, even if the game thread is stuck
        closed = self.cabinet.game.close(because)
        self._wait_for(self._workshop.abort(because), STEP_SECONDS)
        return self._wait_for([closed], seconds)

    def _close_hardware(self) -> None:
        self._wait_for(self.cabinet.hardware.close_drivers(), STEP_SECONDS)
        self._wait_for(self.cabinet.hardware.close_buses(), STEP_SECONDS)

    def _wait_for(self, futures: Iterable[Future[Any]], seconds: float) -> bool:
        return self._wait_until(lambda timeout: not wait(futures, timeout).not_done, seconds)

    def _wait_until(self, wait_a_while: Callable[[float], bool], seconds: float) -> bool:
        """Returns whether it came in time. The watch goes on meanwhile."""
        deadline = time.monotonic() + seconds
        while not (came := wait_a_while(0.1)) and time.monotonic() < deadline:
            self._supervisor.tick()
        return came

    def _catch_signals(self) -> None:
        """Signals arrive as bytes on a socket, and so as ordinary jobs of the main thread."""
        self._signals, self._signal_writer = socket.socketpair()
        self._signal_writer.setblocking(False)
        signal.set_wakeup_fd(self._signal_writer.fileno())
        for number in (*ENDING, *SUSPENDING, signal.SIGHUP):
            signal.signal(number, lambda _number, _frame: None)
        self._main.watch(self._signals, self._signalled)

    def _signalled(self) -> None:
        numbers = set(self._signals.recv(64))
        if numbers.intersection(ENDING):
            self._main.unwatch(self._signals)
            self._main.close()
            return
        if numbers.intersection(SUSPENDING):
            self._suspend()
        if signal.SIGHUP in numbers:
            self._reload_soon()

    def _suspend(self) -> None:
        """A suspended process ends no lease, so the loads go off first."""
        cabinet = self.cabinet
        cabinet.hardware.halt()
        procedure = self._workshop.abort("Funfair was suspended")
        self._wait_for([*procedure, cabinet.game.interrupt("suspended")], STEP_SECONDS)
        if self._wait_for(cabinet.hardware.switch_off(), STEP_SECONDS):
            signal.raise_signal(signal.SIGSTOP)
        else:
            log.error("not suspended: the pump could not be switched off")
