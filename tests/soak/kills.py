"""Kills a daemon at random moments, and checks that no score reported as stored is lost."""

import contextlib
import random
import signal
import sqlite3
import sys
import threading

from plug_ins import PLUG_IN

from funfair.daemon.client.blocking import ClientError

from live import Daemon

KILLS = 200


def play_until_killed(daemon, seconds):
    """The scores that were reported as stored, by their play."""
    stored = {}
    killer = threading.Timer(seconds, daemon.process.kill)
    killer.start()
    with contextlib.suppress(ClientError):
        while True:
            daemon.call("Start")
            if (result := daemon.status()["last_result"])["stored"]:
                stored[result["play_id"]] = result["score"]
    killer.join()
    daemon.end(signal.SIGKILL)
    return stored


def main():
    chance, promised, in_a_write = random.Random(0), {}, 0
    daemon = Daemon("maze", "--set", "game=instant", env=PLUG_IN, show_log=False)
    with daemon:
        for _ in range(KILLS):
            promised |= play_until_killed(daemon, chance.uniform(0, 0.3))
            in_a_write += (daemon.state / "scores.sqlite3-journal").exists()
            daemon.start()
        daemon.end()
        with contextlib.closing(sqlite3.connect(daemon.state / "scores.sqlite3")) as file:
            found = dict(file.execute("SELECT play_id, score FROM plays"))
    lost = promised.items() - found.items()
    print(f"{KILLS} kills, {in_a_write} in mid-write: {len(lost)} of {len(promised)} scores lost")
    return 0 if promised and not lost else 1


if __name__ == "__main__":
    sys.exit(main())
