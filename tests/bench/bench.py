"""Measures Funfair beside Mission Pinball Framework. docs/performance.md has the method."""

import argparse
import contextlib
import os
import platform
import socket
import sqlite3
import threading
import time
from collections import defaultdict
from statistics import mean, median, quantiles

import tv as tv_bench
from big_venue import report_venue
from bus_load import bus_load
from processes import echo, funfair, mpf, scratch_folder

from funfair.daemon.client.blocking import Client
from funfair.daemon.storage.scores.file import ScoreFile

import usage
from bots import BOTS

STATUS = b'{"method":"org.funfair.control.Status"}\0'
NO_FILTER = "devices.buttons.filter_ms=0"
LCD = ("devices.lcd.dc_pin=24",)
LONG_MAZE = "games.maze.time_scale=10"
# The probe pumps with no rests, and each of its plays ends with a vent.
NO_LIMITS = (
    "devices.pump.max_on_seconds=120",
    "devices.pump.max_fill_percent=300",
    "devices.valve.empty_seconds=0.1",
)


def show(what, value, unit, most, beside=""):
    verdict = "met" if value <= most else "MISSED"
    print(f"{what:<52}{value:>8.3g} {unit:<5} at most {most:<5g} {verdict:<7}{beside}", flush=True)


def p99(samples):
    return quantiles(samples, n=100, method="inclusive")[98]


def probe(folder, name, config, *overrides):
    with funfair(folder, config, *overrides, probe=name) as daemon:
        return daemon.samples()


def beside_mpf(folder, options):
    ours, theirs = defaultdict(list), defaultdict(list)
    for _ in range(1 + options.rounds):
        with funfair(folder, "maze") as daemon, Client(daemon.socket) as client:
            client.call("control.Start")
            time.sleep(3)
            ours["start"].append(1000 * daemon.start_seconds)
            ours["memory"].append(usage.resident_mib(daemon.pid))
        with mpf(folder, options.mpf_python) as peer:
            theirs["edge"].append(1e6 * median(peer.samples()["edge"]))
            theirs["start"].append(1000 * peer.start_seconds)
            theirs["memory"].append(usage.resident_mib(peer.pid))
        edges = probe(folder, "edges", "maze", "devices.buttons.red=25")["edge"]
        ours["edge"].append(1e6 * median(edges))
        edges = probe(folder, "edges", "maze", "devices.buttons.red=25", NO_FILTER)["edge"]
        ours["bare edge"].append(1e6 * median(edges))
    theirs["bare edge"] = theirs["edge"]
    for key, what, unit, most in (
        ("start", "Start to ready", "ms", 0.7),
        ("memory", "Resident memory while playing", "MiB", 0.85),
        ("edge", "End of the 2 ms spike filter to the game's handler", "µs", 0.9),
        ("bare edge", "Edge to the game's handler, with filter_ms = 0", "µs", 0.9),
    ):
        own, peers = (median(each[key][1:]) for each in (ours, theirs))  # the first warms caches
        show(what, own / peers, "x MPF", most, f"{own:.1f} against {peers:.1f} {unit}")


def idle(folder, options):
    def bytes_moved():
        buses = client.call("control.Status")["performance"]["buses"]
        return {bus["name"]: bus["bytes"] for bus in buses}

    with funfair(folder, "funfair", "blank_seconds=1") as daemon, Client(daemon.socket) as client:
        time.sleep(12)  # until the title's tune has ended
        moved = bytes_moved()
        time.sleep(0.1)
        wake_ups = usage.wake_ups(daemon.pid)
        time.sleep(20)
        rate = (usage.wake_ups(daemon.pid) - wake_ups) / 20
        traffic = [f"{bus} {(n - moved[bus]) / 20:.0f}" for bus, n in bytes_moved().items()]
    show("Wake-ups with the screen blanked", rate, "/s", 6, f"bytes/s: {', '.join(traffic)}")


def idle_expanders(folder, options):
    """64 more buttons on five expanders with one interrupt line, and 64 lamps on four more."""
    keys = ["blank_seconds=1"]
    for chip in range(9):
        place = {"bus": 3 + chip // 8, "address": 0x20 + chip % 8}
        table = {"type": "expander", **place} | ({"interrupt_pin": 25} if chip < 5 else {})
        keys += [f"devices.chip{chip}.{key}={value}" for key, value in table.items()]
    for at in range(64):
        chip, pin = divmod(at, 14)
        keys.append(f"devices.buttons.extra.n{at}=chip{chip}.{pin + pin // 7}")
        keys.append(f"devices.leds.extra.n{at}=chip{5 + at // 16}.{at % 16}")
    with funfair(folder, "maze", *keys) as daemon:
        time.sleep(12)
        wake_ups = usage.wake_ups(daemon.pid)
        time.sleep(20)
        rate = (usage.wake_ups(daemon.pid) - wake_ups) / 20
    show("Wake-ups with nine expanders, blanked", rate, "/s", 10)


def maze(folder, options):
    with funfair(folder, "funfair", LONG_MAZE) as daemon, Client(daemon.socket) as client:
        client.call("control.Start")
        client.call("sim.Set", device="accelerometer", value={"x": -0.2, "y": 0.2, "z": 0.95})
        time.sleep(1)
        first, cpu = client.call("control.Status")["performance"], usage.cpu_seconds(daemon.pid)
        time.sleep(20)
        share = (usage.cpu_seconds(daemon.pid) - cpu) / 20
        last = client.call("control.Status")["performance"]
        memory = usage.resident_mib(daemon.pid)
    frames, late = (last[key] - first[key] for key in ("frames", "late_frames"))
    show("Maze: share of a core", 100 * share, "%", 10, f"{frames / 20:.1f} fps, {memory:.1f} MiB")
    show("Maze: frames over 4 ms late", 100 * late / frames, "%", 1)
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
    samples = defaultdict(list)
    for _ in range(3):
        found = probe(folder, "on_times", *settings)
        with funfair(folder, *settings, probe="loaded") as daemon, fifty_clients(daemon.socket):
            found |= daemon.samples()
        for key, values in found.items():
            samples[key] += values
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
    with funfair(folder, *settings, probe="pulses") as daemon, fifty_clients(daemon.socket):
        errors = daemon.samples()["pulse_error"]
    beside = f"median {1000 * median(errors):.2f} ms of {len(errors)}"
    show("Error in a coil's pulse under load, p99", 1000 * p99(errors), "ms", 2, beside)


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
    starts = {state_with(plays, folder): [] for plays in (1_000_000, 0)}
    for _ in range(1 + options.rounds):
        for state, times in starts.items():
            with funfair(state, "funfair") as daemon:
                times.append(1000 * daemon.start_seconds)
    full, empty = (times[1:] for times in starts.values())  # the first warms caches
    beside = " against ".join(
        f"{median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})" for times in (full, empty)
    )
    show("Start with a million stored plays", median(full) / median(empty), "x empty", 1.2, beside)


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
        beside_mpf,
        idle,
        idle_expanders,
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
    parser.add_argument("--mpf-python", type=os.path.abspath, required=True)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in options.parts:
        with scratch_folder() as folder:
            PARTS[name](folder, options)
