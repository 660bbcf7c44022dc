"""Third boot: nobody has touched the cabinet since the power came on."""

import io
import json
import os
import re
import signal
import time
import urllib.request
from pathlib import Path
from zipfile import ZipFile

import pytest
from guest import (
    CONFIG,
    WIRING,
    await_successor,
    device,
    exposure,
    journal,
    plays,
    press,
    restart,
    shell,
    status,
    unit,
    until,
)

START, STOP = 7, 18


def panel_log():
    return [entry["MESSAGE"] for entry in journal("SYSLOG_IDENTIFIER=funfair-matrix")]


def test_it_is_up_after_boot():
    assert (unit("ActiveState"), unit("NRestarts")) == ("active", "0")
    assert unit("StatusText").startswith("maze: idle")
    for name in ("buttons", "buzzer", "accelerometer", "matrix"):
        until(lambda name=name: device(name)["state"] == "ok")
        assert not device(name)["simulated"]


def test_the_log_of_the_boot_before_is_kept():
    assert "is ready" in shell("journalctl --unit funfair --boot -1")


def test_it_runs_unprivileged_in_its_sandbox():
    process = Path(f"/proc/{unit('MainPID')}")

    assert process.owner() == "funfair"
    assert re.search(r"^CapBnd:\s0+$.*^Seccomp:\s2$", (process / "status").read_text(), re.M | re.S)
    assert exposure() <= 2.0
    assert (process / "timerslack_ns").read_text() == "1000\n"


def test_frames_reach_the_matrix_helper():
    until(lambda: "panel lit at 64x64" in panel_log(), step=1)


def test_a_member_of_the_group_gets_status_and_a_stranger_does_not():
    assert json.loads(shell("funfair status --json", "owner"))["phase"] == "idle"
    assert "no permission" in shell("funfair status", "stranger", status=1)


def test_a_press_on_a_real_line_starts_the_maze_and_a_tilt_over_i2c_rolls_the_ball():
    press(START, "playing")
    ball = status()["details"]["ball"]
    time.sleep(1)
    assert status()["details"]["ball"] == ball

    # Half a g to the right, and half a g towards the player.
    shell("busybox i2cset -y 1 0x53 0x32 0x80 0x00 0x80 0xFF i")
    until(lambda: status()["details"]["ball"] != ball)
    shell("busybox i2cset -y 1 0x53 0x32 0 0 0 0 i")


def test_the_game_ends_and_its_score_is_stored():
    until(lambda: (status()["last_result"] or {}).get("stored"), seconds=120, step=0.5)

    result = status()["last_result"]
    stored = {play["play_id"]: (play["game"], play["score"]) for play in plays()}
    assert stored[result["play_id"]] == ("maze", result["score"])
    press(STOP, "idle")


def test_the_doctor_names_a_chip_that_does_not_answer():
    shell("busybox i2cset -y 1 0x53 0x00 0x00 && busybox i2cset -y 1 0x53 0x2D 0x00")
    until(lambda: "not an ADXL345" in (device("accelerometer")["detail"] or ""))

    said = shell("funfair doctor", "owner", status=1)
    shell("busybox i2cset -y 1 0x53 0x00 0xE5")

    assert re.findall(r"FAIL +(.*)", said) == ["Buses", "Devices"], said
    assert "there is no /dev/ttyUSB0 for mp3" in said
    assert "accelerometer is down" in said
    assert journal("FUNFAIR_DEVICE=accelerometer", "PRIORITY=4")
    until(lambda: device("accelerometer")["state"] == "ok")


def test_an_adapter_that_is_plugged_in_later_gets_through_the_sandbox():
    assert "does not exist" in device("mp3")["detail"]

    shell("modprobe ftdi_sio")

    # There is no module behind the adapter, and the daemon can know that only by opening it.
    until(lambda: "no answer" in device("mp3")["detail"])


