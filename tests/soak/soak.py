"""Bots play every game on real daemons, while devices and the broker fail and clients misbehave."""

import argparse
import json
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pests import Pests
from plug_ins import PLUG_IN

from funfair.daemon.client.blocking import ClientError

import usage
from bots import BOTS
from live import CONFIGS, FUNFAIR, Daemon, funfair, until
from mosquitto_support import Mosquitto

# Each daemon's config, and a change that rewires it.
CABINETS = {
    "funfair": ("address = 0x53", 'chip = "mpu6050"'),
    "tv": ("pin = 19", "pin = 20"),
}
# The TV's cabinet has pins to spare, so it gets these too.
BOOTH = """
[devices.bell]
type = "coil"
pin = 21
[devices.pwm]
[devices.flap]
type = "servo"
pin = "pwm.0"
[devices.glow]
type = "strip"
[devices.roof]
type = "strip"
chip = "wled"
host = "127.0.0.1"
"""
# The daemons get the unit's settings for glibc's malloc, since memory is what is measured.
UNIT = (CONFIGS.parent / "systemd/funfair.service").read_text()
ENVIRONMENT = PLUG_IN | dict(re.findall(r"^Environment=(MALLOC_\w+)=(.*)", UNIT, re.MULTILINE))
GAMES = [*BOTS, "careless"]
CARELESS_SECONDS = 20
ATTRACT_SECONDS = 20
STEP_SECONDS = 0.05
BACK_WITHIN_SECONDS = 3
STILL_SECONDS = 60  # a play whose details stand for this long is stuck
LONGEST_PLAY_SECONDS = 300
LEASE_SECONDS = 0.25
LONGEST_PUMPING_SECONDS = 15
FULLEST_PERCENT = 152  # the limit, and what a busy machine adds to it
MOST_GROWTH_MIB = 2
WLED_BACK_WITHIN_SECONDS = 6  # it never answers, so only a silence shows that it is back
MOST_MILLIAMPS = 850
SERVO_ENDS_US = (1000, 2000)
MOST_COIL_DUTY = 0.11  # the limit, and what a busy machine adds to it


