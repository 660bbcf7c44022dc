"""Devices that come and go, or cannot be had."""

import errno
import select
import shutil
import sys
from types import SimpleNamespace

import pytest

from funfair.drivers.buses.input_ports import BUS_CEC, EV_KEY, EV_SYN, SYN_DROPPED, LinuxInputs
from funfair.drivers.sim.gamepad.ports import SimDevice

from chips_support import cause, state
from gamepad_support import Desk, pad, picade

START, ENTER = 315, 28
DEVICES = ("buttons", "accelerometer", "sticks")
TAP = [("press", "start"), ("release", "start")]


def test_with_nothing_plugged_in_all_is_down_until_something_is():
    with Desk() as desk:
        assert {cause(desk, name) for name in DEVICES} == {"no gamepad or keyboard is plugged in"}
        assert desk.board.buses["input"].next_due > desk.time.now() + 1  # nothing is polled
        desk.plug(device := pad("xbox"))
        assert {state(desk, name) for name in DEVICES} == {"ok"}
        desk.key(device, START)
        assert desk.reports == TAP


def test_what_was_held_is_let_go_when_its_pad_goes_and_the_keyboard_plays_on():
    with Desk(device := pad("xbox")) as desk:
        desk.plug(desk.keyboard)
        assert desk.drivers["buttons"].note is None
        desk.key(device, START, 1)
        desk.axis(device, 0, 32767)
        desk.unplug(device)
        assert desk.reports == TAP
        assert desk.reading("accelerometer") == (0, 0, 1)
        assert {state(desk, name) for name in DEVICES} == {"ok"}
        assert desk.drivers["buttons"].note == "no gamepad is plugged in"


def test_wires_play_on_and_the_buttons_that_are_lost_are_named():
    with Desk(buttons={"start": [7, "gamepad.start"], "red": "gamepad.east"}) as desk:
        assert state(desk, "buttons") == "ok"
        assert desk.drivers["buttons"].note == "no gamepad is plugged in, so nothing works red"
        desk.press("start")
        assert desk.reports == TAP


def test_a_button_is_down_while_any_of_its_sources_is():
    one, two = pad("xbox"), pad("ps4")
    with Desk(one, two, buttons={"start": [7, 8, "gamepad.start"]}) as desk:
        moves = [
            lambda down: desk.world.pi_wires[7].ground(down),
            lambda down: desk.key(one, START, down),
            lambda down: desk.key(two, START, down),
            lambda down: desk.world.pi_wires[8].ground(down),
        ]
        for down in (True, False):
            for move in moves:
                assert len(desk.reports) < 2
                move(down)
                desk.wait(0.05)
        assert desk.reports == TAP


def test_only_what_the_config_uses_is_taken_from_the_console():
    motion = SimDevice("Motion Sensors", [], dict.fromkeys(range(6), (-512, 511)))
    touchpad = SimDevice("Touchpad", [272, 325, 330], {0: (0, 1919), 1: (0, 941)})
    hdmi = SimDevice("vc4-hdmi-0", [ENTER, 103, 105, 106, 108, 352], {}, bustype=BUS_CEC)
    power = SimDevice("pwr_button", [116], {})
    others = (motion, touchpad, hdmi, power)
    with Desk(*others) as desk:
        assert state(desk, "buttons") == "down"
        desk.plug(desk.keyboard)
        assert desk.keyboard.grabbed_by
        assert not any(device.grabbed_by for device in others)
    assert not desk.keyboard.grabbed_by
    with Desk(buttons={"start": "gamepad.start"}) as desk:
        desk.plug(desk.keyboard)
        assert not desk.keyboard.grabbed_by


def test_a_picades_panel_plays_and_the_keys_that_it_lacks_are_named():
    with Desk(panel := picade()) as desk:
        assert {state(desk, name) for name in DEVICES} == {"ok"}
        desk.key(panel, ENTER)
        assert desk.reports == TAP
        desk.key(panel, 105, 1)
        assert desk.reading("accelerometer")[:2] == (-0.4, 0)
        assert desk.drivers["accelerometer"].note is None
        note = desk.drivers["buttons"].note
        assert note.startswith("nothing that is plugged in has key.tab or key.1")
        assert note.endswith("so nothing works select, red, green, yellow, blue")


