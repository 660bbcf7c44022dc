"""What owners of the smaller chips have reported. Each test names its source on GitHub."""

import pytest
from PIL import Image

from funfair.daemon.config.conversion import read_table
from funfair.drivers.buses.errors import SettingError
from funfair.drivers.digits.tm1637 import Tm1637Settings
from funfair.games.kit.boats import BoatAvailable

from chips_support import Person, answer, cause, state
from rig import Parts


def touch(parts, x, y):
    parts.drivers["touch"].listen(True)
    parts.wait(0.1)
    parts.set("touch", x=x, y=y)
    parts.wait(0.1)
    parts.set("touch")
    parts.wait(0.1)
    return parts.reports


def test_touch_with_another_vendor_id():
    """Moddable-OpenSource/moddable/issues/1064."""
    parts = Parts(touch={})
    parts.models["touch"].identity, parts.models["touch"].vendor = 0x64, 0x01
    with parts:
        assert touch(parts, 5, 6) == [("touch", 5, 6)]


def test_touch_that_reads_zero_is_named():
    """seeul8er/RepPanel_ESP32/issues/3."""
    parts = Parts(touch={})
    parts.models["touch"].identity = 0
    with parts:
        assert "0x00, not an FT6236" in cause(parts, "touch")


def test_the_touch_defaults_suit_adafruits_glass():
    """In portrait, its origin is the bottom right corner. The LCD is a quarter turn from there."""
    with Parts(touch={}) as parts:
        answer(parts.models["touch"], 0x02, "01 00 0A 00 14")
        parts.drivers["touch"].listen(True)
        parts.wait(0.1)
        assert parts.reports == [("touch", 319 - 20, 10)]


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        {"mirror": True},  # Bodmer/TFT_eSPI/issues/96
        {"landscape_panel": True, "colour_order": "RGB"},  # PaulStoffregen/ILI9341_t3/issues/68
        {"landscape_panel": True, "mirror": True},  # HASwitchPlate/openHASP/issues/544
        {"invert": True},  # himikat123/Weather-monitor-BIM32/issues/14
    ],
)
def test_lcds_that_are_sold_as_an_ili9341(table, upside_down):
    frame = Image.new("RGB", (320, 240))
    frame.paste("red", (300, 0, 320, 10))
    with Parts(lcd=table | {"upside_down": upside_down}) as parts:
        parts.drivers["lcd"].show(frame)
        parts.wait(0.2)
        assert parts.models["lcd"].picture() == frame


def test_light_that_is_mostly_infrared():
    """esphome/esphome/pull/6076: 21.89 lux from 400 ms, so four times that from 100."""
    with Parts(light={}) as parts:
        answer(parts.models["light"], 0x88, "96 00 59 00")
        parts.drivers["light"].listen(True)
        parts.wait(2)
        assert parts.reports[-1] == ("light", pytest.approx(4 * 21.89162, abs=0.01))


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"\0\0\0", "reads 0 everywhere"),  # fivdi/mcp-spi-adc/issues/12
        (b"\xff\xff\xff", "make no sense"),  # adafruit/adafruit-beaglebone-io-python/issues/49
    ],
)
def test_an_adc_whose_dout_is_stuck_is_down(reply, words):
    parts = Parts(adc={})
    parts.models["adc"].shift = lambda _data: reply
    with parts:
        assert words in cause(parts, "adc")


@pytest.mark.parametrize(
    ("table", "text"),
    [
        # JennaSys/micropython-max7219/issues/1: the common module has digit 0 on the right.
        ({"chip": "max7219", "chip_select": 0, "count": 8}, "12345678"),
        # rm-hull/luma.led_matrix/issues/250: another has it on the left.
        ({"chip": "max7219", "chip_select": 0, "first_digit": "left"}, "1234"),
        # MobiFlight/MobiFlight-Connector/issues/1479: fewer than eight digits.
        ({"chip": "max7219", "chip_select": 0, "count": 3}, "123"),
    ],
)
def test_digit_modules_read_from_left_to_right(table, text):
    with Parts(digits=table) as parts:
        Person(parts).self_test("digits")
        assert parts.get("digits")["text"] == text


@pytest.mark.parametrize(
    "seen",
    [
        "321654",  # avishorp/TM1637/pull/48
        "123456",  # jasonacox/TM1637TinyDisplay/issues/43
        "654321",  # MobiFlight/MobiFlight-Connector/issues/2891
        "2341",
    ],
)
def test_a_tm1637_is_set_right_by_what_its_self_test_showed(seen):
    def self_test(**more):
        table = {"chip": "tm1637", "clock_pin": 23, "data_pin": 24, "count": len(seen)}
        with Parts(digits=table | more) as parts:
            parts.models["digits"].grids = [int(digit) - 1 for digit in seen]
            Person(parts).self_test("digits")
            return parts.get("digits")["text"]

    assert self_test() == seen
    assert self_test(digit_order=int(seen)) == "123456"[: len(seen)]


def test_a_digit_order_must_have_each_digit_once():
    table = {"chip": "tm1637", "clock_pin": 23, "data_pin": 24, "digit_order": 321654}
    with pytest.raises(SettingError, match="each of 1 to 4 once"):
        read_table(table, Tm1637Settings, "digits").claims()


@pytest.mark.parametrize("api_options", [0, 2])
def test_a_newer_xbee_hears_the_boats_whatever_frames_it_was_set_to(api_options):
    """jankolkmeier/xbee-api/issues/12."""
    parts = Parts(radio={})
    parts.models["radio"].become_newer(api_options)
    with parts:
        parts.drivers["radio"].sign_on(6)
        parts.wait(3)
        assert state(parts, "radio") == "ok"
        assert any(isinstance(report.event, BoatAvailable) for report in parts.reports)


def test_an_xbee_with_mesh_firmware_is_named():
    """andrewrapp/xbee-arduino/issues/50: it does not know MY."""
    parts = Parts(radio={})
    model, store = parts.models["radio"], parts.models["radio"]._store
    model._store = lambda name, value: 2 if name == "MY" else store(name, value)
    with parts:
        assert "802.15.4 firmware" in cause(parts, "radio")
