import pytest

from chips_support import answer, cause, exchange, state, tap
from rig import Parts

NAME = "accelerometer"
VECTORS = [
    ("00 00 00 00 00 01", (0, 0, 256)),
    ("0A 00 F6 FF 00 01", (10, -10, 256)),
    ("80 00 00 00 DE 00", (128, 0, 222)),
]


@pytest.fixture
def parts():
    with Parts(accelerometer={}) as parts:
        yield parts


def tilt(parts):
    parts.drivers[NAME].listen(True)
    parts.wait(0.011)
    return parts.reports[-1][1:]


def test_set_up():
    parts = Parts(accelerometer={})
    sent = tap(parts.models[NAME], "write")
    with parts:
        assert sent == ["00", "31 0B", "2C 0A", "2D 08"]


@pytest.mark.parametrize(("data", "counts"), VECTORS)
def test_the_model_gives_and_the_driver_reads_the_registers(parts, data, counts):
    x, y, z = (count / 256 for count in counts)
    parts.set(NAME, x=x, y=y, z=z)
    assert exchange(parts.models[NAME], "32", 6) == data
    parts.set(NAME, z=0)
    answer(parts.models[NAME], 0x32, data)
    assert tilt(parts) == (x, y, z)


def test_the_model_reads_zeros_in_standby_and_clips_at_its_range():
    parts = Parts(accelerometer={})
    parts.set(NAME, x=19, y=-19)
    assert exchange(parts.models[NAME], "32", 6) == "00 00 00 00 00 00"
    with parts:
        assert tilt(parts) == (4095 / 256, -16, 1)


def test_it_is_not_read_before_the_chip_has_a_first_sample(parts):
    driver = parts.drivers[NAME]
    list(driver.set_up())
    parts.wait(0.011)
    driver.sample()
    assert parts.reports == []
    parts.wait(0.002)
    driver.sample()
    assert parts.reports == [("tilt", 0, 0, 1)]


def test_it_is_sampled_100_times_a_second(parts):
    parts.wait(1)
    parts.drivers[NAME].listen(True)
    parts.wait(1.001)
    assert len(parts.reports) == 100


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("absent", "no answer at 0x53 on /dev/i2c-1; check SDA and SCL, or try address = 0x1D"),
        ("noise", "make no sense"),
    ],
)
def test_it_fails_with_no_false_tilt_and_comes_back(parts, fault, words):
    tilt(parts)
    parts.fault(NAME, fault)
    assert words in parts.until(lambda: cause(parts, NAME))
    parts.wait(5)
    parts.fault(NAME, "none")
    parts.until(lambda: state(parts, NAME) == "ok", 3)
    parts.wait(0.1)
    assert {(x, y, round(z, 2)) for _, x, y, z in parts.reports} == {(0, 0, 1)}


def test_a_brown_out_is_noticed_and_mended(parts):
    tilt(parts)
    parts.models[NAME].power_on()
    assert "lost its set-up" in parts.until(lambda: cause(parts, NAME), 0.6)
    parts.wait(0.3)
    assert tilt(parts) == (0, 0, 1)


def test_another_chip_is_named():
    parts = Parts(accelerometer={})
    answer(parts.models[NAME], 0x00, "68")
    with parts:
        assert "0x68, not an ADXL345" in cause(parts, NAME)
