"""Funfair as a wheel, and an example game as a package beside it."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zlib import crc32

import pytest

from funfair.games.kit import colours

from live import Daemon, until

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs" / "example" / "quick-draw"
PACKAGES = ("config", "daemon", "drivers", "games")


def install(source, target):
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    command = [sys.executable, "-m", "pip", "install", *options, "--target", target, source]
    subprocess.run(command, check=True)


def files_in(folder):
    paths = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder) for path in paths if path.is_file() and path.suffix != ".pyc"}


def test_the_wheel_holds_everything_and_runs_away_from_the_checkout(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    install(shutil.copytree(ROOT, tmp_path / "copy", ignore=unwanted), tmp_path / "site")
    installed, sources = files_in(tmp_path / "site" / "funfair"), files_in(tmp_path / "copy")
    catalogues = (path for path in sources if path.suffix == ".po")
    compiled = {p.with_suffix(f".{crc32((ROOT / p).read_bytes()):08x}.mo") for p in catalogues}
    assert installed == sources | compiled

    # With -S, the development install is out of reach.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    daemon = Daemon(env={"PYTHONPATH": path})
    daemon.command = [sys.executable, "-S", tmp_path / "site" / "bin" / "funfair", "run", "--sim"]
    daemon.command += ["--socket", daemon.socket, "--state-dir", daemon.state]
    with daemon:
        daemon.call("Start")
        assert (daemon.status()["phase"], daemon.status()["problems"]) == ("playing", [])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two examples, and a package whose games and devices are all broken."""
    folder = tmp_path_factory.mktemp("plug-ins")
    site = folder / "site"
    install(shutil.copytree(EXAMPLE, folder / "copy"), site)
    install(shutil.copytree(EXAMPLE.with_name("tickets"), folder / "tickets"), site)
    (site / "sulky.py").write_text("raise SystemExit('not today')")
    (site / "broken-1.dist-info").mkdir()
    (site / "broken-1.dist-info" / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (site / "broken-1.dist-info" / "entry_points.txt").write_text(
        "[funfair.games]\nsulky = sulky:Game\nmaze = quick_draw:QuickDraw\nnogame = os:getcwd\n"
        "[funfair.devices]\nsulker = sulky:KIND\npump = ticket_dispenser:KIND\n"
    )
    return {"PYTHONPATH": str(site)}


def test_the_examples_own_test_passes(site, tmp_path):
    shutil.copy(EXAMPLE / "test_quick_draw.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "-q"]
    assert subprocess.run(command, cwd=tmp_path, env={**os.environ, **site}).returncode == 0


def test_the_examples_are_found_and_played_and_broken_plug_ins_are_skipped(site):
    keys = ("tickets.type=dispenser", "tickets.pin=13", "tickets.notch_pin=12", "sulker.pin=1")
    devices = [f"--set=devices.{key}" for key in keys]
    with Daemon("tv", "--set", "game=quickdraw", *devices, env=site) as daemon:
        problems = "\n".join(daemon.status()["problems"])
        for cause in ("not today", "another game has that name", "not a subclass", "sulker"):
            assert cause in problems
        daemon.call("Start")
        until(lambda: daemon.screenshot().getpixel((0, 0)) == colours.RED)
        daemon.call("Press", button="red")
        result = until(lambda: daemon.status()["last_result"])
        assert (result["game"], result["outcome"]) == ("quickdraw", "won")

        assert daemon.cli("sim", "set", "tickets", "tickets=20").returncode == 0
        daemon.call("Select", game="lucky-dip")
        daemon.call("Start")
        daemon.call("Press", button="red")
        prize = until(lambda: daemon.status()["phase"] == "over" and daemon.status()["last_result"])
        assert daemon.get("tickets")["tickets"] == 20 - prize["score"]
