"""The staff menu, on the simulated cabinet."""

import pytest

from careless import Careless
from lobby_support import cabinets, names, only


@pytest.fixture
def cabinet(tmp_path):
    yield from cabinets(tmp_path)


def in_the_menu(rig, item=None):
    rig.set("buttons", stop=True, select=True)
    rig.wait(5.1)
    rig.set("buttons", stop=False, select=False)
    rig.wait(0.1)
    assert rig.screen == "staff"
    while item not in (None, rig.details["item"]):
        rig.press("select")
    return rig


@pytest.mark.parametrize("button", ["stop", "select", "red"])
def test_holding_one_button_does_not_find_it(cabinet, button):
    rig = cabinet("staff.code=[]")
    rig.press(button, 12)
    assert rig.screen == "title"


@pytest.mark.parametrize(("buttons", "seconds"), [({"stop": 8, "start": 7}, 5), ({"start": 7}, 10)])
def test_with_no_select_it_is_found_too_and_its_items_come_round(
    cabinet, tmp_path, buttons, seconds
):
    rig = cabinet("staff.code=[]", config=only(tmp_path, **buttons))
    rig.set("buttons", **dict.fromkeys(buttons, True))
    rig.wait(seconds + 0.1)
    rig.set("buttons", **dict.fromkeys(buttons, False))
    assert rig.details["item"] == "volume"
    rig.wait(2.5)
    assert rig.details["item"] == "brightness"


@pytest.mark.parametrize(("last", "item"), [("blue", "volume"), ("red", None)])
def test_the_code_opens_it_and_a_wrong_one_ends_it(cabinet, last, item):
    rig = in_the_menu(cabinet('staff.code=["red", "red", "blue"]'))
    for button in ("red", "red", last):
        assert rig.details["item"] == "code"
        rig.press(button)
    assert rig.details.get("item") == item


def test_volume_and_brightness_outlive_a_restart(cabinet):
    rig = in_the_menu(cabinet("staff.code=[]", "game=maze", 'offer=["maze"]'))
    for button in ("start", "select", "red", "red"):
        rig.press(button)
    rig.wait(61)
    assert (rig.screen, rig.get("mp3")["volume"]) == ("title", 25)
    again = cabinet("game=maze")
    assert again.status["volume"] == 25
    assert max(again.drivers["matrix"].view().tobytes()) == 153  # 60 % of 255


def test_it_names_what_is_down_and_clears_only_todays_board_when_asked_twice(cabinet):
    rig = cabinet("staff.code=[]")
    rig.cabinet.scores.add("quick", "won", 5, 1, "ABC")
    rig.fault("light", "absent")
    assert in_the_menu(rig, "devices").details["value"] == "1 down"
    rig.press("start")
    assert rig.details["value"].startswith("light down: no answer")
    assert in_the_menu(rig, "plays today").details["value"] == "1"
    for button, today in [("select", ["ABC"]), ("start", ["ABC"]), ("start", [])]:
        rig.press(button)
        assert (names(rig), names(rig, today=True)) == (["ABC"], today)


def test_it_asks_the_system_to_power_off(cabinet, tmp_path, monkeypatch):
    monkeypatch.setenv("FUNFAIR_POWER_OFF", str(tmp_path / "power-off"))
    rig = in_the_menu(cabinet("staff.code=[]"), "power")
    for asked_for in (False, True):
        rig.press("start")
        assert (tmp_path / "power-off").exists() == asked_for
        assert (rig.details["value"] == "sure? press start again") != asked_for


@pytest.mark.parametrize(
    ("wired", "held"),
    [
        ("start select stop", "select stop"),
        ("start select stop", "stop select"),
        ("start select", "select start"),
        ("start select", "start select"),
        ("start stop", "stop start"),
        ("start", "start"),
    ],
)
def test_the_hold_that_opens_it_does_nothing_else(cabinet, tmp_path, wired, held):
    config = only(tmp_path, "accelerometer", **dict(zip(wired.split(), (7, 8, 9), strict=False)))
    rig = cabinet("staff.code=[]", 'offer=["quick", "maze"]', config=config)
    rig.wait(1)
    for button in held.split():
        rig.set("buttons", **{button: True})
        rig.wait(0.3)
    rig.wait(11)
    for button in reversed(held.split()):
        assert rig.status["problems"] == []
        rig.set("buttons", **{button: False})
        rig.wait(0.3)
    assert (rig.screen, rig.status["game"], rig.status["plays_today"]) == ("staff", "quick", 0)


def test_no_load_runs_during_the_hold_and_a_stop_that_stays_down_is_still_stuck(cabinet, caplog):
    rig = cabinet("staff.code=[]", game=Careless)
    rig.set("buttons", stop=True, select=True)
    rig.wait(0.1)
    rig.do("start")
    rig.wait(10)
    assert (rig.screen, rig.get("pump")["on_seconds"]) == ("staff", 0)
    assert "stuck" not in caplog.text
    rig.set("buttons", select=False)
    rig.wait(2.1)
    assert "the stop button is stuck" in rig.status["problems"][0]


def test_both_buttons_are_stuck_in_the_end(cabinet):
    rig = cabinet("staff.code=[]")
    rig.set("buttons", stop=True, select=True)
    rig.wait(31)
    assert len(rig.status["problems"]) == 2


@pytest.mark.parametrize(("dead", "said"), [("", "green ok, all ok"), ("red", "not heard: red")])
def test_the_button_test_names_each_press_and_what_never_came(cabinet, dead, said):
    rig = in_the_menu(cabinet("staff.code=[]"), "button test")
    rig.press("start")
    assert rig.details["value"] == "press blue"
    rig.press("select")
    assert rig.details["value"] == "select ok, press blue"
    for button in ("start", "red", "yellow", "blue", "green"):
        if button != dead:
            rig.press(button)
    rig.wait(11)
    assert rig.details["value"] == said
    rig.press("select")
    assert rig.details["item"] == "lamp test"


@pytest.mark.parametrize("leave", ["select", "stop"])
def test_the_lamp_test_lights_all_then_each_and_leaves_them_off(cabinet, leave):
    def lit():
        return [name for name, is_on in rig.get("leds").items() if is_on]

    rig = in_the_menu(cabinet("staff.code=[]"), "lamp test")
    rig.press("start")
    assert (rig.details["value"], len(lit())) == ("all on", 4)
    for name in ("red", "green"):
        rig.press("start")
        rig.wait(1)
        assert lit() == [rig.details["value"]] == [name]
    rig.press(leave)
    assert lit() == []


def test_the_sound_test_plays_on_each_device_and_leaves_them_silent(cabinet):
    rig = in_the_menu(cabinet("staff.code=[]"), "sound test")
    for button, heard in [
        ("start", (True, None)),
        ("start", (False, 1)),
        ("select", (False, None)),
    ]:
        rig.press(button)
        rig.wait(0.3)
        assert (rig.get("buzzer")["hz"] > 0, rig.get("mp3")["track"]) == heard
