"""What the cabinet is busy with when its plug is pulled. Each tells `say` how far it has come."""

import itertools
import subprocess
import time
from pathlib import Path

import guest
from guest import CONFIG, CURRENT, call, shell, status, until

FALLBACK = Path("/opt/funfair/fallback")
MEMORY = Path("/var/lib/funfair-card/memory.json")
SOCKET = Path("/run/funfair/control.sock")
STATE = Path("/var/lib/funfair")
BACKUP = "/root/backup.zip"


def play(say):
    while True:
        result = guest.play("tap")
        say(stored=(result["play_id"], result["score"]))


def sign(say):
    while True:
        result = guest.play("tap", player=None)
        say(stored=(result["play_id"], result["score"]))
        until(lambda: status()["screen"] == "initials")
        say(moment="signing")
        while status()["screen"] == "initials":
            time.sleep(0.3)
            call("control.Press", button="start", seconds=0.05)
            time.sleep(0.1)
        say(moment="signed")


def set_volumes(say):
    for volume in itertools.cycle(range(5, 30)):
        say(volume=volume)
        call("control.SetVolume", volume=volume)
        time.sleep(0.01)


def add_credits(say):
    while True:
        say(credits=status()["credits"])
        call("control.AddCredits", count=1)


def _tell_moments(say, **moments):
    for name, has_come in moments.items():
        until(has_come, seconds=3000, step=0.01)
        say(moment=name)
    time.sleep(3600)


def _has_begun():
    return '"begun": {' in MEMORY.read_text()


def take_the_card(say):
    before = CONFIG.parent.stat().st_ino
    shell("systemctl start funfair-card")
    _tell_moments(
        say,
        stopped=lambda: not SOCKET.exists(),
        linked=FALLBACK.exists,
        begun=_has_begun,
        exchanged=lambda: CONFIG.parent.stat().st_ino != before,
        started=SOCKET.exists,
        taken=lambda: not _has_begun(),
    )


def upgrade(say, moment):
    old, unit = CURRENT.resolve(), Path("/usr/local/lib/systemd/system/funfair.service~")
    unit.unlink(missing_ok=True)
    guest.go_online()
    until(_has_begun, 600, step=0.5)
    moments = {
        "building": Path("/opt/funfair/scratch/source/constraints.txt").exists,
        "switching": lambda: unit.exists() or CURRENT.resolve() != old,
        "trying": lambda: CURRENT.resolve() != old and "Trying the new" in guest.screen_text(),
        "taken": lambda: not _has_begun(),
    }
    until(moments[moment], seconds=3000, step=0.1)
    if moment == "trying":
        result = guest.play("tap")
        say(stored=(result["play_id"], result["score"]))
    else:
        say(moment=moment)
    time.sleep(3600)


def prepare_a_restore():
    config = CONFIG.read_text()
    for volume, text in ((3, f"{config}# backed up\n"), (4, config)):
        CONFIG.write_text(text)
        call("control.SetVolume", volume=volume)
        until(lambda level=f'"level": {volume}': level in (STATE / "overrides.json").read_text())
        if volume == 3:
            shell(f"funfair backup {BACKUP}")
    shell("systemctl stop funfair; sync")


def restore(say):
    marker, scores = STATE / ".funfair-unfinished", STATE / "scores.sqlite3"
    before = scores.stat().st_ino
    restoring = subprocess.Popen(["funfair", "restore", BACKUP], stdout=subprocess.DEVNULL)

    def or_over(condition):
        return lambda: restoring.poll() is not None or condition()

    _tell_moments(
        say,
        copying=or_over((STATE / ".funfair-new").exists),
        marked=or_over(marker.exists),
        moving=or_over(lambda: not scores.exists()),
        moved=or_over(lambda: scores.exists() and scores.stat().st_ino != before),
        done=or_over(lambda: not marker.exists()),
    )
