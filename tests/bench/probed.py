"""The real daemon, with stopwatches inside: `probed.py SCENARIO ARGUMENTS-OF-FUNFAIR...`.

It prints its samples, in seconds, on a line that starts with "samples".
"""

import json
import random
import sys
import threading
import time
from pathlib import Path

from funfair.daemon.cli import main
from funfair.daemon.config.games import catalogue
from funfair.daemon.service import Service
from funfair.drivers.tilt.adxl345 import Adxl345
from funfair.games.engine import Engine
from funfair.games.kit import LCD_SIZE, Canvas, Game, Needs, Press, Tilt
from funfair.games.kit.air import StrokeEnded
from funfair.games.maze.game import Maze

now = time.perf_counter
RUNNING, WAITING = range(2)


def scheduled_seconds(state):
    """Of all threads. The daemon's watch for endless loops makes `time.process_time` coarse."""
    threads = Path("/proc/self/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[state]) for thread in threads) / 1e9


def before(owner, name, probe):
    """Call `probe` with the last argument of each call of a method."""
    original = getattr(owner, name)

    def probed(*args):
        probe(args[-1])
        return original(*args)

    setattr(owner, name, probed)


def wire_of(cabinet, device, key):
    settings = cabinet.config.devices[device]
    pin = settings.pins[key] if device == "buttons" else getattr(settings, key)
    return cabinet.hardware.world.wire(pin)


def edges(cabinet):
    """From an edge on a Pi pin to the handler of a running maze, with any spike filter."""
    heard_at, pressed_at, red = [], [], wire_of(cabinet, "buttons", "red")
    before(Maze, "handle", lambda event: type(event) is Press and heard_at.append(now()))
    cabinet.game.command(Engine.start).result()
    for _ in range(60):
        for grounded in (False, True):
            time.sleep(random.uniform(0.025, 0.04))
            began = now()
            red.ground(grounded)
        pressed_at.append(began)
    time.sleep(0.1)
    return {"edge": [heard - at for at, heard in zip(pressed_at, heard_at, strict=True)]}


def tilt_ages(cabinet):
    """From the start of a sample's I2C read to each frame that uses it."""
    times, read_at, ages = {}, {}, []

    def heard(event):
        if isinstance(event, Tilt):
            times["newest"] = read_at.pop(id(event))

    before(Adxl345, "sample", lambda _: times.update(read=now()))
    before(cabinet.hardware, "_on_event", lambda event: read_at.update({id(event): times["read"]}))
    before(Maze, "handle", heard)
    before(
        Maze, "_play_frame", lambda _: "newest" in times and ages.append(now() - times["newest"])
    )
    for _ in range(10):  # the phase between frames and samples is set at each start
        times.pop("newest", None)
        cabinet.game.command(Engine.start).result()
        time.sleep(random.uniform(1, 1.02))
        cabinet.game.stop().result()
    return {"tilt_age": ages}


class Strokes(Game):
    """Pumps as the balloon game does, and may redraw the whole LCD meanwhile."""

    title = "Strokes"
    percent = 0.5
    redraws = False

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("pump", "lcd"))

    def start(self):
        self.pump = self.stage.output("pump")
        self.stage.every(0.05, self.pump.renew)
        self.pump.inflate(0, self.percent, 255)
        if self.redraws:
            self.stage.every(0.1, self.redraw)
            self.redraw()

    def handle(self, event):
        if isinstance(event, StrokeEnded):
            self.stage.after(0.02, lambda: self.pump.inflate(0, self.percent, 255))

    def redraw(self):
        self.stage.lcd.show(Canvas(LCD_SIZE, tuple(random.randbytes(3))).image)


def load_edges(cabinet, load="pump"):
    wire, edges = wire_of(cabinet, load, "pin"), []
    follow = wire.on_level
    wire.on_level = lambda level: (edges.append(now()), follow(level))
    return wire, edges


def on_times(cabinet):
    _, edges = load_edges(cabinet)
    cabinet.game.command(Engine.start).result()
    time.sleep(12)
    wanted = Strokes.percent / 100 * cabinet.config.devices["pump"].fill_seconds
    strokes = zip(edges[::2], edges[1::2], strict=False)
    return {"on_time_error": [abs(off - on - wanted) for on, off in strokes]}


def loaded(cabinet):
    """On-times, and then stops, while the LCD redraws. The caller brings the clients."""
    Strokes.redraws = True
    samples = {"loaded_on_time_error": on_times(cabinet)["on_time_error"], "stop": []}
    cabinet.game.stop().result()
    Strokes.percent = 50
    (pump, edges), stop = load_edges(cabinet), wire_of(cabinet, "buttons", "stop")
    at_rest = stop.grounded
    for _ in range(100):
        cabinet.game.command(Engine.start).result()
        patience = now() + 30
        while not pump.level and now() < patience:  # the last play's air is let out first
            time.sleep(0.01)
        time.sleep(random.uniform(0.03, 0.13))
        assert pump.level
        began = now()
        stop.ground(not at_rest)
        time.sleep(0.08)
        assert not pump.level
        samples["stop"].append(edges[-1] - began)
        stop.ground(at_rest)
        time.sleep(0.03)  # no play starts while stop is down
    return samples


class Pulses(Strokes):
    """Rings a bell, while it redraws the whole LCD."""

    seconds = 0.01

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("bell", "lcd"))

    def start(self):
        self.stage.every(0.037, lambda: self.stage.output("bell").pulse(self.seconds))
        self.stage.every(0.1, self.redraw)


def pulses(cabinet):
    """Each pulse's error, and the share of the time for which threads waited for a core."""
    _, edges = load_edges(cabinet, "bell")
    cabinet.game.command(Engine.start).result()
    waited = scheduled_seconds(WAITING)
    time.sleep(8)
    on_and_off = zip(edges[::2], edges[1::2], strict=False)
    return {
        "pulse_error": [abs(off - on - Pulses.seconds) for on, off in on_and_off],
        "waiting": (scheduled_seconds(WAITING) - waited) / 8,
    }


class Lights(Game):
    """Makes a new frame of 300 LEDs 60 times a second, too bright for the strip's supply."""

    title = "Lights"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("glow",))

    def start(self):
        self.colours = [tuple(self.stage.random.randbytes(3)) for _ in range(300)]
        self.stage.every(1 / 60, self.turn)

    def turn(self):
        self.colours.append(self.colours.pop(0))
        if "glow" in self.stage.wiring.devices:
            self.stage.output("glow").show(self.colours)


def lights(cabinet):
    if model := cabinet.hardware.models.get("glow"):  # its work is no part of the product's
        model.transfer = model.send = lambda *_: b""
    cabinet.game.command(Engine.start).result()
    time.sleep(1)
    began = scheduled_seconds(RUNNING)
    time.sleep(5)
    return {"share": (scheduled_seconds(RUNNING) - began) / 5}


def run_with(scenario):
    run = Service.run

    def measure(cabinet):
        samples = {}
        try:
            time.sleep(0.5)
            samples = scenario(cabinet)
        finally:
            print("samples", json.dumps(samples), file=sys.stderr, flush=True)

    Service.run = lambda service, _on_ready: run(
        service, threading.Thread(target=measure, args=[service.cabinet], daemon=True).start
    )
    for game in ("Strokes", "Pulses", "Lights"):
        catalogue.BUILT_IN[game.lower()] = f"__main__:{game}"
    main(sys.argv[2:])


if __name__ == "__main__":
    run_with(globals()[sys.argv[1]])
