"""The config's names for controls, and the self-test that finds them."""

import tomllib

import pytest

from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.errors import ConfigError
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buttons import ButtonSettings
from funfair.drivers.core.operator import ProcedureError
from funfair.drivers.sim.gamepad.ports import SimDevice

from chips_support import Person
from gamepad_support import BYTE, ON_A_PAD, Desk, pad


def read(**table):
    return read_table(table, ButtonSettings, "devices.buttons")


def test_names_are_read_as_people_type_them():
    settings = read(start=[" Key.Return ", "BOARD12", "GAMEPAD.Start"], stop="key.escape")
    assert list(map(str, settings.start)) == ["key.enter", "GPIO18", "gamepad.start"]
    assert settings.stop == ("key.esc",)
    (on_a_chip, key) = read(extra={"one": ["Keypad.1", "key.1"]}).sources["one"]
    assert (on_a_chip.chip, key) == ("keypad", "key.1")


@pytest.mark.parametrize(
    ("written", "advice"),
    [
        ("key.entre", 'did you mean "key.enter"'),
        ("keyboard.space", 'did you mean "key.space"'),
        ([7, "gamepad.strat"], 'did you mean "gamepad.start"'),
        ("gamepad.a", "south, east, west or north"),
        ("gamepad.button0", "gamepads.md lists all"),
        ("key." + "x" * 100_000, "gamepads.md lists all"),
        ("enter", '"key.enter"'),
    ],
    ids=range(7),
)
def test_an_unknown_name_is_refused_with_help(written, advice):
    with pytest.raises(ConfigError, match=f"devices.buttons.start.*{advice}"):
        read(start=written)


def test_one_control_cannot_work_two_buttons():
    with pytest.raises(SettingError, match=r"key\.enter works start already"):
        list(read(start="key.enter", stop=["key.esc", "key.enter"]).claims())


def person_who(desk, *moves):
    """Makes the next move at each request to press something."""
    remaining = iter(moves)
    return Person(desk, lambda line: "ress " in line and next(remaining)())


def test_a_pad_that_suits_the_config_passes_after_the_wires():
    buttons = {"start": "gamepad.start", "stop": [18, "gamepad.l1"]}
    with Desk(device := pad("snes"), buttons=buttons) as desk:
        taps = [lambda code=code: desk.key(device, code) for code in (297, 292)]
        person = person_who(desk, lambda: desk.press("stop"), *taps)
        person.self_test("buttons")
        assert person.lines == [
            "Press stop, on GPIO18.",
            "On the gamepad or keyboard, press start.",
            "On the gamepad or keyboard, press stop.",
        ]


def test_a_pad_does_not_pass_for_a_dead_wire():
    with Desk(device := pad("snes"), buttons={"stop": [18, "gamepad.l1"]}) as desk:
        person = person_who(desk, lambda: desk.key(device, 292))
        with pytest.raises(ProcedureError, match="not the stop on GPIO18"):
            person.self_test("buttons")


def test_an_encoder_that_is_wired_anyhow_is_learnt_and_then_works():
    buttons = {
        "start": ["gamepad.start", "key.enter"],
        "red": "gamepad.east",
        "blue": "gamepad.west",
    }
    codes = (289, 297, 291)
    with Desk(device := pad("dragonrise"), buttons=buttons) as desk:
        taps = [lambda code=code: desk.key(device, code) for code in (289, *codes)]
        person = person_who(desk, *taps)
        with pytest.raises(ProcedureError, match="put the lines above"):
            person.self_test("buttons")
    assert "That one is start already. Press another for red." in person.lines
    learnt = tomllib.loads(person.lines[-1])["devices"]["buttons"]
    assert learnt == {"start": ["key.enter", "gamepad.east"], "red": ["gamepad.start"]}
    with Desk(device, buttons=buttons | learnt) as desk:
        for code in codes:
            desk.key(device, code)
        assert desk.presses == list(buttons)


def test_a_d_pad_on_odd_axes_is_learnt_by_their_numbers():
    device = SimDevice("Odd", range(288, 304), dict.fromkeys((0, 1, 6, 7), BYTE))
    with Desk(device, accelerometer=ON_A_PAD) as desk:
        pushes = [
            lambda axis=axis, end=end: desk.axis(device, axis, end, 127)
            for axis in (6, 7)
            for end in BYTE
        ]
        person = person_who(desk, *pushes, lambda: desk.key(device, 303))
        with pytest.raises(ProcedureError):
            person.self_test("accelerometer")
    learnt = tomllib.loads(person.lines[-1])["devices"]["accelerometer"]
    assert learnt["shake"] == ["key.space", "gamepad.button16"]
    with Desk(device, accelerometer=ON_A_PAD | learnt) as desk:
        desk.axis(device, 7, 0)
        assert desk.reading("accelerometer")[:2] == (0, 0.4)


@pytest.mark.parametrize(("values", "advice"), [((0,), "nothing was pressed"), ((1,), "never let")])
def test_a_dead_or_sticking_button_fails(values, advice):
    with Desk(device := pad("snes"), buttons={"start": "gamepad.start"}) as desk:
        person = person_who(desk, lambda: desk.key(device, 297, *values))
        with pytest.raises(ProcedureError, match=advice):
            person.self_test("buttons")


def test_a_worn_stick_is_given_its_dead_zone():
    with Desk(device := pad("xbox"), accelerometer=ON_A_PAD) as desk:
        ends = ((0, -32768), (0, 32767), (1, -32768), (1, 32767))
        moves = [lambda a=axis, end=end: desk.axis(device, a, end, 8192) for axis, end in ends]
        person = person_who(desk, *moves, lambda: desk.key(device, 311))
        with pytest.raises(ProcedureError, match="25 % off centre; set dead_zone_percent = 30"):
            person.self_test("accelerometer")
