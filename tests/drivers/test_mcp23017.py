import pytest

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.pins import Pin
from funfair.drivers.mcp23017 import ExpanderSettings

from chips_support import answer, cause, exchange, state, tap
from rig import Parts

BUTTONS = ("start", "select", "stop", "red", "green", "yellow", "blue")


def cabinet():
    return Parts(
        expander={"interrupt_pin": 0, "held_high": [7]},
        buttons={name: f"expander.{number}" for number, name in enumerate(BUTTONS)},
        leds={name: f"expander.{number}" for number, name in enumerate(BUTTONS[3:], 8)},
        digits={
            f"{name}_pin": f"expander.{number}"
            for number, name in enumerate(("data", "clock", "latch", "enable"), 12)
        },
    )


@pytest.fixture
def parts():
    with cabinet() as parts:
        yield parts


def test_set_up_writes_the_latches_before_the_directions():
    parts = cabinet()
    sent = tap(parts.models["expander"], "write")
    with parts:
        assert sent[:6] == ["0A 44", "14 80 80", "0C 7F 00", "02 7F 00", "00 7F 00", "04 7F 00"]


def test_the_driver_reads_buttons_and_writes_leds(parts):
    sent = tap(parts.models["expander"], "write")
    parts.drivers["leds"].show("red", "yellow")
    parts.wait()
    assert sent == ["14 80 05"]
    answer(parts.models["expander"], 0x12, "85 05")
    parts.wait(2.1)
    assert parts.reports == [("press", "start"), ("press", "stop")]


def test_the_model_answers_as_the_chip_does():
    parts = cabinet()
    model = parts.models["expander"]
    assert exchange(model, "00", 2) == "FF FF"
    for write in ("0A 44", "14 80", "15 80", "0C 7F", "02 7F", "00 7F", "01 00", "15 05"):
        exchange(model, write)
    parts.set("buttons", start=True, stop=True)
    assert exchange(model, "12", 1) == "85"
    assert parts.get("leds") == {"red": True, "green": False, "yellow": True, "blue": False}


def test_the_models_interrupt_stays_until_it_is_read():
    parts = cabinet()
    model, line = parts.models["expander"], parts.world.pi_wires[0]
    for write in ("0C 7F", "04 7F"):
        exchange(model, write)
    parts.press("select")
    assert line.grounded
    assert exchange(model, "0E", 1) == "02"
    assert line.grounded
    assert exchange(model, "10", 1) == "7D"
    assert not line.grounded


def test_pins_7_and_15_are_outputs_even_when_unused():
    with Parts(expander={}) as parts:
        assert exchange(parts.models["expander"], "00", 2) == "7F 7F"


def test_a_brown_out_presses_nothing_and_all_is_restored(parts):
    parts.drivers["leds"].show("blue")
    parts.drivers["digits"].show("42")
    parts.wait()
    parts.models["expander"].power_on()
    parts.models["digits"].power_on()
    assert "lost its set-up" in parts.until(lambda: cause(parts, "buttons"))
    parts.until(lambda: state(parts, "buttons") == "ok")
    assert parts.reports == []
    assert parts.get("leds")["blue"]
    assert parts.get("digits")["text"] == "42"
    assert parts.models["expander"].wires[7].level


def test_a_missed_interrupt_does_not_jam_the_buttons(parts):
    line = parts.world.pi_wires[0]
    follow, line.on_moved = line.on_moved, lambda: None
    parts.set("buttons", red=True)
    line.on_moved = follow
    parts.wait(2.1)
    parts.set("buttons", red=False)
    parts.wait(0.01)
    assert parts.reports == [("press", "red"), ("release", "red")]


def test_with_its_interrupt_line_an_idle_bus_has_only_health_checks(parts):
    sent = tap(parts.models["expander"], "write")
    parts.wait(4)
    assert sent == ["00", "12"] * 2


def test_it_may_be_missing_at_boot():
    parts = cabinet()
    parts.fault("expander", "absent")
    with parts:
        for name in ("expander", "buttons", "leds", "digits"):
            assert "no answer at 0x20 on /dev/i2c-1" in cause(parts, name)
        parts.drivers["digits"].show("7")
        parts.fault("expander", "none")
        parts.wait(1)
        parts.press("blue")
        assert parts.reports == [("press", "blue"), ("release", "blue")]
        assert parts.get("digits")["text"] == "7"


def test_its_interrupt_cannot_go_to_itself():
    with pytest.raises(SettingError, match="the Pi's own pins"):
        list(ExpanderSettings(interrupt_pin=Pin(1, "expander")).claims())


@pytest.mark.parametrize(("hiccups", "outcome"), [(1, "ok"), (2, "ok"), (3, "down")])
def test_a_failed_transfer_is_tried_again_before_anything_goes_down(parts, hiccups, outcome):
    parts.models["expander"].hiccups = hiccups
    parts.drivers["leds"].show("red")
    parts.wait()
    assert state(parts, "buttons") == outcome
    assert parts.get("leds")["red"] == (outcome == "ok")


def two_expanders(second_line):
    return Parts(
        expander={"interrupt_pin": 4},
        more={"type": "expander", "address": 0x21, "interrupt_pin": second_line},
        buttons={"start": "expander.0", "stop": "more.0"},
        leds={"red": "expander.8", "blue": "more.8"},
    )


@pytest.mark.parametrize("second_line", [4, 5])
def test_each_expander_has_its_own_pins(second_line):
    with two_expanders(second_line) as parts:
        parts.set("buttons", stop=True)
        parts.drivers["leds"].show("blue")
        parts.wait(0.01)
        assert parts.reports == [("press", "stop")]
        assert parts.get("leds") == {"red": False, "blue": True}


def test_a_press_is_heard_that_comes_while_another_expander_holds_the_shared_line():
    with two_expanders(4) as parts:
        second = parts.models["more"]
        read = second.read

        def press_between_the_two_reads(count):
            parts.set("buttons", start=True)
            return read(count)

        second.read = press_between_the_two_reads
        parts.models["more"].wires[0].ground(True)
        parts.models["more"].wires[0].ground(False)
        parts.wait(0.004)
        assert parts.reports == [("press", "start")]


@pytest.mark.parametrize("from_the_start", [False, True])
def test_stop_is_still_quick_while_a_dead_expander_holds_the_shared_line_low(from_the_start):
    parts = two_expanders(4)
    if not from_the_start:
        parts.start()
    parts.fault("expander", "absent")
    parts.world.pi_wires[4].ground(True, by="a chip that cannot be read")
    if from_the_start:
        parts.start()
    parts.wait(3.1)
    parts.set("buttons", stop=True)
    parts.wait(0.008)
    assert parts.reports == [("press", "stop")]
