"""Measures Funfair beside its peers. docs/performance.md has the methods."""

import argparse
import contextlib
import os
import platform
import socket
import sqlite3
import threading
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

import tv as tv_bench
from big_venue import report_venue
from bus_load import bus_load
from processes import echo, funfair, mpf, scratch_folder

from funfair.daemon.client.blocking import Client
from funfair.daemon.storage.scores.file import ScoreFile
from funfair.drivers.core.debounce import FILTER_SECONDS

import usage
from bots import BOTS

STATUS = b'{"method":"org.funfair.control.Status"}\0'
RED_ON_A_PIN = "devices.buttons.red=25"
NO_FILTER = "devices.buttons.filter_ms=0"
LCD = ("devices.lcd.dc_pin=24",)
LONG_MAZE = "games.maze.time_scale=10"
# The probe pumps with no rests, and each of its plays ends with a vent.
NO_LIMITS = (
    "devices.pump.max_on_seconds=120",
    "devices.pump.max_fill_percent=300",
    "devices.valve.empty_seconds=0.1",
)


def show(what, value, unit, most=None, beside=""):
    target = "" if most is None else f"at most {most:<5g} {'met' if value <= most else 'MISSED'}"
    print(f"{what:<52}{value:>8.3g} {unit:<10}{target:<21}{beside}", flush=True)


def spread(runs, unit=""):
    return f"{median(runs):.4g} {unit} ({min(runs):.4g} to {max(runs):.4g})"


def show_runs(what, runs, unit, most=None, beside=""):
    show(what, median(runs), unit, most, f"{len(runs)} runs: {spread(runs, unit)}{beside}")


def compare(what, ours, theirs, unit, peer, most=None):
    beside = f"{len(ours)} runs: {spread(ours, unit)} against {spread(theirs, unit)}"
    show(what, median(ours) / median(theirs), f"x {peer}", most, beside)


def p99(samples):
    return quantiles(samples, n=100, method="inclusive")[98]


def probe(folder, name, config, *overrides):
    with funfair(folder, config, *overrides, probe=name) as daemon:
        return daemon.samples()


def start_times(rounds, *starters):
    """In milliseconds, for each. They take turns, after one round that warms the caches."""
    times = [[] for _ in starters]
    for _ in range(1 + rounds):
        for begin, own in zip(starters, times, strict=True):
            with begin() as started:
                own.append(1000 * started.start_seconds)
    return [own[1:] for own in times]


def start(folder, options):
    ours, mpfs, releases = start_times(
        3 * options.rounds,
        lambda: funfair(folder, "maze"),
        lambda: mpf(folder, options.peers / "mpf"),
        lambda: funfair(folder, "maze", release=options.peers / "release-febc736"),
    )
    compare("Start to ready", ours, mpfs, "ms", "MPF", 0.7)
    compare("Start to ready", ours, releases, "ms", "febc736", 1)


def beside_mpf(folder, options):
    def edge(*overrides):
        return 1e6 * median(probe(folder, "edges", "maze", RED_ON_A_PIN, *overrides)["edge"])

    memory, bare, filtered, mpf_memory, mpf_edge = ([] for _ in range(5))
    for _ in range(options.rounds):
        with funfair(folder, "maze") as daemon, Client(daemon.socket) as client:
            client.call("control.Start")
            time.sleep(3)
            memory.append(usage.resident_mib(daemon.pid))
        bare.append(edge(NO_FILTER))
        with mpf(folder, options.peers / "mpf") as peer:
            mpf_edge.append(1e6 * median(peer.samples()["edge"]))
            mpf_memory.append(usage.resident_mib(peer.pid))
        filtered.append(edge())
    compare("Resident memory while playing", memory, mpf_memory, "MiB", "MPF", 0.85)
    compare("Edge to handler, with filter_ms = 0", bare, mpf_edge, "µs", "MPF", 0.9)
    after = [each - 1e6 * FILTER_SECONDS for each in filtered]
    compare("End of the default spike filter to handler", after, mpf_edge, "µs", "MPF", 0.9)
    added = [(slow - quick) / 1000 for slow, quick in zip(filtered, bare, strict=True)]
    show_runs(f"What the default filter_ms = {1000 * FILTER_SECONDS:g} adds", added, "ms")


