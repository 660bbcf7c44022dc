"""Assembles a cabinet's drivers, on real buses or on simulated ones."""

import logging
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from funfair.daemon.cabinet.held_buttons import HeldButtons
from funfair.daemon.config.devices import driver_class, model_class
from funfair.daemon.config.loader import Config
from funfair.daemon.storage.calibration import Calibrations
from funfair.drivers.buses.gatekeeper import Gatekeeper, Time
from funfair.drivers.core.board import Backend, Board, Linux
from funfair.drivers.core.driver import OK, STARTING, Driver, Health, Report
from funfair.drivers.core.load import Load
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.core.unbuilt import Unbuilt
from funfair.games.core.events import BUTTONS
from funfair.games.kit import ENGLISH, Event, Translator

if TYPE_CHECKING:
    from funfair.daemon.cabinet.coin_slot import CoinSlot
    from funfair.drivers.sim.core.model import Model
    from funfair.drivers.sim.core.world import World

log = logging.getLogger(__name__)

SLOWEST_FIRST_JOB_SECONDS = 5.0  # it loads a library, which is slow on a Pi that is booting

Tap = Callable[[str, Event], object]


def _call(driver: Driver, method: str, *args: object) -> object:
    """Another package's driver may raise anywhere, and the drivers after it must still be told."""
    try:
        return getattr(driver, method)(*args)
    except Exception as error:
        driver.set_unfit(f"the driver failed in {method}: {error!r}", by=method)
        return None