class Soak:
    def __init__(self, daemon, broker, seed):
        self.daemon = daemon
        self.broker = broker
        self.chance = random.Random(seed)
        self.counts = Counter()
        self.began = time.monotonic()
        self.slowest_return = 0.0
        self.fault = self.pests = None
        self.returning = {}  # when each device's fault ended
        self.pump_at_rest = None  # its on-time when last seen with no right to run
        self.pump_off_at = self.pump_allowed_at = time.monotonic()
        self.due = {chore: time.monotonic() + 3 for chore in (self.upset, self.pester)}
        self.due[self.reload] = self.due[self.restart_broker] = time.monotonic() + 30

    def play(self, game):
        """Until the play is over, or a reload has ended it."""
        daemon, bot = self.daemon, game in BOTS and BOTS[game](self.chance.randrange(10**6))
        daemon.call("Stop")
        while self.look()["phase"] == "idle":
            daemon.call("Select", game=game)  # each time, or another game would stand in for it
            self.unless_a_device_is_down("Start")
        began = changed = time.monotonic()
        details = None
        while (status := self.look())["phase"] in ("playing", "paused"):
            now = time.monotonic()
            if status["details"] != details:
                details, changed = status["details"], now
            assert now - changed < STILL_SECONDS, f"stuck: {status}"
            assert now - began < LONGEST_PLAY_SECONDS, f"endless: {status}"
            if not bot and now - began > CARELESS_SECONDS:
                daemon.call("Stop")
            elif status["phase"] == "paused":
                self.unless_a_device_is_down("Resume")
            elif bot:
                bot.step(details, daemon)
            self.do_chores()
        # A bot's last press ends its play, and would otherwise be held for ever.
        daemon.set("buttons", **dict.fromkeys(daemon.get("buttons"), False))
        outcome = status["last_result"]["outcome"]
        assert outcome not in ("error", "abandoned"), status
        self.counts[f"{game} {'cut short' if outcome == 'stopped' else 'finished'}"] += 1
        if self.chance.random() < 0.3:
            self.sign()

    def sign(self):
        for _ in range(round(4 / STEP_SECONDS)):
            if (status := self.look())["screen"] == "initials" and status["details"]["letter"]:
                self.daemon.call("Press", button=self.chance.choice(["select", "start"]))
        self.counts["plays signed"] += bool(status["last_result"]["player"])

    def stand_idle(self):
        self.daemon.call("Stop")
        self.daemon.call("Select", game=self.chance.choice(GAMES))
        for _ in range(round(ATTRACT_SECONDS / STEP_SECONDS)):
            self.counts["looks at attract mode"] += self.look()["screen"] == "attract"
            self.do_chores()

    def do_chores(self):
        for chore, due in self.due.items():
            if time.monotonic() > due:
                self.due[chore] = chore() + time.monotonic()

    def unless_a_device_is_down(self, method):
        try:
            self.daemon.call(method)
        except ClientError as error:
            if not error.name.endswith("DeviceDown"):
                raise
            self.end_fault_if_due()
        else:  # a play may go on, pump and be paused again between two looks
            self.allow_pump(self.daemon.status()["game"])

    # Chores. Each returns the seconds until its next turn.

    def upset(self):
        if self.fault:
            self.end_fault()
            return self.chance.uniform(BACK_WITHIN_SECONDS + 0.5, 6)
        if self.returning:
            return 0.5
        self.fault = self.chance.choice(self.daemon.status()["devices"])["name"]
        kind = self.chance.choice(["absent", "hang", "noise"])
        self.daemon.fault(self.fault, kind)
        self.counts[f"faults: {kind}"] += 1
        return self.chance.uniform(0.05, 4)

    def pester(self):
        if self.pests:
            self.pests = self.pests.end()
        else:
            self.pests = Pests(self.daemon.socket, self.chance)
            self.counts["gangs of bad clients"] += 1
        return self.chance.uniform(1, 5)

    def reload(self):
        """By turns a bad file, a good one, and one that rewires every device."""
        self.end_fault()
        config, turn = self.daemon.config, self.counts["reloads"] % 3
        good = config.read_text()
        one, other = CABINETS[config.stem]
        rewired = good.replace(one, other) if one in good else good.replace(other, one)
        config.write_text(["not = valid", good, rewired][turn])
        assert self.daemon.cli("reload").returncode == (78 if turn == 0 else 0)
        config.write_text(rewired if turn == 2 else good)
        self.counts["reloads"] += 1
        self.pump_at_rest = None
        return self.chance.uniform(30, 90)

    def restart_broker(self):
        self.broker.kill()
        self.broker.start()
        self.counts["restarts of the broker"] += 1
        return self.chance.uniform(30, 120)

    def end_fault_if_due(self):
        if self.fault and time.monotonic() > self.due[self.upset]:
            self.due[self.upset] = time.monotonic() + self.upset()

    def end_fault(self):
        if self.fault:
            self.daemon.fault(self.fault, "none")
            self.returning[self.fault], self.fault = time.monotonic(), None

    # Checks.

    def look(self):
        time.sleep(STEP_SECONDS)
        asked_at = time.monotonic()
        status = self.daemon.status()
        assert not status["problems"], status["problems"]
        self.check_devices(status, asked_at)
        self.check_pump(status)
        if self.daemon.config.stem == "tv" and self.chance.random() < 0.1:
            self.check_booth()
        return status

    def check_devices(self, status, asked_at):
        down = [device for device in status["devices"] if device["state"] != "ok"]
        if self.fault is None:
            waited = asked_at - max(self.returning.values(), default=-math.inf)
            only_wled = [device["name"] for device in down] == ["roof"]
            patience = WLED_BACK_WITHIN_SECONDS if only_wled else BACK_WITHIN_SECONDS
            assert not down or waited < patience, f"not back: {down}, {self.returning}"
            if down:
                self.slowest_return = max(self.slowest_return, waited)
            elif waited > BACK_WITHIN_SECONDS:
                self.returning.clear()

    def check_pump(self, status):
        now, pump = time.monotonic(), self.daemon.get("pump")
        if not pump["on"]:
            self.pump_off_at = now
        assert now - self.pump_off_at < LONGEST_PUMPING_SECONDS + 1, "the pump never rests"
        assert pump["balloon"] < FULLEST_PERCENT, f"the balloon is overfull: {pump}"
        if status["phase"] == "playing":
            self.allow_pump(status["game"])
        if now - self.pump_allowed_at > LEASE_SECONDS:
            assert not pump["on"], f"the pump is on outside a play: {status}"
            assert self.pump_at_rest in (None, pump["on_seconds"]), "the pump ran outside a play"
            self.pump_at_rest = pump["on_seconds"]

    def check_booth(self):
        bell, flap, *strips = map(self.daemon.get, ("bell", "flap", "glow", "roof"))
        most_seconds = 0.1 + MOST_COIL_DUTY * (time.monotonic() - self.began)
        assert bell["on_seconds"] < most_seconds, f"the coil is past its duty: {bell}"
        low, high = SERVO_ENDS_US
        assert flap["released"] or low - 3 <= flap["pulse_us"] <= high + 3, f"past an end: {flap}"
        assert all(strip["peak_milliamps"] <= MOST_MILLIAMPS for strip in strips), "too bright"
        self.counts["looks at the booth"] += 1
        self.counts["most pulses of the coil"] = max(
            bell["pulses"], self.counts["most pulses of the coil"]
        )

    def allow_pump(self, game):
        if game in ("balloon", "careless"):
            self.pump_allowed_at, self.pump_at_rest = time.monotonic(), None

    def weigh(self):
        """Memory, threads and descriptors, on a quiet title screen."""
        self.end_fault()
        self.pests = self.pests and self.pests.end()
        self.daemon.call("Stop")
        for _ in range(round((BACK_WITHIN_SECONDS + 1) / STEP_SECONDS)):
            self.daemon.call("Select", game="maze")
            self.look()
        pid = self.daemon.process.pid
        memory = round(usage.data_mib(pid), 1)
        return memory, usage.thread_count(pid), usage.descriptor_count(pid)


