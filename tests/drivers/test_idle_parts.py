"""A part that answers but cannot be doing its job is down. One that is only left alone is not."""

import pytest

from chips_support import cause, state
from rig import Parts

CABINETS = {
    "adxl345": {"accelerometer": {}},
    "mpu6050": {"accelerometer": {"chip": "mpu6050"}},
    "light": {"light": {}},
    "touch": {"touch": {}},
    "touch on a line": {"touch": {"interrupt_pin": 5}},
    "sticks": {"adc": {}, "sticks": {}},
    "card reader": {"adc": {}, "card_reader": {}},
    "adc": {"adc": {}},
    "eeprom": {"eeprom": {}},
    "radio": {"radio": {}},
    "link": {"link": {}},
}


def cabinet(kind, listening=False):
    parts, name = Parts(**CABINETS[kind]), list(CABINETS[kind])[-1]
    parts.drivers[name].listen(listening)
    return parts, name


def states(parts, name, seconds):
    seen = set()
    for _ in range(2 * seconds):
        parts.wait(0.5)
        seen.add(state(parts, name))
    return seen


@pytest.mark.parametrize("listening", [False, True])
@pytest.mark.parametrize(
    ("kind", "quirk", "value", "seconds", "words"),
    [
        ("adxl345", "stuck_at_g", (0.1, 0.2, 0.9), 44, "never changes"),
        ("mpu6050", "stuck_at_g", (0, 0, 1), 44, "never changes"),
        ("adxl345", "stuck_at_g", (0, 0, 0), 5, "reads only 0"),
        ("mpu6050", "stuck_at_g", (0, 0, 0), 5, "reads only 0"),
        ("adxl345", "offset_g", (0, -40, 0), 5, "Y is stuck at the end"),
        ("mpu6050", "offset_g", (0, 0, 40), 5, "Z is stuck at the end"),
        ("light", "stuck_status", 0x00, 7, "measures nothing"),
        ("light", "stuck_status", 0x84, 7, "measures nothing"),
        ("card reader", "stuck_codes", {2: 1023}, 34, "channel 2 stays at 1023"),
        ("card reader", "stuck_codes", {4: 400}, 34, "channel 4 stays at 400"),
        ("adc", "has_reference", False, 3, "1023 everywhere"),
        ("eeprom", "stuck_byte", 0x00, 3, "EEPROM"),
        ("eeprom", "stuck_byte", 0xFF, 3, "EEPROM"),
    ],
)
def test_a_dead_part_stays_down_until_it_works(kind, quirk, value, seconds, words, listening):
    parts, name = cabinet(kind, listening)
    with parts:
        if kind == "eeprom":
            parts.drivers[name].store({"maze": 7})
        parts.wait(1)
        healthy = getattr(parts.models[name], quirk)
        setattr(parts.models[name], quirk, value)
        parts.until(lambda: state(parts, name) == "down", seconds)
        assert states(parts, name, 3) == {"down"}
        assert words in cause(parts, name)
        setattr(parts.models[name], quirk, healthy)
        parts.until(lambda: state(parts, name) == "ok", 5)


@pytest.mark.parametrize("listening", [False, True])
@pytest.mark.parametrize(
    ("kind", "world"),
    [
        *((kind, None) for kind in CABINETS),
        ("adxl345", {"x": 1, "z": 0}),
        ("light", {"lux": 0}),
        ("light", {"lux": 200_000}),
        ("card reader", {"code": 4}),
    ],
)
def test_a_part_that_is_still_dark_or_unused_is_ok(kind, world, listening):
    parts, name = cabinet(kind, listening)
    with parts:
        if world:
            parts.set(name, **world)
        is_quick = listening and name == "accelerometer"
        assert states(parts, name, 7 if is_quick else 45) == {"ok"}


@pytest.mark.parametrize("felt", [{"z": 0}, {"x": 40}])
def test_a_fall_or_a_knock_is_no_fault(felt):
    parts, name = cabinet("adxl345", listening=True)
    with parts:
        parts.set(name, **felt)
        assert states(parts, name, 1) == {"ok"}


