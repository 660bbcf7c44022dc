"""A whole simulated cabinet on a fake clock: the real drivers and games, but no threads."""

import contextlib
import json
import math
from pathlib import Path

import msgspec
from msgspec.structs import astuple

from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.devices import driver_class, model_class
from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.config.loader import Source, load_config
from funfair.drivers.buses.stream import StreamGatekeeper
from funfair.drivers.core.board import Board
from funfair.drivers.sim.core.world import World
from funfair.games.engine import Engine
from funfair.games.engine.kinds import BUILT_IN, plug_ins

CONFIGS = Path(__file__).parents[2] / "config"


class FakeTime:
    """Steps gatekeepers by hand. A `hang` fault would block the test: that needs a live daemon."""

    def __init__(self):
        self._now = 1000.0
        self.wall_offset = 1_800_000_000.0 - self._now  # 2027-01-15 08:00 UTC
        self.gatekeepers = []

    def now(self):
        return self._now

    def wall(self):
        return self._now + self.wall_offset

    def launch(self, gatekeeper):
        self.gatekeepers.append(gatekeeper)

    def wait(self, seconds=0.0):
        end = self._now + seconds
        while True:
            while self._step_each():
                pass
            if (due := self._next_due()) > end:
                break
            self._now = max(self._now, due)
        self._now = end

    # The suite spends much of its time in these two, so they look inside the gatekeepers.

    def _step_each(self):
        """Step those that may have work, in order. Returns whether any had."""
        worked = False
        for each in self.gatekeepers:
            if (
                any(each._queues)
                or (each._timers and each._timers[0][0] <= self._now)
                or each._closing
                or isinstance(each, StreamGatekeeper)  # only a poll shows what its files hold
            ):
                worked |= each.step()
        return worked

    def _next_due(self):
        """Also forgets the gatekeepers that have closed."""
        soonest = math.inf
        for each in self.gatekeepers:
            if each._closing and each.closed.done():
                self.gatekeepers = [other for other in self.gatekeepers if other is not each]
            elif (timers := each._timers) and (timers[0][0] < soonest or timers[0][2].cancelled):
                soonest = min(soonest, each.next_due)
        return soonest

    def until(self, condition, seconds=10.0, step=0.01):
        """Let time pass until `condition()` is true, and return its value."""
        end = self._now + seconds
        while not (value := condition()):
            assert self._now < end, f"still not so after {seconds} s"
            self.wait(step)
        return value

    def close(self):
        for gatekeeper in self.gatekeepers:
            gatekeeper.close()
        self.wait()


class _Simulated:
    def wait(self, seconds=0.0):
        self.time.wait(seconds)

    def until(self, condition, seconds=10.0, step=0.01):
        return self.time.until(condition, seconds, step)

    def set(self, device, **value):
        self.models[device].set(value)
        self.wait()

    def get(self, device):
        return self.models[device].get()

    def fault(self, device, kind):
        self.models[device].set_fault(kind)
        self.wait()

    def press(self, button, seconds=0.05):
        """Press the simulated button itself."""
        self.set("buttons", **{button: True})
        self.wait(seconds)
        self.set("buttons", **{button: False})
        self.wait(0.05)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.time.close()


class Report(tuple):
    """An event that compares as its name and its fields, such as ("press", "red")."""

    def __new__(cls, event):
        report = super().__new__(cls, (event.__struct_config__.tag, *astuple(event)))
        report.event = event
        return report


class Parts(_Simulated):
    """Some drivers on their models, with no game: `Parts(buzzer={"pin": 15})`."""

    def __init__(self, **tables):
        self.time = FakeTime()
        self.world = World(self.time, {1: 2.0, 2: 3.0})
        self.board = Board(self.world, self.time)
        self.models, self.drivers = self.world.models, self.board.drivers
        self.reports = []
        tables = {name: dict(table) for name, table in tables.items()}
        types = {name: table.pop("type", name) for name, table in tables.items()}
        order = [*BUILT_IN, *types.values()]
        for name in sorted(tables, key=lambda name: order.index(types[name])):
            kind, chip = types[name], tables[name].get("chip")
            driver = driver_class(kind, chip)
            settings = read_table(tables[name], driver.Settings, name)
            self.models[name] = model_class(kind, chip)(settings, self.world)
            self.drivers[name] = driver(settings, self.board, self._hear)

    def _hear(self, event):
        self.reports.append(Report(event))

    def start(self):
        for driver in self.drivers.values():
            driver.start(lambda: None)
        self.until(lambda: all(d.health.state != "starting" for d in self.drivers.values()))
        self.wait()
        return self

    __enter__ = start


@contextlib.contextmanager
def installed(**games):
    """While it lasts, a `Rig` has these games too."""
    catalogue = installed_games().games
    catalogue.update(games)
    try:
        yield
    finally:
        for name in games:
            del catalogue[name]


@contextlib.contextmanager
def installed_devices(**kinds):
    """While it lasts, a config may have these types of device too."""
    plug_ins().kinds.update(kinds)
    try:
        yield
    finally:
        for name in kinds:
            del plug_ins().kinds[name]


class Rig(_Simulated):
    """`config` is a name in config/, or a path. It begins on the title screen."""

    def __init__(self, state_dir, config="funfair", *overrides, seed=0, time=None):
        path = config if isinstance(config, Path) else CONFIGS / f"{config}.toml"
        self.time = time or FakeTime()
        loaded = load_config(Source(path, overrides, simulate=True))
        self.cabinet = Cabinet(loaded, self.time, state_dir, seed)
        self.models, self.drivers = self.cabinet.hardware.models, self.cabinet.hardware.drivers
        self.until(self.cabinet.hardware.all_tried.is_set)
        self.result_of(self.cabinet.open())

    def result_of(self, future):
        self.wait()
        self.until(future.done)
        return future.result()

    def do(self, command, *args):
        """A command of the engine, as the socket gives it: "start", "select", "pause" and so on."""
        method = getattr(Engine, command)
        self.result_of(self.cabinet.game.command(lambda engine: method(engine, *args)))

    def screenshot(self, display="matrix"):
        return self.models[display].picture()

    @property
    def status(self):
        return json.loads(msgspec.json.encode(self.cabinet.status()))

    @property
    def phase(self):
        return self.cabinet.game.snapshot.phase

    @property
    def screen(self):
        return self.cabinet.game.snapshot.screen

    @property
    def details(self):
        return json.loads(self.cabinet.game.snapshot.details)

    @property
    def game(self):
        """The running instance, for a test that must see its secrets."""
        return self.cabinet.game._engine.run.game

    def play(self, bot, seconds=1200):
        """Let a bot play until the phase changes."""

        def is_over():
            if self.phase == "playing":
                bot.step(self.details, self)
            return self.phase != "playing"

        self.until(is_over, seconds, step=0.05)
