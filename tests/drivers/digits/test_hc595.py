import pytest

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.pins import Pin
from funfair.drivers.digits.hc595 import Hc595Settings

from chips_support import Person, state, tap
from rig import Parts

KEYS = ("data_pin", "clock_pin", "latch_pin", "enable_pin")
WIRINGS = {
    "pi": dict(zip(KEYS, (10, 11, 9), strict=False)),
    "expander": {key: f"expander.{number}" for number, key in enumerate(KEYS, 12)},
    "both ports": {key: f"expander.{number}" for number, key in enumerate(KEYS, 7)},
    "spi": {"chip_select": 0},
}


@pytest.fixture(params=WIRINGS)
def parts(request):
    with Parts(digits=WIRINGS[request.param], expander={}) as parts:
        yield parts


def show(parts, text):
    parts.drivers["digits"].show(text)
    parts.wait()
    return parts.get("digits")


def test_it_starts_blank_shows_text_and_ends_blank(parts):
    assert parts.get("digits")["segments"] == [0] * 4
    assert show(parts, "0123")["segments"] == [0x3F, 0x06, 0x5B, 0x4F]
    assert show(parts, "-8.9")["segments"] == [0, 0x40, 0xFF, 0x6F]
    parts.drivers["digits"].close(lambda: None)
    assert show(parts, "1")["segments"] == [0] * 4


@pytest.mark.parametrize(
    ("table", "data"),
    [
        ({}, "66 5B"),
        ({"common_anode": True}, "99 A4"),
        ({"nearest_digit": "left"}, "5B 66"),
        ({"segment_order": "PABCDEFG"}, "CC B6"),
    ],
)
def test_42_on_the_wire(table, data):
    with Parts(digits={"chip_select": 0, "count": 2, **table}) as parts:
        sent = tap(parts.models["digits"], "shift")
        assert show(parts, "42")["text"] == "42"
        assert sent == [data]


def test_1_through_the_expander():
    with Parts(digits={**WIRINGS["expander"], "count": 1}, expander={}) as parts:
        sent = tap(parts.models["expander"], "write")
        show(parts, "1")
        latches = "00 20 " * 5 + "10 30 " * 2 + "00 20 40 00"
        assert sent == [f"15 {value}" for value in latches.split()]


def test_the_random_contents_at_power_on_are_never_lit():
    parts, lit = Parts(digits=WIRINGS["expander"], expander={}), []
    enable = parts.models["expander"].wires[15]
    enable.on_level = lambda high: lit.append((high, parts.get("digits")["segments"]))
    with parts:
        assert lit == [(True, [0] * 4), (False, [0] * 4)]


def test_the_expander_reads_its_buttons_between_two_digits():
    tables = {"expander": {"interrupt_pin": 0}, "buttons": {"stop": "expander.0"}}
    with Parts(digits=WIRINGS["expander"], **tables) as parts:
        sent = tap(parts.models["expander"], "write")
        parts.models["expander"].wires[12].on_level = lambda _: parts.models["buttons"].set(
            {"stop": True}
        )
        show(parts, "8888")
        assert sent.index("12") == 16


@pytest.mark.parametrize("wiring", ["pi", "expander"])
def test_the_text_returns_after_a_fault_in_the_middle_of_latching(wiring):
    with Parts(digits=WIRINGS[wiring], expander={}) as parts:
        latch = parts.world.wire(Pin.parse(WIRINGS[wiring]["latch_pin"]))
        follow = latch.on_level
        latch.on_level = lambda _high: parts.models["digits"].set_fault("absent")
        show(parts, "12")
        latch.on_level = follow
        parts.until(lambda: state(parts, "digits") == "down")
        show(parts, "34")
        parts.fault("digits", "none")
        parts.wait(3)
        assert parts.get("digits")["text"] == "34"


@pytest.mark.parametrize(
    ("settings", "key"),
    [
        ({}, "data_pin"),
        ({"chip_select": 0, "latch_pin": Pin(9)}, "latch_pin"),
        ({"chip_select": 2}, "chip_select"),
        ({"chip_select": 0, "segment_order": "abcdefgg"}, "segment_order"),
        ({"data_pin": Pin(1), "clock_pin": Pin(2), "latch_pin": Pin(3, "expander")}, "latch_pin"),
    ],
)
def test_wirings_that_cannot_work(settings, key):
    with pytest.raises(SettingError) as refused:
        list(Hc595Settings(**settings).claims())
    assert refused.value.key == key


def test_the_self_test_lights_each_segment_and_then_counts(parts):
    seen = []
    for index in range(8):
        parts.world.thread.call_later(
            0.25 + index / 2, lambda: seen.append(parts.get("digits")["segments"])
        )
    Person(parts).self_test("digits")
    assert seen == [[1 << bit] * 4 for bit in range(8)]
    assert parts.get("digits")["text"] == "1234"
