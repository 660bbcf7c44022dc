import itertools

import pytest

from funfair.drivers.core.operator import ProcedureError
from funfair.drivers.ft6236 import TouchSettings
from funfair.drivers.sim.ft6236 import Ft6236Model

from chips_support import Person, answer, cause, exchange, state
from rig import Parts


@pytest.fixture(params=[{}, {"interrupt_pin": 1}], ids=["polled", "interrupt"])
def parts(request):
    with Parts(touch=request.param) as parts:
        parts.drivers["touch"].listen(True)
        parts.wait(0.1)
        yield parts


def touch(parts, x, y, seconds=0.1):
    parts.set("touch", x=x, y=y)
    parts.wait(seconds)
    parts.set("touch")
    parts.wait(0.04)


def test_each_touch_is_reported_once_in_spite_of_false_releases(parts):
    places = [(0, 0), (319, 239), (40, 120), (40, 120)]
    for place, seconds in zip(places, (0.015, 0.1, 3, 0.05), strict=True):
        touch(parts, *place, seconds)
    assert parts.reports == [("touch", *place) for place in places]


@pytest.mark.parametrize(("gap", "touches"), [(1, 1), (2, 1), (3, 2)])
def test_only_three_empty_samples_end_a_touch(gap, touches):
    with Parts(touch={}) as parts:
        parts.drivers["touch"].listen(True)
        parts.wait(0.005)
        for data in ["01 80 78 00 A0", *["00 80 78 00 A0"] * gap, "01 80 78 00 A0"]:
            answer(parts.models["touch"], 0x02, data)
            parts.wait(0.01)
        assert len(parts.reports) == touches


@pytest.mark.parametrize(
    ("data", "reports"),
    [
        ("01 80 78 00 A0", [("touch", 159, 120)]),
        ("01 00 EF 01 3F", [("touch", 0, 239)]),
        ("02 80 78 10 A0", [("touch", 159, 120)]),  # two fingers, and a finger's id
        ("01 80 F0 01 40", [("touch", 0, 239)]),  # just past the edge
        ("FF FF FF FF FF", []),
        ("01 40 78 00 A0", []),  # lifted
        ("01 8F FF 0F FF", []),
    ],
)
def test_the_driver_reads_the_registers(data, reports):
    with Parts(touch={}) as parts:
        answer(parts.models["touch"], 0x02, data)
        parts.drivers["touch"].listen(True)
        parts.wait(0.1)
        assert parts.reports == reports


def test_the_model_gives_the_registers_and_false_releases():
    with Parts(touch={}) as parts:
        model = parts.models["touch"]
        assert exchange(model, "A3", 1) == "36"
        assert exchange(model, "02", 5) == "FF FF FF FF FF"
        parts.set("touch", x=0, y=239)
        assert exchange(model, "02", 5) == "01 00 EF 01 3F"
        parts.set("touch", x=159, y=120)
        assert exchange(model, "02", 5) == "01 80 78 00 A0"
        counts = " ".join(exchange(model, "02", 1) for _ in range(20))
        assert "01 00 01" in counts
        assert "00 00" not in counts


@pytest.mark.parametrize("value", [{"x": 320, "y": 0}, {"x": 1}, {"x": 1, "y": 1, "z": 1}])
def test_the_model_refuses_what_is_no_place_on_the_lcd(value):
    with Parts(touch={}) as parts, pytest.raises(ValueError, match=r"[xyz]`"):
        parts.set("touch", **value)


def test_with_an_interrupt_line_the_bus_is_quiet_between_touches():
    with Parts(touch={"interrupt_pin": 1}) as parts:
        driver = parts.drivers["touch"]
        driver.listen(True)
        touch(parts, 1, 1)
        before = driver.bus.bytes_moved
        parts.wait(1)
        assert driver.bus.bytes_moved - before == 2 * (4 + 8)  # two checks, of its ID and a touch


def test_nothing_is_reported_while_nothing_listens(parts):
    parts.set("touch", x=1, y=1)
    parts.wait(0.05)
    parts.drivers["touch"].listen(False)
    touch(parts, 1, 1)
    touch(parts, 2, 2)
    parts.drivers["touch"].listen(True)
    parts.wait(0.05)
    touch(parts, 3, 3)
    assert parts.reports == [("touch", 1, 1), ("touch", 3, 3)]


@pytest.mark.parametrize("fault", ["absent", "noise"])
def test_it_fails_with_no_false_touch_and_comes_back(parts, fault):
    parts.fault("touch", fault)
    parts.until(lambda: state(parts, "touch") == "down")
    parts.wait(2)
    parts.fault("touch", "none")
    parts.until(lambda: state(parts, "touch") == "ok", 3)
    touch(parts, 5, 6)
    assert parts.reports == [("touch", 5, 6)]


def test_a_chip_that_is_still_waking_is_waited_for():
    parts = Parts(touch={})
    parts.fault("touch", "absent")
    parts.world.thread.call_later(0.29, lambda: parts.models["touch"].set_fault("none"))
    with parts:
        assert state(parts, "touch") == "ok"


def test_another_chip_is_named():
    parts = Parts(touch={})
    answer(parts.models["touch"], 0xA3, "55")
    with parts:
        assert "0x55, not an FT6236" in cause(parts, "touch")


@pytest.mark.parametrize("mounting", list(itertools.product((False, True), repeat=3)))
def test_following_the_self_test_sets_any_glass_right(mounting):
    keys = ("swap_xy", "flip_x", "flip_y")
    truth = dict(zip(keys, mounting, strict=True))
    table = {"swap_xy": True, "flip_x": True, "flip_y": False}
    for _ in range(3):
        with Parts(touch=table) as parts:
            parts.models["touch"] = Ft6236Model(TouchSettings(**truth), parts.world)
            person = Person(parts, lambda text: touch(parts, 20 if "left" in text else 300, 20))
            try:
                person.self_test("touch")
                break
            except ProcedureError as error:
                table = {key: value != (key in str(error)) for key, value in table.items()}
    else:
        pytest.fail("it never passed")
    assert table == truth
