import os

import pytest

from funfair.daemon.config.conversion import read_table
from funfair.daemon.doctor.gamepads import gamepads
from funfair.daemon.doctor.machine import Machine
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.buttons import ButtonSettings
from funfair.drivers.gamepad.tilt import GamepadTiltSettings

# As capabilities/key has them.
XBOX_PAD = "7cdb000000000000 0 0 0 0"
KEYBOARD = "1000000000007 ff9f207ac14057ff febeffdfffefffff fffffffffffffffe"
TOUCHPAD = "2420 10000 0 0 0 0"
PICADE = "10168000000000 300340031800002"
BUTTONS = {"start": ["gamepad.start", "key.enter"], "stop": [18, "key.esc"], "red": "gamepad.east"}


@pytest.fixture
def problems(tmp_path):
    def write(name, text, mode=0o644):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def problems(*plugged, buttons=BUTTONS, mode=0o660, lacking=None, bus="0003", **devices):
        write("etc/passwd", f"funfair:x:{os.getuid() + 1}:1::/:/bin/false\n")
        write("etc/group", f"input:x:{(tmp_path / 'etc/passwd').stat().st_gid}:\n")
        for number, keys in enumerate(plugged):
            write(f"dev/input/event{number}", "", mode)
            write(f"sys/class/input/event{number}/device/capabilities/key", f"{keys}\n")
            write(f"sys/class/input/event{number}/device/capabilities/abs", "3003f\n")
            write(f"sys/class/input/event{number}/device/id/bustype", f"{bus}\n")
        needs = Requirements({"buttons": read_table(buttons, ButtonSettings, ""), **devices})
        machine = Machine(tmp_path, lambda library: library != lacking)
        return [problem.what for problem in gamepads(machine, needs)]

    return problems


def test_a_pad_is_enough(problems):
    assert problems(XBOX_PAD, accelerometer=GamepadTiltSettings()) == []


def test_what_a_keyboard_cannot_work_is_named(problems):
    assert problems(KEYBOARD, TOUCHPAD, accelerometer=GamepadTiltSettings()) == [
        "no gamepad is plugged in, so nothing works devices.buttons.red"
    ]


def test_a_picade_is_judged_by_its_keys_and_an_hdmi_socket_is_no_keyboard(problems):
    buttons = {"start": "key.enter", "select": "key.tab"}
    assert problems(PICADE, buttons=buttons, accelerometer=GamepadTiltSettings()) == [
        "nothing that is plugged in has key.tab, so nothing works devices.buttons.select"
    ]
    assert problems(PICADE, buttons={"start": "key.enter"}, bus="001e") == [
        "no keyboard is plugged in, so nothing works devices.buttons.start"
    ]


def test_a_device_that_the_service_may_not_open(problems):
    assert problems(TOUCHPAD, XBOX_PAD, mode=0o600) == [
        "the service may not open /dev/input/event1"
    ]


def test_a_missing_library_matters_only_with_a_gamepad(problems):
    assert problems(buttons={"start": 7}, lacking="evdev") == []
    assert "evdev" in problems(XBOX_PAD, lacking="evdev")[0]
