"""config/tv.toml, with only a keyboard or only a pad."""

import pytest

from funfair.drivers.buses.input_ports import EV_KEY
from funfair.games.engine import DEAF_SECONDS

from bots import BOTS
from rig import Rig

ENTER, ESC, TAB = 28, 1, 15


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "tv") as rig:
        rig.desk = rig.cabinet.hardware.world.inputs
        yield rig


def tap(rig, code):
    for value in (1, 0):
        rig.desk.keyboard.send(EV_KEY, code, value)
        rig.wait(0.05)
    rig.wait(DEAF_SECONDS)


def buttons(rig):
    return next(device for device in rig.status["devices"] if device["name"] == "buttons")


def test_a_keyboard_chooses_starts_and_stops_every_game_and_the_pad_is_named(rig):
    rig.desk.unplug(rig.desk.pad)
    rig.wait()
    assert (buttons(rig)["state"], buttons(rig)["detail"]) == ("ok", "no gamepad is plugged in")
    played = set()
    for _ in BOTS:
        tap(rig, ENTER)
        assert rig.phase == "playing"
        played.add(rig.status["game"])
        tap(rig, ESC)
        assert rig.phase == "idle"
        tap(rig, TAB)
    assert played == set(BOTS)


def test_the_maze_pauses_when_the_only_pad_goes_and_goes_on_when_it_is_back(rig):
    rig.desk.unplug(rig.desk.keyboard)
    rig.press("start")
    rig.desk.unplug(rig.desk.pad)
    rig.wait(0.1)
    assert rig.phase == "paused"
    rig.desk.plug(rig.desk.pad)
    rig.wait(DEAF_SECONDS)
    rig.press("start")
    assert rig.phase == "playing"
