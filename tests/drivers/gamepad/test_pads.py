"""Common pads and a keyboard, with no mapping."""

import pytest

from funfair.drivers.gamepad.controls import KEYS
from funfair.games.coach.shake import Shake
from funfair.games.kit import Tilt

from gamepad_support import BUTTONS, ON_A_PAD, PADS, Desk, pad
from needs import require
from rig import Parts

# The key codes of start, select, L1, and the east, south, north and west buttons.
CODES = {
    "xbox": (315, 314, 310, 305, 304, 308, 307),
    "xbox bluetooth": (315, 158, 310, 305, 304, 308, 307),
    "xbox first bluetooth": (311, 310, 308, 305, 304, 307, 306),
    "ps3": (315, 314, 310, 305, 304, 307, 308),
    "ps4": (315, 314, 310, 305, 304, 307, 308),
    "ps5 with no driver": (313, 312, 308, 306, 305, 307, 304),
    "switch pro": (315, 314, 310, 305, 304, 307, 308),
    "snes": (297, 296, 292, 289, 290, 288, 291),
    "ibuffalo": (295, 294, 292, 288, 289, 290, 291),
    "logitech": (297, 296, 292, 290, 289, 291, 288),
    "8bitdo pro 2": (315, 314, 310, 304, 305, 307, 308),
    "8bitdo zero 2": (315, 314, 310, 304, 305, 307, 308),
    "8bitdo ultimate": (315, 314, 310, 305, 304, 308, 307),
    "shanwan": (313, 312, 308, 305, 306, 304, 307),
    "dragonrise": (297, 296, 292, 289, 290, 288, 291),
}
LEVEL = (0, 0, 1)
LEFT, RIGHT, UP, SPACE = 105, 106, 103, 57


@pytest.mark.parametrize("name", PADS)
def test_each_button_is_where_the_config_says(name):
    with Desk(device := pad(name)) as desk:
        for code in CODES[name]:
            desk.key(device, code)
        assert desk.reports == [(kind, each) for each in BUTTONS for kind in ("press", "release")]


@pytest.mark.parametrize("name", PADS)
def test_it_rests_level_and_its_left_stick_tilts_and_steers(name):
    with Desk(device := pad(name)) as desk:
        assert desk.reading("accelerometer") == LEVEL  # though its axes read 0 until it reports
        least, most = device.axes[0]
        desk.axis(device, 0, round(least + 0.55 * (most - least)))
        assert desk.reading("accelerometer") == LEVEL
        desk.axis(device, 0, most)
        assert desk.reading("accelerometer")[:2] == (0.4, 0)
        desk.axis(device, 1, least)
        assert desk.reading("accelerometer")[:2] == (0.283, 0.283)
        assert desk.reading("sticks") == (1, -1, 0)


@pytest.mark.parametrize(
    ("name", "stick", "trigger"),
    [
        ("xbox", 4, 5),
        ("xbox bluetooth", 5, 9),
        ("xbox first bluetooth", 4, 5),
        ("ps4", 4, 5),
        ("ps5 with no driver", 5, 4),
        ("dragonrise", 5, 2),
    ],
)
def test_aux_is_the_right_stick_and_never_a_trigger(name, stick, trigger):
    with Desk(device := pad(name)) as desk:
        desk.axis(device, trigger, 200, 0)
        assert desk.reading("sticks") == (0, 0, 0)
        desk.axis(device, stick, device.axes[stick][0])
        assert desk.reading("sticks") == (0, 0, 1)


def test_a_d_pad_tilts_whether_it_is_a_hat_or_four_buttons():
    with Desk(hat := pad("xbox"), four := pad("ps3")) as desk:
        desk.axis(hat, 17, 1)
        assert desk.reading("accelerometer")[:2] == (0, -0.4)
        desk.axis(hat, 17, 0)
        desk.key(four, 546, 1)
        assert desk.reading("accelerometer")[:2] == (-0.4, 0)


@pytest.mark.parametrize(("device", "at_rest"), [("accelerometer", LEVEL), ("sticks", (0, 0, 0))])
def test_a_wider_dead_zone_stills_a_worn_stick_and_keeps_its_full_throw(device, at_rest):
    readings = {}
    for percent in (15, 30):
        with Desk(
            worn := pad("xbox"), **{device: ON_A_PAD | {"dead_zone_percent": percent}}
        ) as desk:
            for value in (8192, 32767):
                desk.axis(worn, 0, value)
                readings[percent, value] = desk.reading(device)
    assert readings[15, 8192] != at_rest == readings[30, 8192]
    assert readings[15, 32767] == readings[30, 32767] != at_rest


def test_a_trigger_that_trembles_is_one_press():
    with Desk(device := pad("xbox"), buttons={"red": "gamepad.r2"}) as desk:
        desk.axis(device, 5, 5, 150, 165, 150, 165, 140, 255, 0)
        assert desk.reports == [("press", "red"), ("release", "red")]


def test_a_keyboard_alone_does_everything():
    with Desk() as desk:
        desk.plug(keyboard := desk.keyboard)
        for code in (28, 15, 1, 2, 3, 4, 5):
            desk.key(keyboard, code, 1, 2, 2, 0)
        assert desk.presses == list(BUTTONS)
        desk.key(keyboard, LEFT, 1)
        desk.key(keyboard, 104, 1)
        assert desk.reading("sticks") == (0, 1, 1)
        desk.key(keyboard, RIGHT, 1)
        desk.key(keyboard, UP, 1)
        assert desk.reading("accelerometer")[:2] == (0, 0.4)
        desk.key(keyboard, SPACE, 1)
        shake, felt = Shake(threshold_g=1.5), Tilt(*desk.reading("accelerometer"))
        for tenths in range(12):
            shake.feel(felt, tenths / 10)
        assert shake.progress(1.1) == 1


def test_the_keys_have_the_kernels_names():
    try:
        from evdev import ecodes
    except ImportError:
        require(False, "gcc python3-dev, and then pip install evdev")
    assert {ecodes.ecodes[name.upper().replace(".", "_")]: name for name in KEYS.values()} == KEYS


def test_the_models_take_what_the_chips_models_take():
    buttons = BUTTONS | {"red": "key.r", "green": "gamepad.button30", "blue": "gamepad.axis7-"}
    with Parts(buttons=buttons, accelerometer=ON_A_PAD, sticks=ON_A_PAD) as parts:
        for name in buttons:
            parts.press(name)
        assert [report[1] for report in parts.reports] == [n for n in buttons for _ in range(2)]
        parts.set("accelerometer", x=0.1, y=-0.3, z=0.95)
        assert Desk.reading(parts, "accelerometer")[:2] == (0.1, -0.3)
        parts.set("accelerometer", z=1)
        parts.set("sticks", speed=-0.5, turn=0.25, aux=1)
        parts.set("accelerometer", x=1.8, y=1.4)
        assert Desk.reading(parts, "accelerometer")[2] == 3
        parts.fault("sticks", "absent")
        assert parts.drivers["sticks"].health.state == "down"
        parts.fault("sticks", "none")
        parts.wait(0.1)
        assert Desk.reading(parts, "sticks") == (-0.5, 0.25, 1)
