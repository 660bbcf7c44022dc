"""The TM1637 and the MAX7219. The bytes are worked out by hand from their datasheets."""

import pytest

from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.wiring import check_wiring
from funfair.drivers.core.pins import Pin
from funfair.drivers.digits.max7219 import Max7219Settings

from chips_support import Person, state, tap
from rig import Parts

TM1637 = {"chip": "tm1637", "clock_pin": 23, "data_pin": 24}
MAX7219 = {"chip": "max7219", "chip_select": 0}
ON_EXPANDER = {"clock_pin": "expander.13", "data_pin": "expander.12"}
WIRINGS = {
    "tm1637": TM1637,
    "tm1637 on the expander": TM1637 | ON_EXPANDER,
    "max7219 on spi": MAX7219,
    "max7219 from the left": MAX7219 | {"first_digit": "left"},
    "max7219 on pins": TM1637 | {"chip": "max7219", "latch_pin": 25},
    "max7219 on the expander": {"chip": "max7219", "latch_pin": "expander.14", **ON_EXPANDER},
}
TM1637_12_5 = ["40", "C0 06 DB 40 6D", "8C"]
MAX7219_12_5 = "0F 00, 09 00, 0B 03, 0A 08, 01 5B, 02 01, 03 ED, 04 30, 0C 01"


@pytest.fixture(params=WIRINGS)
def parts(request):
    with Parts(digits=WIRINGS[request.param], expander={}) as parts:
        yield parts


def show(parts, text):
    parts.drivers["digits"].show(text)
    parts.wait(0.01)
    return parts.get("digits")


def test_it_starts_blank_shows_text_and_ends_blank(parts):
    assert parts.get("digits")["segments"] == [0] * 4
    assert show(parts, "12.-5")["segments"] == [0x06, 0xDB, 0x40, 0x6D]
    parts.drivers["digits"].show("8888")
    parts.wait(0.0003)
    assert show(parts, "6-10")["text"] == "6-10"
    parts.drivers["digits"].show("7777")
    parts.wait(0.0007)
    parts.drivers["digits"].close(lambda: None)
    assert show(parts, "1")["segments"] == [0] * 4


def test_a_module_that_lost_its_power_is_right_at_the_next_change(parts):
    show(parts, "1")
    parts.models["digits"].power_on()
    assert parts.get("digits")["text"] == ""
    assert show(parts, "2")["text"] == "2"


def test_it_comes_back_with_its_text(parts):
    parts.fault("digits", "absent")
    show(parts, "34")
    parts.wait(3)
    if parts.drivers["digits"].bus.name == "spi-0":
        assert state(parts, "digits") == "ok"  # it cannot be read, so nobody can know
        return
    assert state(parts, "digits") == "down"
    parts.fault("digits", "none")
    parts.until(lambda: parts.get("digits")["text"] == "34", 3)


def test_self_test(parts):
    Person(parts).self_test("digits")
    assert parts.get("digits")["text"] == "1234"


def test_the_tm1637s_wires():
    with Parts(digits=TM1637) as parts:
        clock, data = parts.world.wire(Pin(23)), parts.world.wire(Pin(24))
        trace = []
        clock.on_level = lambda high: high and trace.append("01"[data.level])
        data.on_level = lambda high: clock.level and trace.append("]" if high else "[")
        show(parts, "12.-5")
    # Lowest bit first, DIO low for the ninth clock, and one more clock before the stop.
    commands = [
        "".join(f"{byte:08b}"[::-1] + "0" for byte in bytes.fromhex(command))
        for command in TM1637_12_5
    ]
    assert "".join(trace) == "".join(f"1[{bits}0]" for bits in commands)


@pytest.mark.parametrize(("pause", "text"), [(1e-4, "12.-5"), (0, "")])
def test_the_tm1637_model_takes_those_bytes_unless_it_is_rushed(pause, text):
    parts = Parts(digits=TM1637)
    clock, data = parts.world.wire(Pin(23)), parts.world.wire(Pin(24))

    def drive(*edges):
        for wire, level in edges:
            wire.drive(bool(level))
            parts.wait(pause)

    drive((data, 1), (clock, 1))
    for command in TM1637_12_5:
        drive((data, 0))
        for byte in bytes.fromhex(command):
            for bit in range(9):
                drive((clock, 0), (data, byte >> bit & 1), (clock, 1))
        drive((clock, 0), (data, 0), (clock, 1), (data, 1))
    assert (parts.get("digits")["text"] == "12.-5") == bool(text)
    parts.time.close()


def test_the_max7219s_words():
    with Parts(digits=MAX7219) as parts:
        sent = tap(parts.models["digits"], "shift")
        assert show(parts, "12.-5")["text"] == "12.-5"
        assert ", ".join(sent) == MAX7219_12_5


@pytest.mark.parametrize(("count", "scan_limit"), [(1, "0B 03"), (8, "0B 07")])
def test_the_max7219_never_scans_fewer_than_four_digits(count, scan_limit):
    with Parts(digits=MAX7219 | {"count": count}) as parts:
        sent = tap(parts.models["digits"], "shift")
        assert show(parts, "12345678"[:count])["text"] == "12345678"[:count]
        assert scan_limit in sent


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"data_pin": 10, "clock_pin": 11}, "latch_pin: is missing"),
        ({"data_pin": 10, "chip_select": 0}, "not both"),
        ({"latch_pin": 9, **ON_EXPANDER}, "all the Pi's or all one expander's"),
    ],
)
def test_wiring_mistakes(table, said):
    with pytest.raises(ConfigError, match=said):
        check_wiring({"digits": read_table(table, Max7219Settings, "devices.digits")})
