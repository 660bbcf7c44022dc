import random

import pytest
from PIL import Image, ImageChops

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import Mode
from funfair.drivers.tv.messages import Boat, Scene, Sign
from funfair.drivers.tv.painter import COLUMN, Painter, lay_out
from funfair.drivers.tv.sign import draw_sign, label
from funfair.drivers.tv.surface import Surface

SIZE = (64, 64)
SCREENS = [(3840, 2160), (1920, 1080), (1366, 768), (1280, 1024), (720, 576), (480, 800), (128, 96)]


def surface_of(mode):
    return Surface(bytearray(b"\xaa" * (mode.start + mode.line_bytes * mode.height)), mode)


def painted(mode, *scenes):
    surface = surface_of(mode)
    painter = Painter(surface, SIZE)
    for scene in scenes:
        painter.paint(scene)
    return surface


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("size", [(64, 64), (64, 32), (32, 32), (32, 64)])
def test_matrix_and_column_fit_the_screen_and_do_not_overlap(screen, size):
    matrix, column = lay_out(screen, size)
    ends = []
    for (x, y, pitch), (width, height) in ((matrix, size), (column, COLUMN)):
        ends.append((x + pitch * width, y + pitch * height))
        assert 0 <= x <= ends[-1][0] <= screen[0]
        assert 0 <= y <= ends[-1][1] <= screen[1]
    assert ends[0][0] <= column.x or ends[0][1] <= column.y
    assert column.pitch or screen == (128, 96)


@pytest.mark.parametrize(
    ("bits", "red_first", "red", "blue"),
    [
        (32, False, "0000ff", "ff0000"),
        (32, True, "ff0000", "0000ff"),
        (16, False, "00f8", "1f00"),
        (16, True, "1f00", "00f8"),
    ],
)
def test_pixels_are_stored_as_the_kernel_has_them(bits, red_first, red, blue):
    surface = surface_of(Mode(1, 1, bits, 4, red_first))
    green = "e007" if bits == 16 else "00ff00"
    for colour, stored in (("red", red), ("lime", green), ("blue", blue)):
        assert surface.pack(Image.new("RGB", (1, 1), colour)).hex().startswith(stored)


@pytest.mark.parametrize(
    "mode",
    [Mode(1366, 768, 32, 5504), Mode(720, 576, 16, 1472, start=14720), Mode(160, 128, 16, 320)],
)
def test_each_led_lights_in_its_own_place_and_the_lines_padding_is_left_alone(mode):
    frame = Image.new("RGB", SIZE)
    lit = {(0, 0): (255, 0, 0), (63, 0): (0, 255, 0), (5, 63): (0, 0, 255)}
    for place, colour in lit.items():
        frame.putpixel(place, colour)
    surface = painted(mode, Scene(frame.tobytes()))
    screen = surface.picture()
    (left, top, pitch), _ = lay_out(mode[:2], SIZE)
    for x in range(64):
        for y in range(64):
            middle = screen.getpixel((left + x * pitch + pitch // 2, top + y * pitch + pitch // 2))
            assert tuple(255 * (level > 128) for level in middle) == lit.get((x, y), (0, 0, 0))
    assert screen.getpixel((0, 0)) == (0, 0, 0)
    padding = surface.memory[surface.offset(mode.width, 9) : surface.offset(0, 10)]
    assert set(padding + surface.memory[: mode.start]) <= {0xAA}


@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("size", [(64, 64), (64, 32)])
def test_a_turned_screen_is_the_upright_one_turned_clockwise(degrees, size):
    pixels = random.Random(0).randbytes(3 * size[0] * size[1])
    scene = Scene(pixels, [0x06, 0x5B], {"red": True, "blue": False}, Sign(["pump"]))

    def screen(width, height, degrees):
        surface = surface_of(Mode(width, height, 32, 4 * width))
        Painter(surface, size, degrees).paint(scene)
        return surface.picture()

    upright = screen(*((480, 640) if degrees % 180 else (640, 480)), 0)
    difference = ImageChops.difference(
        screen(640, 480, degrees), upright.rotate(-degrees, expand=1)
    )
    assert difference.getbbox() is None


def test_painting_only_the_changes_gives_the_same_screen_as_painting_afresh():
    chance, frame, scenes = random.Random(0), Image.new("RGB", SIZE), []
    for _ in range(8):
        frame.putpixel((chance.randrange(64), chance.randrange(64)), tuple(chance.randbytes(3)))
        lamps = {"red": chance.random() < 0.5, "blue": chance.random() < 0.5}
        sign = Sign(["pump"], balloon_percent=chance.randrange(150))
        scenes.append(Scene(frame.tobytes(), list(chance.randbytes(4)), lamps, sign))
    mode = Mode(640, 480, 16, 1280)
    assert painted(mode, *scenes).memory == painted(mode, scenes[-1]).memory


@pytest.mark.parametrize(
    "change",
    [
        {"digits": [0, 0, 0, 0x80]},
        {"lamps": {"red": True}},
        {"sign": Sign(["radio"])},
        {"sign": Sign(balloon_percent=50)},
    ],
)
def test_what_stands_beside_the_matrix_is_seen(change):
    mode, plain = Mode(480, 320, 32, 1920), {"digits": [0] * 4, "lamps": {"red": False}}
    dark = bytes(3 * 64 * 64)
    before, after = Scene(dark, **plain), Scene(dark, **plain | change)
    assert painted(mode, before).memory != painted(mode, after).memory


def test_a_boat_is_drawn_where_it_is_in_its_teams_colour():
    pond = draw_sign(Sign(boats=[Boat(6, 1.0, 0.0, 180, "paired", "red")]))
    assert pond.getpixel((59, 4)) == (255, 30, 30)


def test_the_label_names_what_is_simulated_or_counts_it():
    assert label(["pump", "valve", "radio"]) == "pump, boats"
    assert label(["valve"]) == "valve"
    assert label(["pump", "valve", "card_reader", "accelerometer"]) == "4 parts"


@pytest.mark.parametrize(
    ("mode", "cause"), [(Mode(640, 480, 24, 1920), "24 bits"), (Mode(64, 32, 16, 128), "64x32")]
)
def test_a_screen_that_cannot_be_used_is_named(mode, cause):
    with pytest.raises(DeviceError, match=cause):
        painted(mode)


@pytest.mark.parametrize("count", [4, 13, 24, 68])
def test_each_of_many_lamps_has_a_place_of_its_own(count):
    mode = Mode(640, 360, 32, 4 * 640)

    def with_lit(*lit):
        lamps = {f"mole{at}": at in lit for at in range(count)}
        return painted(mode, Scene(bytes(64 * 64 * 3), lamps=lamps)).picture()

    dark = with_lit()
    boxes = [ImageChops.difference(dark, with_lit(at)).getbbox() for at in (0, 1, count - 1)]
    assert len(set(boxes)) == 3
    assert all(boxes)
