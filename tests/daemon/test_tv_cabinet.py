"""config/tv.toml as a whole."""

import subprocess
import sys

import pytest

from funfair.daemon.config.games.catalogue import BUILT_IN
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.doctor.requirements import Requirements

from rig import CONFIGS, Rig


def test_it_needs_no_wire_and_simulates_only_the_balloon_and_the_boats():
    devices = load_config(Source(CONFIGS / "tv.toml")).devices
    needs = Requirements(devices)
    assert (needs.pins, needs.files, needs.matrix) == ({}, {}, None)
    assert [name for name in devices if devices[name].simulate] == ["pump", "valve", "radio"]


@pytest.mark.parametrize("game", BUILT_IN)
def test_each_game_starts_from_the_pad_and_is_seen_and_heard(tmp_path, game):
    with Rig(tmp_path, "tv", f"game={game}") as rig:
        assert {device["state"] for device in rig.status["devices"]} == {"ok"}
        rig.press("start")
        rig.until(lambda: rig.phase == "playing")
        rig.until(lambda: rig.get("matrix")["lit"])
        if game == "simon":  # which is silent until a colour is pressed
            rig.wait(2)
            rig.press("select")
            rig.wait(3)
            rig.set("buttons", red=True)
        rig.until(lambda: rig.get("mp3")["track"] or rig.get("buzzer")["hz"])
        rig.press("stop")
        assert rig.phase != "playing"


def test_a_game_pauses_while_the_tv_is_away(tmp_path):
    with Rig(tmp_path, "tv") as rig:
        rig.do("start")
        rig.fault("matrix", "absent")
        rig.until(lambda: rig.phase == "paused")
        rig.fault("matrix", "none")
        rig.until(lambda: rig.get("matrix")["lit"] and rig.drivers["matrix"].health.state == "ok")
        rig.wait(2)
        rig.press("start")
        assert rig.phase == "playing"


def test_each_step_towards_the_starter_cabinet_is_a_valid_config():
    steps = [
        'devices.buttons.start=[7, "gamepad.start", "key.enter"]',
        'devices.buttons.select=[8, "gamepad.select"]',
        'devices.buttons.stop=[18, "key.esc"]',
        'devices.accelerometer.chip="adxl345"',
        "devices.digits={count = 4, data_pin = 10, clock_pin = 11, latch_pin = 9}",
        'devices.mp3={port = "/dev/serial0"}',
        'devices.matrix={mapping = "adafruit-hat"}',
        "devices.valve.simulate=false",
        "devices.pump.simulate=false",
    ]
    for done in range(1, len(steps) + 1):
        games = load_config(Source(CONFIGS / "tv.toml", steps[:done])).setup.games
        assert [name for name in BUILT_IN if games[name].lacking] == []


def test_a_cabinet_with_no_tv_imports_none_of_it():
    program = f"""
import sys
from pathlib import Path
import funfair.daemon.service
from funfair.daemon.config.loader import Source, load_config
load_config(Source(Path({str(CONFIGS / "funfair.toml")!r})))
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    ours = ("drivers.tv", "sound.alsa", "buses.helper", "miniaudio")
    assert "funfair.drivers.matrix.hub75" in modules
    assert [name for name in modules if any(part in name for part in ours)] == []