def test_a_game_hears_the_light_at_once_though_a_check_has_just_read_it():
    parts, name = cabinet("light")
    with parts:
        for _ in range(25):
            parts.wait(2.1)
            parts.reports.clear()
            parts.drivers[name].listen(True)
            parts.wait(0)
            parts.drivers[name].listen(False)
            assert parts.reports == [("light", pytest.approx(100, abs=2))]


@pytest.mark.parametrize("listening", [False, True])
@pytest.mark.parametrize("kind", ["touch", "touch on a line"])
def test_a_touch_that_never_ends_is_a_fault_and_a_long_drag_is_not(kind, listening):
    parts, name = cabinet(kind, listening)
    with parts:
        for x in range(0, 300, 15):
            parts.set(name, x=x, y=9)
            assert states(parts, name, 2) == {"ok"}
        parts.until(lambda: "never ends" in (cause(parts, name) or ""), 35)
        parts.set(name)
        parts.until(lambda: state(parts, name) == "ok", 7)


@pytest.mark.parametrize("is_wired", [False, True])
def test_a_touch_that_does_not_move_the_interrupt_line_gives_the_line_away(is_wired):
    parts, name = cabinet("touch on a line", listening=True)
    with parts:
        parts.models[name].interrupt_is_wired = is_wired
        parts.wait(40)
        parts.set(name, x=5, y=5)
        parts.wait(0.6)
        parts.set(name)
        parts.wait(1)
        assert states(parts, name, 40) == {"ok" if is_wired else "down"}
        parts.models[name].interrupt_is_wired = True
        parts.set(name, x=5, y=5)
        parts.until(lambda: state(parts, name) == "ok", 1)


@pytest.mark.parametrize("code", [0, 1023])
@pytest.mark.parametrize(("stick", "between_plays"), [("speed", "down"), ("aux", "ok")])
def test_a_sprung_stick_may_stay_at_its_end_only_in_a_play(stick, between_plays, code):
    parts, name = cabinet("sticks", listening=True)
    with parts:
        parts.models[name].stuck_codes = {stick: code}
        assert states(parts, name, 35) == {"ok"}
        parts.drivers[name].listen(False)
        parts.wait(34)
        parts.drivers[name].listen(True)
        assert states(parts, name, 2) == {between_plays}
        parts.models[name].stuck_codes = {}
        parts.until(lambda: state(parts, name) == "ok", 1)


@pytest.mark.parametrize(("seconds", "then"), [(8, "ok"), (12, "down")])
def test_a_link_is_down_while_only_rubbish_comes_in(seconds, then):
    parts, name = cabinet("link")
    with parts:
        for _ in range(seconds):
            parts.models[name].send(b"login: ")
            parts.wait(1)
        assert state(parts, name) == then
        parts.wait(5)
        assert state(parts, name) == "ok"


@pytest.mark.parametrize("is_wired", [False, True])
def test_a_press_that_does_not_move_the_expanders_line_gives_the_line_away(is_wired):
    with Parts(expander={"interrupt_pin": 5}, buttons={"start": "expander.0"}) as parts:
        parts.models["expander"].interrupt_is_wired = is_wired
        for down in (True, False):
            parts.set("buttons", start=down)
            parts.wait(2.5)
        assert states(parts, "expander", 10) == {"ok" if is_wired else "down"}
        parts.models["expander"].interrupt_is_wired = True
        parts.set("buttons", start=True)
        parts.until(lambda: state(parts, "buttons") == "ok", 2.5)


def test_a_radio_that_resets_whenever_it_sends_is_down_until_it_can_send():
    parts, name = cabinet("radio", listening=True)
    with parts:
        radio = parts.drivers[name]
        parts.models[name].resets_on_sending = True
        radio.sign_on(3)
        radio.choose(1)
        for _ in range(4):
            radio.assert_command("red")
            parts.wait(1)
        radio.end_play()
        assert states(parts, name, 20) == {"down"}
        assert "resets whenever it sends" in cause(parts, name)
        parts.models[name].resets_on_sending = False
        parts.until(lambda: state(parts, name) == "ok", 2)


def test_a_still_accelerometer_does_not_seem_frozen_after_its_bus_has_stood_still():
    parts, name = cabinet("adxl345", listening=True)
    with parts:
        parts.wait(2.9)
        parts.time._now += 3.2
        assert states(parts, name, 4) == {"ok"}
