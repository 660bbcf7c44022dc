"""Upgrades, good and bad, and then an uninstall. The scores are those of the earlier checks."""

import re
import sqlite3
from pathlib import Path

import pytest
from guest import CHECKOUT, CONFIG, CURRENT, WIRING, call, make, restart, shell, status, unit


@pytest.fixture(scope="module", autouse=True)
def spare_the_emulated_cpu():
    """No matrix to draw on or build for, and no byte-compiling."""
    restart("blank_seconds = 1\n" + WIRING.with_name("balloon.toml").read_text())
    with open("/etc/pip.conf", "a") as settings:
        settings.write("compile = no\n")


def scores():
    plays = call("control.Scores", game="maze")["scores"]
    assert plays
    return plays


def test_an_upgrade_keeps_config_and_scores():
    before, config = scores(), CONFIG.read_text()
    version = CHECKOUT / "daemon/__init__.py"
    version.write_text(re.sub(r'VERSION = ".*"', 'VERSION = "99.0"', version.read_text()))

    make("install BOOT=yes")

    assert status()["version"] == "99.0"
    assert (scores(), CONFIG.read_text()) == (before, config)


def test_it_changed_the_boot_files_because_it_was_asked_to():
    assert "gpio=19,25=op,dl,pd" in Path("/boot/firmware/config.txt").read_text()
    assert Path("/boot/firmware/config.txt.funfair-1").read_text() == "dtparam=audio=on\n"


def test_an_upgrade_that_does_not_start_leaves_the_old_version_running():
    release, before = CURRENT.resolve(), scores()
    with (CHECKOUT / "daemon/service.py").open("a") as source:
        source.write("raise RuntimeError('a broken release')\n")

    said = make("install", status=None)

    assert "a broken release" in said
    assert CURRENT.resolve() == release
    assert (unit("ActiveState"), scores()) == ("active", before)


def test_uninstall_keeps_config_and_scores():
    before, config = scores(), CONFIG.read_text()

    make("uninstall")

    assert unit("LoadState") == "not-found"
    assert shell("find /opt /usr/local -name '*funfair*'") == ""
    assert not list(Path("/run").glob("funfair*"))
    shell("pgrep --full bin/[f]unfair", status=1)
    assert CONFIG.read_text() == config
    with sqlite3.connect("/var/lib/funfair/scores.sqlite3") as database:
        kept = {ended_at for (ended_at,) in database.execute("SELECT ended_at FROM plays")}
    assert kept >= {play["ended_at"] for play in before}