def nine_expanders():
    """64 more buttons on five expanders with one interrupt line, and 64 lamps on four more."""
    for chip in range(9):
        place = {"bus": 3 + chip // 8, "address": 0x20 + chip % 8}
        table = {"type": "expander", **place} | ({"interrupt_pin": 25} if chip < 5 else {})
        yield from (f"devices.chip{chip}.{key}={value}" for key, value in table.items())
    for at in range(64):
        chip, pin = divmod(at, 14)
        yield f"devices.buttons.extra.n{at}=chip{chip}.{pin + pin // 7}"
        yield f"devices.leds.extra.n{at}=chip{5 + at // 16}.{at % 16}"


def idle(folder, options):
    def bytes_moved():
        buses = client.call("control.Status")["performance"]["buses"]
        return {bus["name"]: bus["bytes"] for bus in buses}

    with (
        scratch_folder() as another,
        funfair(another, "maze", "blank_seconds=1", *nine_expanders()) as booth,
        funfair(folder, "funfair", "blank_seconds=1") as daemon,
        Client(daemon.socket) as client,
    ):
        time.sleep(12)  # until the title's tune has ended
        moved = bytes_moved()
        time.sleep(0.1)
        before = {each: usage.wake_ups(each.pid) for each in (daemon, booth)}
        time.sleep(20)
        rates = {each: (usage.wake_ups(each.pid) - count) / 20 for each, count in before.items()}
        traffic = [f"{bus} {(n - moved[bus]) / 20:.0f}" for bus, n in bytes_moved().items()]
    beside = f"bytes/s: {', '.join(traffic)}"
    show("Wake-ups with the screen blanked", rates[daemon], "/s", 6, beside)
    show("Wake-ups with nine expanders, blanked", rates[booth], "/s", 10)


def maze_run(folder, release=None, seconds=4):
    """The share of a core and of late frames, in percent, and the frame rate."""
    with (
        funfair(folder, "funfair", LONG_MAZE, release=release) as daemon,
        Client(daemon.socket) as client,
    ):
        client.call("control.Start")
        client.call("sim.Set", device="accelerometer", value={"x": -0.2, "y": 0.2, "z": 0.95})
        time.sleep(1)
        first, cpu = client.call("control.Status")["performance"], usage.cpu_seconds(daemon.pid)
        time.sleep(seconds)
        share = (usage.cpu_seconds(daemon.pid) - cpu) / seconds
        last = client.call("control.Status")["performance"]
    frames, late = (last[key] - first[key] for key in ("frames", "late_frames"))
    return 100 * share, 100 * late / frames, frames / seconds


def maze(folder, options):
    ours, theirs = [], []
    for _ in range(options.rounds):
        ours.append(maze_run(folder))
        theirs.append(maze_run(folder, options.peers / "release-38f4a8e")[0])
    shares, late, rates = zip(*ours, strict=True)
    show_runs("Maze: share of a core", shares, "%", 10, f", at {median(rates):.1f} fps")
    compare("Maze: share of a core", shares, theirs, "%", "38f4a8e", 1.1)
    show("Maze: frames over 4 ms late", mean(late), "%", 1)
    ages = probe(folder, "tilt_ages", "funfair")["tilt_age"]
    show("Age of a frame's newest tilt sample, p99", 1000 * p99(ages), "ms", 13)


def attract(folder, options):
    def share_of_a_core():
        cpu = usage.cpu_seconds(daemon.pid)
        time.sleep(2)
        return 100 * (usage.cpu_seconds(daemon.pid) - cpu) / 2

    def showing():
        return client.call("control.Status")["details"].get("showing")

    with (
        funfair(folder, "funfair", "attract.after_seconds=1") as daemon,
        Client(daemon.socket) as client,
    ):
        time.sleep(1.5)
        shares, games = [], {first := showing()}
        while len(games) == 1 or showing() != first:
            shares.append(share_of_a_core())
            games.add(showing())
    beside = f"{max(shares):.1f} % in the busiest 2 s"
    show("Attract mode: share of a core, over one round", mean(shares), "%", 10, beside)


def connect(path):
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(path))
    return client


def round_trip(client):
    began = time.perf_counter()
    client.sendall(STATUS)
    while not client.recv(65536).endswith(b"\0"):
        pass
    return time.perf_counter() - began


@contextlib.contextmanager
def fifty_clients(path):
    """Each polls ten times a second, spread evenly."""
    clients, done = [connect(path) for _ in range(50)], threading.Event()

    def poll():
        began, calls = time.perf_counter(), 0
        while not done.wait(began + calls / 500 - time.perf_counter()):
            round_trip(clients[calls % 50])
            calls += 1

    thread = threading.Thread(target=poll)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def pump(folder, options):
    settings = ("funfair", "game=strokes", *NO_LIMITS)
    samples = probe(folder, "on_times", *settings)
    with funfair(folder, *settings, probe="loaded") as daemon, fifty_clients(daemon.socket):
        samples |= daemon.samples()
    for key, what, most in (
        ("on_time_error", "Error in the pump's on-time, p99", 2),
        ("loaded_on_time_error", "The same under load", 5),
        ("stop", "Stop button to pump low under load, p99", 10),
    ):
        beside = f"median {1000 * median(samples[key]):.2f} ms of {len(samples[key])}"
        show(what, 1000 * p99(samples[key]), "ms", most, beside)


