import pytest

from funfair.drivers.core.operator import ProcedureError

from chips_support import Person
from rig import Parts


def booth(pwm=(), **table):
    return Parts(pwm=dict(pwm), flap={"type": "servo", "pin": "pwm.2", **table})


def test_the_bytes_of_its_set_up_a_move_and_its_release():
    parts, written = booth(), []
    chip = parts.models["pwm"]
    write = chip.write
    chip.write = lambda data: (len(data) > 1 and written.append(data.hex(" ")), write(data))
    with parts:
        parts.drivers["flap"].move(90)
        parts.wait()
        parts.drivers["pwm"].close(lambda: None)
        parts.wait()
        assert parts.get("flap")["released"]
    assert written == [
        *("fd 10", "00 30", "fe 79", "01 04", "00 20", "00 a0"),
        *("0e 00 00 cd 00", "0e 00 00 33 01", "fd 10"),
    ]


@pytest.mark.parametrize(
    ("reverse", "pulses"), [(False, [900, 600, 2400]), (True, [2100, 2400, 600])]
)
def test_it_starts_at_rest_and_keeps_to_its_ends(reverse, pulses):
    with booth(min_pulse_us=600, max_pulse_us=2400, rest_degrees=30, reversed=reverse) as parts:
        seen = [parts.get("flap")["pulse_us"]]
        for degrees in (0, 180):
            parts.drivers["flap"].move(degrees)
            parts.wait()
            seen.append(parts.get("flap")["pulse_us"])
        assert seen == pytest.approx(pulses, abs=3)


@pytest.mark.parametrize("fault", ["absent", "noise", "brown-out"])
def test_it_is_down_with_its_chip_and_then_goes_where_it_was_last_sent(fault):
    with booth() as parts:
        flap = parts.drivers["flap"]
        if fault == "brown-out":
            parts.models["pwm"].power_on()
        else:
            parts.fault("flap", fault)
        parts.until(lambda: flap.health.state == "down", 2.1)
        flap.move(45)
        parts.fault("flap", "none")
        parts.until(lambda: flap.health.state == "ok")
        assert parts.get("flap")["degrees"] == 45


def test_oe_releases_the_servos_when_the_bus_has_failed():
    with booth({"oe_pin": 4}) as parts:
        assert not parts.get("flap")["released"]
        parts.models["pwm"].hiccups = 99
        parts.drivers["pwm"].close(lambda: None)
        parts.wait()
        assert parts.get("flap")["released"]


def test_the_self_test_ends_at_rest_and_advises_on_a_servo_that_strains():
    with booth(rest_degrees=45) as parts:
        with pytest.raises(ProcedureError, match="closer together"):
            Person(parts, lambda line: "buzzing" not in line).self_test("flap")
        assert parts.get("flap")["degrees"] == 45
