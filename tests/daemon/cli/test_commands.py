import contextlib
import json
import os
import sqlite3
import subprocess

import pytest
from click.testing import CliRunner
from PIL import Image

from funfair.daemon.cli import COMMANDS, main

from live import CONFIGS, FUNFAIR, Daemon, funfair, until


@pytest.fixture(scope="module")
def shared_daemon():
    with Daemon() as daemon:
        yield daemon


@pytest.fixture
def daemon(shared_daemon):
    shared_daemon.call("Stop")
    shared_daemon.call("Select", game="maze")
    return shared_daemon


@pytest.fixture
def run(daemon):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["--socket", str(daemon.socket), *map(str, arguments)])
        assert result.exit_code == status, result.output
        return result.output

    return run


def test_every_command_has_help():
    listing = CliRunner().invoke(main, ["--help"]).output
    for command in COMMANDS:
        assert f"  {command} " in listing or command == "matrix-helper"
        assert CliRunner().invoke(main, [command, "--help"]).exit_code == 0


def test_status_says_that_the_cabinet_is_closed(run):
    run("close")
    closed = run("status")
    run("open")
    assert "maze, idle (closed)" in closed
    assert "closed" not in run("status")


def test_closing_until_a_date(run):
    assert "write 2127-01-02 for 2 January or" in run("close", "--until", "1/2/2127", status=1)
    assert "give a later date" in run("close", "--until", "2001-01-01", status=1)
    run("close", "--until", "24 Dec 2127")
    closed = run("status")
    run("open")
    assert "Wednesday 2127-12-24 00:00" in closed


def test_a_play_from_the_command_line(run):
    run("select", "Simon")
    run("start")
    run("pause")
    assert "simon, paused" in run("status")
    assert "cannot start while the cabinet is paused" in run("start", status=1)
    run("resume")
    run("volume", 3)
    run("press", "STOP")
    status = json.loads(run("status", "--json"))
    assert (status["phase"], status["volume"]) == ("idle", 3)
    assert "stopped" in run("scores", "simon", "--history")
    assert run("scores", "simon") == "No scores yet.\n"
    assert "Tilt Maze" in run("games")


def test_scores_are_listed_and_cleared():
    with Daemon("maze") as daemon:
        play = (9, "maze", "won", 4321, "2026-12-25T18:00:00Z", 1, 1)
        with contextlib.closing(sqlite3.connect(daemon.state / "scores.sqlite3")) as file, file:
            file.execute("INSERT INTO plays VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", play)
        assert "4321" in daemon.cli("scores").stdout
        daemon.cli("scores", "--clear")
        assert daemon.cli("scores").stdout == "No scores yet.\n"
        assert "4321" in daemon.cli("scores", "--history").stdout


def test_the_simulated_world_in_plain_words(run, daemon):
    run("start")
    left, top = daemon.status()["details"]["ball"]
    run("sim", "tilt", "up", "left")
    until(lambda: (ball := daemon.status()["details"]["ball"])[0] < left and ball[1] < top)
    run("sim", "tilt", "level")
    until(lambda: json.loads(run("sim", "show", "mp3"))["track"] == 2)
    run("sim", "unplug", "accelerometer")
    until(lambda: "no answer at 0x53" in run("status"))
    run("sim", "plug", "accelerometer")
    until(lambda: daemon.device("accelerometer")["state"] == "ok")
    run("sim", "press", "stop")
    until(lambda: daemon.status()["phase"] == "idle")


def test_a_screenshot_has_one_pixel_for_each_led(run, tmp_path):
    for display, size in (("matrix", (64, 64)), ("lcd", (320, 240))):
        run("screenshot", tmp_path / "shot.png", "--display", display)
        with Image.open(tmp_path / "shot.png") as shot:
            assert shot.size == size
    assert "cannot write" in run("screenshot", tmp_path / "no" / "shot.png", status=1)


def test_watch_prints_a_line_at_each_change(daemon):
    command = [FUNFAIR, "watch", "--socket", daemon.socket]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:
        try:
            assert watch.stdout.readline().startswith("maze, idle")
            daemon.call("Start")
            until(lambda: watch.stdout.readline().startswith("maze, playing"))
        finally:
            watch.terminate()


def test_with_no_daemon_a_client_says_what_to_do(tmp_path):
    refused = funfair("status", env={**os.environ, "FUNFAIR_SOCKET": str(tmp_path / "none")})
    assert (refused.returncode, "systemctl start funfair" in refused.stderr) == (1, True)


def test_a_client_finds_the_users_own_daemon():
    daemon = Daemon()
    daemon.env |= {"XDG_RUNTIME_DIR": str(daemon.folder), "XDG_STATE_HOME": str(daemon.folder)}
    daemon.command = [FUNFAIR, "run", "--sim"]
    daemon.socket = daemon.folder / "funfair" / "control.sock"
    with daemon:
        assert "maze, idle" in funfair("status", env=daemon.env).stdout
        assert (daemon.folder / "funfair" / "scores.sqlite3").exists()


def test_check_prints_the_wiring():
    printed = CliRunner().invoke(main, ["check", "--config", str(CONFIGS / "maze.toml")]).output
    assert ["buttons", "start", "GPIO7", "26"] in [line.split() for line in printed.splitlines()]
    assert "can play maze." in printed