class Hardware:
    def __init__(
        self,
        config: Config,
        time: Time,
        calibrations: Calibrations,
        on_event: Callable[[Event], object],
        on_health: Callable[[], object],
        game_thread: Gatekeeper,
    ) -> None:
        self.settings = config.devices
        self.drivers: dict[str, Driver] = {}
        self.models: dict[str, Model] = {}
        self.world: World | None = None
        self.tap: Tap | None = None
        """Hears every report as well, for a self-test or a calibration. The game thread sets it."""
        self.coin_slot: CoinSlot | None = None
        self.all_tried = threading.Event()
        self.tracks = config.catalogue.tracks
        self._say = ENGLISH
        self._time = time
        self._game_thread = game_thread
        self._on_event = on_event
        self._on_health = on_health
        self._boards: list[Board] = []
        self._logged: dict[str, Health] = {}
        self._lock = threading.RLock()  # so that an old health never overwrites a newer one
        for simulated in (False, True):
            self._assemble(config, simulated)
        self.drivers = {name: self.drivers[name] for name in self.settings}
        self._calibrations = calibrations
        self._loads = {name: each for name, each in self.drivers.items() if isinstance(each, Load)}
        buttons = config.setup.wiring.pushed
        self.held = HeldButtons(buttons, self.drivers["buttons"].bus, self.halt, self._judge_loads)
        self.restore_calibrations()
        neighbours = Neighbours(self.drivers, self.models, self.tracks)
        for driver in self._every_driver():
            _call(driver, "meet", neighbours)
        self._describe_healths()

    def restore_calibrations(self) -> None:
        for name, driver in self.drivers.items():
            self._calibrations.restore(name, driver, self.settings[name].simulate)
        self._judge_loads()

    def start(self) -> None:
        for driver in self._every_driver():
            driver.start(self._health_changed)

    @property
    def buses(self) -> list[Gatekeeper]:
        return [bus for board in self._boards for bus in board.buses.values()]

    def trouble(self, device: str, parts: Collection[str] | None = None) -> str | None:
        if (driver := self.drivers.get(device)) is None:
            return None
        health = driver.health if parts is None else driver.health_of(parts)
        return None if health is OK else health.cause or "it is still starting"

    def listen(self, devices: Collection[str]) -> None:
        """Sample these inputs, and check their health often; leave the others alone."""
        wanted = {"buttons", *devices} if devices else set()
        for board in self._boards:
            drivers = [driver for name, driver in board.drivers.items() if name in wanted]
            drivers += [chip for driver in drivers for chip in driver.chips]
            for driver in board.drivers.values():
                driver.listen(driver in drivers)

    def allow(self, devices: Collection[str]) -> None:
        """Let these devices' loads run, until the next `halt`."""
        for name, load in self._loads.items():
            if name in devices:
                load.allow(self._can_be_stopped, self._game_thread)

    def switch_off(self) -> list[Future[None]]:
        """Unlike `halt`, this ends a vent too. A future for each load says when it is off."""
        self.halt()
        return [load.bus.submit(load.switch_off) for load in self._loads.values()]

    def halt(self) -> None:
        for driver in (self._loads | self.drivers).values():  # the loads first
            _call(driver, "halt")

    def end_play(self) -> None:
        for driver in self.drivers.values():
            _call(driver, "end_play")
        for load in self._loads.values():
            load.halt()

    def set_volume(self, volume: int) -> None:
        for driver in self.drivers.values():
            _call(driver, "set_volume", volume)

    def set_language(self, say: Translator) -> None:
        if say is not self._say:
            self._say = say
            for driver in self.drivers.values():
                _call(driver, "set_language", say)

    def view(self, device: str) -> object:
        return _call(self.drivers[device], "view")

    def mark_hung_buses(self) -> None:
        for driver in self._every_driver():
            patience = SLOWEST_FIRST_JOB_SECONDS if driver.health is STARTING else 0.0
            if driver.bus.hung and driver.bus.busy_seconds > patience:
                driver.mark_hung()

    def close_drivers(self) -> list[Future[None]]:
        """Shut every chip down. A future for each says when it is done."""
        self._on_event = lambda _event: None
        self._on_health = lambda: None
        if self.world is not None:
            self.world.end_faults()
        closed: list[Future[None]] = []
        for driver in reversed(self._every_driver()):
            closed.append(Future())
            driver.close(partial(closed[-1].set_result, None))
        return closed

    def close_buses(self) -> list[Future[None]]:
        """End the gatekeepers' threads."""
        threads = self.buses + ([self.world.thread] if self.world else [])
        for thread in threads:
            thread.close()
        return [thread.closed for thread in threads]

    def _assemble(self, config: Config, simulated: bool) -> None:
        own = {name for name, settings in self.settings.items() if settings.simulate == simulated}
        if not own:
            return
        # A board whose device stands on the other board's chip gets its own copy of that chip.
        chips = {claim.chip for name, claim in config.claims if name in own}
        board = Board(self._make_world() if simulated else Linux(), self._time)
        self._boards.append(board)
        for name, settings in self.settings.items():
            if name not in own | chips:
                continue
            kind, chip = config.setup.wiring.type_of(name), getattr(settings, "chip", None)
            report = self._reporter(name)
            try:
                if simulated and self.world is not None:
                    self.world.models[name] = model_class(kind, chip)(settings, self.world)
                board.drivers[name] = driver_class(kind, chip)(settings, board, report)
            except Exception as error:
                log.exception("%s could not be built", name)
                board.drivers[name] = Unbuilt(error, board, report)
        self.drivers |= {name: board.drivers[name] for name in own}
        if simulated and self.world is not None:
            self.models = {name: each for name, each in self.world.models.items() if name in own}

    def _make_world(self) -> Backend:
        from funfair.drivers.sim.core.world import World

        seconds = {number: track.seconds for number, track in self.tracks.items()}
        self.world = World(self._time, seconds)
        return self.world

    def _reporter(self, device: str) -> Report:
        def report(event: Event) -> None:
            self.held.hear(event)
            slot = self.coin_slot
            is_a_coin = slot and slot.takes(event, self.drivers["buttons"].health is STARTING)
            if (tap := self.tap) is not None:
                tap(device, event)
            if not is_a_coin:
                self._on_event(event)

        return report

    def _can_be_stopped(self) -> bool:
        return not self.held.stopping and not self.trouble("buttons", BUTTONS)

    def _judge_loads(self) -> None:
        """A load is down while it could not be stopped, or could move more than is counted."""
        with self._lock:
            for name, load in self._loads.items():
                load.set_unfit(self._calibrations.problems.get(name) or self.held.jam, by="cabinet")

    def _every_driver(self) -> list[Driver]:
        return [driver for board in self._boards for driver in board.drivers.values()]

    def _describe_healths(self) -> None:
        """For `Status` and the engine, which ask far more often than a health changes."""
        with self._lock:
            self.healths = [
                {
                    "name": name,
                    "state": (health := driver.health).state,
                    "simulated": name in self.models,
                    "detail": health.cause or driver.note,
                }
                for name, driver in self.drivers.items()
            ]
            self.well = {each["name"] for each in self.healths if each["state"] == "ok"}

    def _health_changed(self) -> None:
        self._describe_healths()
        for name, driver in self.drivers.items():
            with self._lock:
                health, before = driver.health, self._logged.get(name, STARTING)
                self._logged[name] = health
            fields = {"FUNFAIR_DEVICE": name}
            if health != before and health.state == "down":
                log.warning("%s: %s", name, health.cause, extra=fields)
            elif health is OK and before.state == "down":
                log.info("%s is back", name, extra=fields)
        self._on_health()
        if all(driver.health is not STARTING for driver in self.drivers.values()):
            self.all_tried.set()