def test_a_keypad_is_taken_only_if_it_has_a_key_of_the_configs():
    keypad, other = SimDevice("Keypad", [96, 82], {}), SimDevice("gpio-key", [59], {})
    with Desk(keypad, other, buttons={"start": "key.kpenter"}) as desk:
        desk.key(keypad, 96)
        assert desk.reports == TAP
        assert not other.grabbed_by


def test_a_pad_that_lacks_the_configs_controls_is_not_ok():
    tilt = {"chip": "gamepad", "up": "gamepad.right_stick_up"}
    with Desk(pad("snes"), buttons={"start": "gamepad.home"}, accelerometer=tilt) as desk:
        assert cause(desk, "buttons") == "nothing that is plugged in has gamepad.home"
        assert cause(desk, "accelerometer").endswith("right_stick_up, so nothing works up")


def test_a_pad_may_get_the_number_that_a_mouse_had():
    with Desk(mouse := SimDevice("Mouse", [272], {})) as desk:
        desk.inputs.unplug(mouse)
        desk.plug(pad("snes"))
        assert state(desk, "buttons") == "ok"


def test_the_enter_that_started_the_daemon_starts_no_game():
    desk = Desk()
    desk.keyboard.send(EV_KEY, ENTER, 1)
    desk.inputs.plug(desk.keyboard)
    with desk:
        desk.key(desk.keyboard, ENTER, 2, 2, 0)
        assert desk.reports == []


def test_a_release_that_the_kernel_dropped_is_not_lost():
    with Desk(device := pad("xbox")) as desk:
        desk.key(device, START, 1)
        device.values.clear()
        device.send(EV_SYN, SYN_DROPPED, 0)
        desk.wait()
        assert desk.reports == TAP


@pytest.mark.parametrize(
    ("number", "words"), [(errno.EACCES, "no permission"), (errno.EBUSY, "another program")]
)
def test_a_pad_that_cannot_be_had_is_named_and_tried_again(number, words):
    def refuse(_path):
        raise OSError(number, "refused")

    desk = Desk(pad("xbox"), buttons={"start": "gamepad.start"})
    desk.inputs.open = refuse
    with desk:
        assert cause(desk, "buttons").startswith(f"no gamepad: {words}")
        del desk.inputs.open
        desk.wait(1)
        assert state(desk, "buttons") == "ok"


def test_a_missing_library_is_named_and_spares_the_wires(monkeypatch):
    monkeypatch.setitem(sys.modules, "evdev", None)
    desk = Desk(buttons={"start": [7, "key.enter"]})
    desk.board.buses["input"]._open_folder = LinuxInputs
    with desk:
        assert state(desk, "buttons") == "ok"
        assert "the evdev library is missing" in desk.drivers["buttons"].note


def test_inotify_tells_of_a_device_even_if_its_folder_comes_and_goes(tmp_path, monkeypatch):
    def is_ready():
        return bool(select.select([inputs], [], [], 0)[0])

    monkeypatch.setitem(sys.modules, "evdev", SimpleNamespace(InputDevice=None))
    folder = tmp_path / "input"
    inputs = LinuxInputs(folder)
    for _ in range(2):
        inputs.changed_paths()
        assert (inputs.paths(), is_ready()) == ([], False)
        folder.mkdir()
        assert is_ready()
        inputs.changed_paths()
        assert inputs.paths() == []
        (event := folder / "event0").touch()
        (folder / "js0").touch()
        assert str(event) in inputs.changed_paths()
        assert (inputs.paths(), is_ready()) == ([str(event)], False)
        event.chmod(0o660)
        assert inputs.changed_paths() == {str(event)}
        shutil.rmtree(folder)
    inputs.close()
