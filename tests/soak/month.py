"""A month of a busy cabinet on the fake clock. docs/performance.md has the method."""

import argparse
import gc
import logging
import os
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import mean

from funfair.daemon.supervisor import Supervisor
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.games.engine import runner
from funfair.games.kit import Press, Release

import usage
from bots import BOTS
from rig import Rig

DAY_SECONDS = 86_400
WHOLE_PLAYS_EVERY = 500
LCD_EVERY = 20  # its model takes longer than all the rest
FEWEST_DAYS = 1
FEWEST_PLAYS = len(BOTS) + 1  # a whole play of each game, and a short one
QUARTERS = 4
MOST_GROWTH_MIB = 1.0
MOST_NEW_OBJECTS = 1000
SETTINGS = ("devices.valve.empty_seconds=0.1", "attract.after_seconds=1")


class Month:
    def __init__(self, rig):
        self.rig = rig
        self.chance = Random(0)
        self.counts = Counter()
        self.written = Counter()
        self._games = cycle(BOTS)
        main = Gatekeeper("main", rig.time)
        main.start()
        supervisor = Supervisor(main, lambda _message: None, 0)
        supervisor.cabinet = rig.cabinet
        rig.cabinet.game.host._on_listen = supervisor.devices_in_use

    def skip(self, seconds):
        """To the cabinet this is a stall: whatever is overdue happens once."""
        self.rig.time._now += seconds
        self.rig.wait()

    def counting_writes(self, what, action):
        before = usage.bytes_written(os.getpid())
        action()
        self.written[what] += usage.bytes_written(os.getpid()) - before
        self.counts[what] += 1

    def visit(self, seconds):
        rig, leaves_at = self.rig, self.rig.time.now() + seconds
        whole = self.counts["visits"] % WHOLE_PLAYS_EVERY < len(BOTS)
        host = rig.cabinet.game.host
        host.drivers["lcd"] = rig.drivers["lcd"]
        if self.counts["visits"] % LCD_EVERY and not whole:
            del host.drivers["lcd"]
        self.counts["visits"] += 1
        rig.do("select", game := next(self._games))
        if whole:
            self.counting_writes(f"whole play of {game}", lambda: self.play_whole(game))
        else:
            self.counting_writes("short play", self.play_short)
        self.skip(3)
        if rig.screen == "initials":
            self.counting_writes("signature", self.sign)
        rig.do("stop")
        self.counting_writes("idle spell", lambda: self.stand_idle(leaves_at))

    def play_whole(self, game):
        self.rig.do("start")
        self.rig.play(BOTS[game](self.chance.randrange(10**6)))
        self.rig.set("buttons", **dict.fromkeys(self.rig.get("buttons"), False))
        assert self.rig.phase == "over", self.rig.status

    def play_short(self):
        self.rig.do("start")
        self.skip(1)
        self.rig.game.stage.finish("won", self.chance.randrange(10**6))
        self.rig.result_of(self.rig.cabinet.game.command(lambda engine: engine.advance()))

    def sign(self):
        self.skip(1)
        for event in [Press("start"), Release("start")] * 3:
            self.rig.cabinet.game.post_event(event)
        self.rig.wait()
        assert self.rig.status["last_result"]["player"] == "AAA", self.rig.status

    def stand_idle(self, until):
        """A glimpse of each of the first pages, which between them cover every game's."""
        for _ in range(5):
            self.skip(max(1.1, (until - self.rig.time.now()) / 2))
            assert self.rig.screen == "attract", self.rig.status
        self.skip(max(0, until - self.rig.time.now()))


def growth(by_day):
    """From the second quarter to the last: caches fill in the first, and single days wander."""
    quarter = len(by_day) // QUARTERS
    return mean(by_day[-quarter:]) - mean(by_day[quarter : 2 * quarter])


def run(folder, days, plays):
    quick = [each for bot in BOTS.values() for each in bot.QUICK]
    weights, objects = [], []
    with Rig(folder, "funfair", *quick, *SETTINGS) as rig:
        month, began = Month(rig), rig.time.now()
        gc.freeze()
        for day in range(1, days + 1):
            while (left := plays * day // days - month.counts["visits"]) > 0:
                month.visit((began + day * DAY_SECONDS - rig.time.now()) / left)
            weights.append(round(usage.data_mib(os.getpid()), 1))
            objects.append(sys.getallocatedblocks())
            print(f"day {day}: {weights[-1]} MiB, {objects[-1]} objects", flush=True)
            assert not rig.status["problems"], rig.status["problems"]
        assert rig.status["last_result"]["play_id"] == plays
    for what, total in sorted(month.written.items()):
        count = month.counts[what]
        print(f"{what}: {count} of them, {total / count / 1024:.1f} KiB written for each")
    stored = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"in all: {month.written.total() / 1e6:.0f} MB written, {stored / 1e6:.1f} MB kept")
    assert month.written["short play"], "no write was counted; set TMPDIR to a folder on a disk"
    if days < QUARTERS:
        print(f"Growth was not judged, since that takes {QUARTERS} days or more.")
        return
    print(f"growth: {growth(weights):.1f} MiB, {growth(objects):.0f} objects")
    assert growth(weights) < MOST_GROWTH_MIB, "memory grew"
    assert growth(objects) < MOST_NEW_OBJECTS, "objects piled up"
    print("The month passed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--plays", type=int, help="in all; by default, 20,000 for each 30 days")
    options = parser.parse_args()
    if options.plays is None:
        options.plays = 20_000 * options.days // 30
    if options.days < FEWEST_DAYS or options.plays < FEWEST_PLAYS:
        parser.error(f"it takes at least {FEWEST_DAYS} day and {FEWEST_PLAYS} plays")
    logging.disable(logging.INFO)
    runner.LONGEST_CATCH_UP_SECONDS = 0.001  # so that a skip draws one frame, and not fifteen
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), options.days, options.plays)
