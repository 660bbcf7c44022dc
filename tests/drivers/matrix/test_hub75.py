import msgspec
import pytest
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.operator import ProcedureError
from funfair.drivers.matrix.hub75_options import PanelOptions

from chips_support import Person, cause, state
from rig import Parts


@pytest.fixture
def parts():
    with Parts(matrix={"height": 32}) as parts:
        yield parts


def plain(colour):
    return Image.new("RGB", (64, 32), colour)


@pytest.mark.parametrize(
    ("mapping", "e_line", "free"),
    [
        ("regular", 15, "0 1 2 3 5 6 12 13 14 16 19 20 21 26"),
        ("adafruit-hat", 24, "0 1 2 3 7 8 9 10 11 14 15 18 19 25"),
        ("adafruit-hat-pwm", 24, "0 1 2 3 7 8 9 10 11 14 15 19 25"),
    ],
)
def test_the_pins_that_each_mapping_leaves_free(mapping, e_line, free):
    taken = set(PanelOptions(mapping=mapping).pins)
    assert set(range(28)) - taken == set(map(int, free.split()))
    assert taken - set(PanelOptions(mapping=mapping, height=32).pins) == {e_line}


@pytest.mark.parametrize(
    "table",
    [{"height": 7}, {"mapping": "mine"}, {"gpio_slowdown": 11}, {"pwm_bits": 0}, {"rp1_rio": 1}],
)
def test_options_that_would_crash_the_library_are_refused(table):
    with pytest.raises(msgspec.ValidationError, match=next(iter(table))):
        msgspec.convert(table, PanelOptions)


@pytest.mark.parametrize(
    ("table", "told", "uses_e"),
    [
        ({}, (64, 64, 1, ""), True),
        ({"rotation_degrees": 180}, (64, 64, 1, "Rotate:180"), True),
        ({"panels": 2}, (64, 32, 2, "V-mapper"), False),
        ({"panels": 2, "rotation_degrees": 90}, (64, 32, 2, "V-mapper;Rotate:90"), False),
        ({"width": 32, "rotation_degrees": 270}, (64, 32, 1, "Rotate:270"), False),
    ],
)
def test_the_library_is_told_of_one_panel_and_how_they_stand(table, told, uses_e):
    options = msgspec.convert(table, PanelOptions)
    names = ("cols", "rows", "chain_length", "pixel_mapper_config")
    assert tuple(options.for_library()[name] for name in names) == told
    assert (24 in options.pins) == uses_e


def test_a_helper_that_cannot_start_is_tried_ever_less_often():
    parts, starts = Parts(matrix={}), []

    def refuse():
        starts.append(parts.time.now())
        raise DeviceError("No module named 'rgbmatrix'")

    parts.models["matrix"].ready = refuse
    with parts:
        parts.wait(120)
        assert (len(starts), state(parts, "matrix")) == (5, "down")
        del parts.models["matrix"].ready
        parts.until(lambda: state(parts, "matrix") == "ok", 62, step=1)
        parts.fault("matrix", "absent")
        parts.wait(30)
        parts.fault("matrix", "none")
        parts.until(lambda: state(parts, "matrix") == "ok", 1.1)


def test_only_the_newest_frame_is_sent(parts):
    before = parts.get("matrix")["frames"]
    for colour in ("red", "lime", "blue"):
        parts.drivers["matrix"].show(plain(colour))
    parts.wait()
    assert parts.models["matrix"].picture() == plain("blue")
    assert parts.get("matrix")["frames"] == before + 1
    parts.drivers["matrix"].clear()
    parts.wait()
    assert not parts.get("matrix")["lit"]


def test_a_helper_that_has_gone_is_noticed_on_a_still_screen_and_the_picture_returns(parts):
    parts.drivers["matrix"].show(plain("red"))
    parts.wait()
    parts.fault("matrix", "absent")
    parts.until(lambda: state(parts, "matrix") == "down", 2.1)
    parts.fault("matrix", "none")
    parts.until(lambda: state(parts, "matrix") == "ok", 3)
    assert parts.models["matrix"].picture() == plain("red")


def test_a_helper_that_never_starts_is_given_up():
    parts = Parts(matrix={})
    parts.models["matrix"].ready = lambda: False
    parts.drivers["matrix"].start(lambda: None)
    assert "did not start" in parts.until(lambda: cause(parts, "matrix"), 16, step=1)


def test_the_self_test_shows_the_colours_and_every_row(parts):
    def look(question):
        picture = parts.models["matrix"].picture()
        if "red" in question:
            bars = [picture.getpixel((x, 9)) for x in (0, 32, 63)]
            return bars == [(127, 0, 0), (0, 127, 0), (0, 0, 127)]
        widths = [picture.crop((0, y, 64, y + 1)).getbbox()[2] for y in range(32)]
        return widths == sorted(set(widths))

    (person := Person(parts, look)).self_test("matrix")
    assert len(person.lines) == 2
    with pytest.raises(ProcedureError, match="the E line is missing"):
        Person(parts, lambda question: "red" in question).self_test("matrix")