def coil(folder, options):
    bell = ("type=coil", "pin=21", "max_duty_percent=50")
    settings = ("tv", "game=pulses", *LCD, *(f"devices.bell.{each}" for each in bell))
    runs, waiting = [], []
    for _ in range(options.rounds):
        with funfair(folder, *settings, probe="pulses") as daemon, fifty_clients(daemon.socket):
            samples = daemon.samples()
        runs.append([1000 * error for error in samples["pulse_error"]])
        waiting.append(100 * samples["waiting"])
    every = [error for run in runs for error in run]
    beside = f"; all {len(every)}: p99 {p99(every):.2f}, median {median(every):.2f}"
    show_runs("Error in a coil's pulse under load, p99", [*map(p99, runs)], "ms", 2, beside)
    show_runs("Meanwhile, its threads waited for a core", waiting, "%")


def strip(folder, options):
    def share(*keys):
        glow = (f"devices.glow.{each}" for each in keys)
        return 100 * probe(folder, "lights", "tv", "game=lights", *glow)["share"]

    without = share()
    for chip, *more in (["ws2812"], ["sk6812", "white=true"], ["wled", "host=127.0.0.1"]):
        added = share("type=strip", "count=300", f"chip={chip}", *more) - without
        show(f"300 LEDs at 60 fps, {chip}: share of a core", added, "%", 5, f"over {without:.1f} %")


def state_with(plays, folder):
    """A play each minute until now. Simon's scores are mostly ties, and the maze's are not."""
    state = folder / str(plays)
    ScoreFile(state / "scores.sqlite3").write(lambda: None)  # makes the tables
    with contextlib.closing(sqlite3.connect(state / "scores.sqlite3")) as file, file:
        row = (
            "?1, iif(?1 % 2, 'simon', 'maze'), 'won', iif(?1 % 2, ?1 % 7, ?1 * 7919 % 100000),"
            f" strftime('%Y-%m-%dT%H:%M:%SZ', 'now', (?1 - {plays}) || ' minutes'), 60, 1, NULL"
        )
        file.executemany(f"INSERT INTO plays VALUES ({row})", zip(range(1, plays + 1)))
    return state


def stored_plays(folder, options):
    many, none = state_with(1_000_000, folder), state_with(0, folder)
    full, empty = start_times(
        options.rounds, lambda: funfair(many, "funfair"), lambda: funfair(none, "funfair")
    )
    compare("Start with a million stored plays", full, empty, "ms", "empty", 1.2)


def status(folder, options):
    def daemon_with(plays):
        return funfair(state_with(plays, folder), "funfair")

    trips = defaultdict(list)
    with daemon_with(10_000) as few, daemon_with(100_000) as many, echo(folder) as bare:
        for plays, daemon in [(10_000, few), (100_000, many), (None, bare)] * 10:
            with connect(daemon.socket) as client:
                for _ in range(200):
                    time.sleep(0.002)
                    trips[plays].append(round_trip(client))
    beside = f"a bare echo takes {1e6 * median(trips.pop(None)):.0f} µs"
    for plays, samples in trips.items():
        what = f"Status round trip with {plays:,} stored plays"
        show(what, 1e6 * median(samples), "µs", 300, beside)


def buses(folder, options):
    for game in BOTS:
        for bus, (rate, share) in bus_load(game, folder).items():
            show(f"{game}: busiest second on {bus}", 100 * share, "%", 50, f"{rate:.0f} bytes/s")


def tv(folder, options):
    for row in tv_bench.measure(folder):
        show(*row)


def venue(folder, options):
    report_venue(folder, show)


PARTS = {
    part.__name__: part
    for part in (
        start,
        beside_mpf,
        idle,
        maze,
        attract,
        pump,
        coil,
        strip,
        stored_plays,
        status,
        buses,
        tv,
        venue,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"some of {', '.join(PARTS)}")
    parser.add_argument("--peers", type=lambda name: Path(name).absolute(), required=True)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in options.parts:
        began = time.monotonic()
        with scratch_folder() as folder:
            PARTS[name](folder, options)
        print(f"({name} took {time.monotonic() - began:.0f} s)", flush=True)