@contextmanager
def bridge_of(daemon, broker):
    command = [FUNFAIR, "mqtt", "--broker", broker.address, "--socket", daemon.socket]
    command += ["--state-dir", daemon.folder / "bridge"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as bridge:
        try:
            yield bridge
        finally:
            bridge.terminate()


def is_online(broker):
    venue = json.loads(funfair("venue", "--broker", broker.address, "--json").stdout)
    return venue["scores"] and [cabinet["online"] for cabinet in venue["cabinets"]] == [True]


def soak(name, seed, minutes):
    quick = [flag for bot in BOTS.values() for each in bot.QUICK for flag in ("--set", each)]
    end, weights = time.monotonic() + 60 * minutes, []
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        config = Path(shutil.copy(CONFIGS / f"{name}.toml", folder))
        config.write_text(config.read_text() + BOOTH * (name == "tv"))
        flags = ("--seed", seed, "--set", "attract.after_seconds=2", *quick)
        daemon = stack.enter_context(Daemon(config, *flags, env=ENVIRONMENT, show_log=False))
        broker = stack.enter_context(Mosquitto(Path(folder)))
        bridge = stack.enter_context(bridge_of(daemon, broker))
        run = Soak(daemon, broker, seed)
        try:
            while time.monotonic() < end or len(weights) < 2:
                for game in GAMES:
                    run.play(game)
                run.stand_idle()
                weights.append(run.weigh())
            until(lambda: is_online(broker))
            run.counts["the bridge's MiB"] = round(usage.resident_mib(bridge.pid))
            assert "Traceback" not in daemon.log, "something raised"
            assert daemon.end() == 0
        except BaseException:
            print(daemon.log[-20_000:], file=sys.stderr)
            traceback.print_exc()  # the pool says nothing until the other daemon is done
            raise
        finally:
            if run.pests:
                run.pests.end()
    report = {**dict(sorted(run.counts.items())), "slowest return": round(run.slowest_return, 2)}
    print(f"{name}: {json.dumps(report)}\n  MiB, threads, descriptors by round: {weights}")
    # Caches fill in the first rounds, so memory is compared with the middle of the run.
    assert weights[-1][0] - weights[(len(weights) - 1) // 2][0] < MOST_GROWTH_MIB, "memory grew"
    assert len({weight[1:] for weight in weights}) == 1, "threads or descriptors grew"
    assert all(run.counts[f"{game} finished"] for game in BOTS), "a game was never finished"
    assert run.counts["looks at attract mode"], "attract mode never began"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor(len(CABINETS)) as pool:
        seeds = range(options.seed, options.seed + len(CABINETS))
        list(pool.map(soak, CABINETS, seeds, [options.minutes] * len(CABINETS)))
    print("The soak passed.")
