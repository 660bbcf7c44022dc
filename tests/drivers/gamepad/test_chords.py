"""From the games to the text console, and back."""

import pytest

from funfair.drivers.buses.input_ports import EV_KEY
from funfair.drivers.gamepad import chords
from funfair.drivers.gamepad.controls import KEYS
from funfair.drivers.sim.gamepad.ports import SimDevice

from chips_support import cause, state
from gamepad_support import PICADE_KEYS, Desk, picade

CTRL, ALT, F2, F12, ENTER = 29, 56, 60, 88, 28
BUS_BLUETOOTH = 5
TV = {"chip": "hdmi"}


def strike(desk, keyboard, *keys):
    for value in (1, 0):
        for key in keys:
            keyboard.send(EV_KEY, key, value)
    desk.wait(0.5)


def cabinet(*devices, start="key.enter"):
    return Desk(*devices, matrix=TV, buttons={"start": start})


@pytest.mark.parametrize("start", ["key.enter", "gamepad.start", 7])
@pytest.mark.parametrize("way_back", ["chord", "unplug", "wait"])
def test_the_owner_plugs_a_keyboard_in_reaches_the_console_and_comes_back(
    start, way_back, monkeypatch
):
    monkeypatch.setattr(chords, "IDLE_SECONDS", 5)
    with cabinet(start=start) as desk:
        desk.plug(keyboard := desk.keyboard)
        assert bool(keyboard.grabbed_by) == (start == "key.enter")
        strike(desk, keyboard, CTRL, ALT, F2)
        for _ in range(3):  # typing keeps it there
            desk.wait(3)
            assert "press Ctrl+Alt+F12" in cause(desk, "matrix")
            assert not keyboard.grabbed_by
            strike(desk, keyboard, ENTER)
        assert desk.reports == []
        if way_back == "chord":
            strike(desk, keyboard, CTRL, ALT, F12)
        elif way_back == "unplug":
            desk.unplug(keyboard)
            desk.plug(keyboard)
        else:
            desk.wait(5)
        desk.wait(0.5)
        assert state(desk, "matrix") == "ok"
        strike(desk, keyboard, ENTER)
        assert bool(keyboard.grabbed_by) == bool(desk.presses) == (start == "key.enter")


def test_the_cabinets_own_controls_never_lead_there():
    own, wireless = SimDevice("own", KEYS, {}), SimDevice("far", KEYS, {}, bustype=BUS_BLUETOOTH)
    with cabinet(own, panel := picade()) as desk:
        strike(desk, own, CTRL, ALT, F2)
        strike(desk, panel, *PICADE_KEYS)
        desk.plug(wireless)
        strike(desk, wireless, CTRL, ALT, F2)
        desk.plug(desk.keyboard)
        desk.wait(chords.NEW_SECONDS)
        strike(desk, desk.keyboard, CTRL, ALT, F2)
        assert state(desk, "matrix") == "ok"
        assert all(each.grabbed_by for each in (own, panel, wireless, desk.keyboard))


def test_a_key_that_works_a_button_is_no_part_of_the_chord():
    with cabinet(start="key.f2") as desk:
        desk.plug(desk.keyboard)
        strike(desk, desk.keyboard, CTRL, ALT, F2)
        assert state(desk, "matrix") == "ok"
