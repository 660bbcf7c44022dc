import pytest
from gpiozero.pins.mock import MockFactory

from funfair.drivers.core.pins import Pin


@pytest.mark.parametrize("written", [7, "7", "GPIO7", "gpio 7", "BCM7", " BOARD26 ", "GPIO07"])
def test_the_names_of_one_pin(written):
    assert {Pin.parse(written), Pin(7)} == {Pin(7)}


def test_the_expanders_pins_are_not_the_pis():
    assert Pin.parse("Expander.7") == Pin(7, "expander") != Pin(7)


def test_the_header_agrees_with_gpiozeros():
    for number, info in MockFactory().board_info.headers["J8"].pins.items():
        if info.name.startswith("GPIO"):
            assert str(Pin.parse(f"BOARD{number}")) == info.name
        else:
            with pytest.raises(ValueError, match="is not a GPIO"):
                Pin.parse(f"BOARD{number}")


@pytest.mark.parametrize("written", ["", "GPIO", "seven", -1, 7.0, True, [7], "7 8", "expander7"])
def test_what_is_no_pin(written):
    with pytest.raises(ValueError, match="is not a pin; write 7"):
        Pin.parse(written)


@pytest.mark.parametrize(("written", "advice"), [(28, "BOARD28"), ("expander.16", "8 to 15")])
def test_a_number_that_is_too_high(written, advice):
    with pytest.raises(ValueError, match=advice):
        Pin.parse(written)