def test_the_panel_unit_serves_its_page_and_a_backup():
    def page():
        try:
            return urllib.request.urlopen("http://127.0.0.1:8099/").read().decode()
        except OSError:
            return None

    CONFIG.with_name("panel.env").write_text("FUNFAIR_PANEL_OPTIONS=--port 8099\n")
    shell("systemctl start funfair-panel")

    assert "Funfair" in until(page, step=0.5)
    backup = urllib.request.urlopen("http://127.0.0.1:8099/download/backup", b"").read()
    assert "scores.sqlite3" in " ".join(ZipFile(io.BytesIO(backup)).namelist())
    assert (unit("NRestarts", "funfair-panel"), unit("DynamicUser", "funfair-panel")) == (
        "0",
        "yes",
    )
    shell("systemctl stop funfair-panel")


def test_reload_takes_a_good_config_and_refuses_a_bad_one():
    pid = unit("MainPID")

    CONFIG.write_text("volume = 7\n" + WIRING.read_text())
    shell("systemctl reload funfair")
    CONFIG.write_text("volume = 99\n" + WIRING.read_text())
    shell("systemctl reload funfair", status=None)

    assert (status()["volume"], unit("MainPID")) == (7, pid)
    CONFIG.write_text(WIRING.read_text())


def test_a_frozen_daemon_is_killed_and_restarted():
    pid = unit("MainPID")

    os.kill(int(pid), signal.SIGSTOP)
    await_successor(pid)

    assert journal("UNIT=funfair.service", "UNIT_RESULT=watchdog")
    assert unit("NRestarts") == "1"
    until(lambda: device("matrix")["state"] == "ok")


def test_a_matrix_helper_that_crashes_is_replaced():
    lit = panel_log().count("panel lit at 64x64")

    shell("systemctl kill --signal SEGV 'funfair-matrix@*'")

    until(lambda: panel_log().count("panel lit at 64x64") > lit, step=1)


def test_a_matrix_helper_that_is_told_to_stop_blanks_the_panel():
    blanked, lit = panel_log().count("panel blanked"), panel_log().count("panel lit at 64x64")

    shell("systemctl stop 'funfair-matrix@*'")

    assert panel_log().count("panel blanked") == blanked + 1
    until(lambda: panel_log().count("panel lit at 64x64") > lit, step=1)


def test_a_stopped_service_blanks_the_panel_and_no_client_restarts_it():
    blanked = panel_log().count("panel blanked")

    shell("systemctl stop funfair")

    assert "no daemon is running" in shell("funfair status", "owner", status=1)
    assert (unit("ActiveState"), unit("Result")) == ("inactive", "success")
    assert panel_log().count("panel blanked") == blanked + 1


def test_an_owner_tries_a_game_of_their_own_and_saves_a_mistake(mended_afterwards):
    game = CONFIG.with_name("snake.py")
    source = Path("/payload/funfair/docs/example/snake/snake.py").read_text()
    game.write_text(source)
    shell(f"systemctl set-environment FUNFAIR_GAME_FILE={game} && systemctl restart funfair")
    shell("systemctl unset-environment FUNFAIR_GAME_FILE")

    def is_reported():
        return any("snake.py, line" in problem for problem in status()["problems"])

    assert status()["game"] == "snake"
    game.write_text(source + "def (\n")
    until(is_reported, seconds=10, step=0.5)
    game.write_text(source)
    until(lambda: not is_reported(), seconds=10, step=0.5)


@pytest.fixture
def mended_afterwards():
    yield
    restart(WIRING.read_text())


def test_a_bad_config_fails_once_and_status_says_why(mended_afterwards):
    CONFIG.write_text("volum = 7\n" + WIRING.read_text())

    shell("systemctl restart funfair", status=None)
    time.sleep(5)  # well past RestartSec

    assert (unit("ActiveState"), unit("ExecMainStatus")) == ("failed", "78")
    assert len(journal("UNIT=funfair.service", "COMMAND=ExecStart", "EXIT_STATUS=78")) == 1
    assert "did you mean volume?" in shell("systemctl status --full funfair", status=3)
