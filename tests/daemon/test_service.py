"""The daemon as a process: its socket file, its signals and its reloads."""

import shutil
import signal
import subprocess
import sys

import pytest

from funfair.daemon.client.blocking import ClientError

from live import CONFIGS, Daemon, funfair, until

MAZE = (CONFIGS / "maze.toml").read_text()


@pytest.fixture
def config(tmp_path):
    (tmp_path / "my.toml").write_text(MAZE)
    return tmp_path / "my.toml"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_play_and_the_daemon_tidily(how):
    with Daemon() as daemon:
        daemon.call("Start")
        assert daemon.end(how) == 0
        assert not daemon.socket.exists()
        assert "Traceback" not in daemon.log
        assert [play["outcome"] for play in daemon.start().call("History")["plays"]] == ["stopped"]


def test_a_stale_socket_is_replaced_and_a_live_one_is_not():
    with Daemon("maze") as daemon:
        daemon.end(signal.SIGKILL)
        assert daemon.socket.exists()
        daemon.start()
        second = funfair(*daemon.command[1:])
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert daemon.cli("status").returncode == 0


def test_a_file_in_the_sockets_place_is_left_alone(config):
    refused = funfair("run", "--sim", "--socket", config, "--state-dir", config.parent)
    assert (refused.returncode, "not a socket" in refused.stderr) == (1, True)
    assert config.read_text() == MAZE


@pytest.mark.parametrize("command", ["run", "check"])
def test_a_mistake_is_one_line_and_status_78(config, command):
    config.write_text(MAZE.replace("game =", "gmae ="))
    refused = funfair(command, "--config", config)
    assert refused.returncode == 78
    assert refused.stderr == f"{config}: gmae: unknown key; did you mean game?\n"


def test_a_bad_reload_leaves_the_play_and_a_good_one_rewires(config):
    with Daemon(config) as daemon:
        daemon.call("Start")
        config.write_text(MAZE.replace("volume", "volum"))
        with pytest.raises(ClientError, match="did you mean volume"):
            daemon.call("Reload")
        assert daemon.cli("reload").returncode == 78
        daemon.process.send_signal(signal.SIGHUP)
        until(lambda: daemon.log.count("the running config stays") == 3)
        assert daemon.status()["phase"] == "playing"

        config.write_text(MAZE + "[devices.leds]\nred = 25\n")
        daemon.call("Reload")
        assert (daemon.status()["phase"], daemon.device("leds")["state"]) == ("idle", "ok")

        config.write_text(MAZE.replace("volume = 20", "volume = 5"))
        daemon.process.send_signal(signal.SIGHUP)
        until(lambda: daemon.log.count("reloaded /") == 2)
        until(lambda: daemon.get("mp3")["volume"] == 5)
        assert "Traceback" not in daemon.log


def test_a_real_device_that_is_missing_is_down_and_never_simulated(tmp_path):
    flags = ["--real", "mp3", "--set", f"devices.mp3.port={tmp_path}/ttyUSB9"]
    with Daemon("maze", *flags) as daemon:
        mp3 = daemon.device("mp3")
        assert (mp3["state"], mp3["simulated"]) == ("down", False)
        assert "ttyUSB9 does not exist" in mp3["detail"]
        daemon.call("Start")
        assert daemon.status()["phase"] == "playing"


def test_a_seed_makes_the_luck_repeatable():
    def first_maze(seed):
        with Daemon("maze", "--seed", seed) as daemon:
            daemon.call("Start")
            daemon.call("Stop")
            path = until(lambda: next(daemon.state.glob("recordings/*"), None))
            return until(path.read_text).splitlines()[0]

    assert first_maze(1) == first_maze(1) != first_maze(2)


def test_heavy_libraries_stay_out_of_the_daemon():
    with Daemon(env={"PYTHONPROFILEIMPORTTIME": "1"}) as daemon:
        daemon.call("Start")
        imported = {line.rpartition("|")[2].strip() for line in daemon.log.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"numpy", "pydantic", "aiohttp", "asyncio", "rich", "reportlab"}


BREAKS_AT_A_CALL = """
import itertools
from funfair.daemon.cli import main
from funfair.games.engine import Engine

def begin(*arguments, original=Engine.__init__, calls=itertools.count(1)):
    if next(calls) == {call}:
        raise MemoryError
    original(*arguments)

Engine.__init__ = begin
main()
"""


def breaking(call):
    daemon = Daemon("maze")
    daemon.command[:1] = [sys.executable, "-P", "-c", BREAKS_AT_A_CALL.format(call=call)]
    return daemon


def test_a_start_that_fails_half_way_ends_the_process():
    daemon = breaking(1)
    ended = subprocess.run(daemon.command, capture_output=True, text=True, timeout=60)
    shutil.rmtree(daemon.folder)
    assert (ended.returncode, "could not be started" in ended.stderr) == (1, True)


def test_a_reload_that_fails_half_way_says_so_and_ends_the_process():
    with breaking(2) as daemon:
        assert daemon.cli("reload").returncode == 1
        assert daemon.process.wait(60) == 1
        assert "failed half-way" in daemon.log


def test_a_reload_finds_a_mended_calibration():
    daemon = Daemon("balloon")
    daemon.state.mkdir()
    (daemon.state / "calibration.json").write_text('{"version": 1,}')
    with daemon:
        assert daemon.device("pump")["state"] == "down"
        (daemon.state / "calibration.json").write_text('{"version": 1}')
        daemon.call("Reload")
        assert (daemon.device("pump")["state"], daemon.status()["problems"]) == ("ok", [])
