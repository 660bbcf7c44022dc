import pytest

from chips_support import answer, cause, exchange, state, tap
from rig import Parts

NAME = "accelerometer"
SET_UP = ["75", "6B 80", "6B 01", "19 09", "1A 03", "1C 18"]


def cabinet(**variant):
    parts = Parts(accelerometer={"chip": "mpu6050"})
    vars(parts.models[NAME]).update(variant)
    parts.drivers[NAME].listen(True)
    return parts


@pytest.mark.parametrize("identity", [0x68, 0x70, 0x71, 0x72, 0x73, 0x74, 0x75, 0x78, 0x98])
def test_each_chip_that_owners_were_sold_is_set_up_and_read(identity):
    parts = cabinet(identity=identity)
    sent = tap(parts.models[NAME], "write")
    with parts:
        assert sent[: sent.index("3B")] == SET_UP + ["1D 03"] * (identity != 0x68)
        parts.wait(1)
        assert parts.reports[-100:] == [("tilt", 0, 0, 1)] * 100


def test_readings_are_signed_and_have_the_high_byte_first():
    with cabinet() as parts:
        parts.set(NAME, x=0.5, y=-0.25, z=2)
        assert exchange(parts.models[NAME], "3B", 6) == "04 00 FE 00 10 00"
        answer(parts.models[NAME], 0x3B, "FC 00 00 01 08 00")
        parts.wait(0.02)
        assert parts.reports[-1] == ("tilt", -0.5, 1 / 2048, 1)


def test_a_clock_at_its_address_is_named_and_never_written_to():
    parts = cabinet(identity=0x00)
    sent = tap(parts.models[NAME], "write")
    with parts:
        parts.wait(3)
        assert "set address = 0x69" in cause(parts, NAME)
        assert set(sent) == {"75"}


def test_a_fake_that_reads_only_zeros_is_down():
    with cabinet(reads_only_zeros=True) as parts:
        parts.wait(3)
        assert ("only zeros" in cause(parts, NAME), parts.reports) == (True, [])


@pytest.mark.parametrize(
    ("fault", "words"),
    [("absent", "or try address = 0x69"), ("noise", "wiring"), ("brown-out", "lost its set-up")],
)
def test_it_fails_with_no_false_tilt_and_comes_back(fault, words):
    with cabinet() as parts:
        if fault == "brown-out":
            parts.models[NAME].power_on()
        else:
            parts.fault(NAME, fault)
        assert words in parts.until(lambda: cause(parts, NAME), 0.1)
        parts.wait(2)
        parts.fault(NAME, "none")
        parts.until(lambda: state(parts, NAME) == "ok", 3)
        parts.wait(0.1)
        assert {(x, y, round(z, 2)) for _, x, y, z in parts.reports} == {(0, 0, 1)}
