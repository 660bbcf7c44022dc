"""Later changes, each made on the card between two boots."""

import io
import re
import shutil
import tempfile
import wave
from pathlib import Path

import pytest
from machine import FOLDER, NO_CLOUD_INIT, SwitchedOffError
from owner import (
    CONFIG,
    FROM_IMAGER,
    IMAGERS_FILES,
    STILL,
    TAP,
    as_notepad_saves,
    put_release,
    run_card,
    write,
)
from PIL import Image

LOUDER = STILL.replace("volume = 20", "volume = 25") + '[[attract.pages]]\npicture = "logo.png"\n'
# It starts, and then ends, having written scores that the release before it cannot read.
HARMFUL = """
import sqlite3, threading
if "run" in sys.argv:
    sqlite3.connect("/var/lib/funfair/scores.sqlite3").execute("PRAGMA user_version = 999")
    threading.Timer(18, os._exit, [1]).start()
"""


def logo():
    Image.new("RGB", (64, 32), "red").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def silence():
    with wave.open(file := io.BytesIO(), "wb") as tune:
        tune.setparams((1, 2, 22050, 0, "NONE", ""))
        tune.writeframes(bytes(2000))
    return file.getvalue()


def boot_with(pi, files, deleted=()):
    """Returns the report."""
    pi.switch_off()
    with pi.card_in_a_laptop() as boot:
        for name in deleted:
            shutil.move(boot / "funfair" / name, tempfile.mkdtemp(dir="."))
        write(boot / "funfair", files)
    pi.switch_on()
    return pi.await_the_card()


@pytest.fixture
def plays(pi):
    if not pi.is_on:  # after a check that failed
        pi.switch_on()
    return pi.plays()


def games(pi):
    return {game["name"] for game in pi.call("control.ListGames")["games"]}


def test_a_bad_config_changes_nothing_and_is_named(pi):
    bad = as_notepad_saves(CONFIG.replace("initials", "intials"))

    report = boot_with(pi, {"funfair.toml": bad, "games/pat.py": TAP, "funfair.toml.txt": CONFIG})

    for said in (report, pi.shell("funfair status --check", status=1)):
        assert "funfair.toml, line 3: intials" in said
        assert "funfair.toml.txt" in said
    assert "pat" not in games(pi)
    assert pi.shell("cat /etc/funfair/funfair.toml") == CONFIG
    assert pi.play("tap")["stored"]


def test_a_bad_game_changes_nothing_and_is_named(pi):
    files = {"funfair.toml": LOUDER, "Logo.PNG": logo(), "games/pat.py": "\n\nif:"}

    report = boot_with(pi, files, deleted=["funfair.toml.txt"])

    for said in (report, pi.status()["problems"][0]):
        assert "pat.py" in said
        assert "line 3" in said
    assert pi.status()["volume"] == 20


def test_files_as_laptops_leave_them_are_taken_and_a_change_over_ssh_stays(pi):
    pi.shell("echo '# over SSH' >>/etc/funfair/games/tap.py")
    files = {
        "FUNFAIR.TOML": as_notepad_saves(LOUDER),
        "Games/tap.py": TAP,
        "Games/PAT.PY": as_notepad_saves(TAP),
        "Games/._PAT.PY": b"\0\5\x16\7",
        "Sounds/002-Waltz.WAV": silence(),
    }

    report = boot_with(pi, files, deleted=["games", "funfair.toml"])

    assert "This card was taken" in report
    assert "games/tap.py was changed over SSH" in report
    assert (pi.status()["volume"], pi.status()["problems"]) == (25, [])
    assert {"tap", "pat"} <= {name.lower() for name in games(pi)}
    pi.shell("cd /etc/funfair; ls logo.png sounds/002-waltz.wav && grep 'over SSH' games/tap.py")


def test_the_backup_is_written_once_for_each_change(pi):
    back_up = f"systemctl start funfair-backup && sleep 2 && stat -c '%s %y' {FOLDER}/backup.zip"
    assert pi.unit("ActiveState", "funfair-backup.timer") == "active"

    first = pi.shell(back_up)
    assert pi.shell(back_up) == first
    pi.play("tap")
    assert pi.shell(back_up) != first
    assert pi.status()["problems"] == []


def upgrade(pi, version, code=""):
    """Returns the report."""
    pi.switch_off()
    with pi.card_in_a_laptop() as boot:
        put_release(boot, version, code)
    pi.switch_on()
    pi.go_online()
    return pi.await_the_card()


def test_an_upgrade_that_harms_the_scores_and_crashes_is_rolled_back(pi, plays):
    version = pi.status()["version"]

    report = upgrade(pi, "98", HARMFUL)

    assert re.search("did not (keep running|start)", report)
    assert "The scores are as they were" in report
    assert (pi.plays(), pi.status()["version"]) == (plays, version)
    assert "nothing was taken" in pi.status()["problems"][0]


def test_a_good_upgrade_is_taken(pi, plays):
    assert "Funfair 99 is running." in upgrade(pi, "99")
    assert (pi.plays(), pi.status()["problems"]) == (plays, [])


def test_a_new_card_is_made_from_the_backup(pi, plays):
    pi.switch_off()
    with pi.card_in_a_laptop() as boot:
        (boot / "funfair/backup.zip").rename(backup := Path("backup.zip"))
    pi.write_afresh()
    with pi.card_in_a_laptop() as boot:
        write(boot, IMAGERS_FILES)
        run_card(boot, "--backup", backup)
    pi.kernel_words = FROM_IMAGER

    pi.switch_on()
    pi.go_online()
    with pytest.raises(SwitchedOffError):
        pi.await_first_boot()
    pi.kernel_words = NO_CLOUD_INIT
    pi.switch_on()

    assert "This card was taken" in pi.await_the_card()
    assert (pi.plays(), pi.status()["volume"]) == (plays, 25)
    assert "tap" in games(pi)


def test_the_cards_games_never_ran_outside_the_sandbox(pi):
    pi.shell("test ! -e /var/tmp/game-was-not-sandboxed")

    pi.shell("/opt/funfair/current/bin/python -B /etc/funfair/games/tap.py")
    pi.shell("rm /var/tmp/game-was-not-sandboxed")  # so the mark would have been seen
