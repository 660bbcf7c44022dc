import pytest

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.core.pins import Pin
from funfair.drivers.sound.buzzer import BuzzerSettings

from chips_support import Person, state
from rig import Parts


@pytest.fixture
def parts():
    with Parts(buzzer={"pin": 15}) as parts:
        yield parts


def heard(parts, tenths):
    """The pitch in the middle of each of the next tenths of a second."""
    pitches = []
    for _ in range(tenths):
        parts.wait(0.05)
        pitches.append(parts.get("buzzer")["hz"])
        parts.wait(0.05)
    return pitches


def test_a_tune_plays_in_time_and_leaves_the_pin_low(parts):
    parts.drivers["buzzer"].play([(440, 0.2), (0, 0.1), (60, 0.1), (20_000, 0.1)])
    assert heard(parts, 6) == [440, 440, 0, 60, 10_000, 0]
    assert not parts.world.pi_wires[15].level


def test_a_short_beep_outlasts_lgpios_late_start_and_the_tune_keeps_its_time(parts):
    parts.drivers["buzzer"].play([(130, 0.015), (0, 0.1), (440, 0.1)])
    parts.wait(0.04)
    assert parts.get("buzzer")["hz"] == 130
    parts.wait(0.076)
    assert parts.get("buzzer")["hz"] == 440


def test_a_new_tune_takes_the_place_of_the_old(parts):
    parts.drivers["buzzer"].play([(440, 0.2), (550, 1)])
    parts.wait(0.1)
    parts.drivers["buzzer"].play([(880, 0.2)])
    assert heard(parts, 3) == [880, 880, 0]


@pytest.mark.parametrize("call", [("stop",), ("halt",), ("set_volume", 0), ("close", list)])
def test_it_falls_silent_at_once(parts, call):
    buzzer = parts.drivers["buzzer"]
    buzzer.play([(440, 0.2), (550, 1)])
    parts.wait(0.1)
    getattr(buzzer, call[0])(*call[1:])
    parts.wait()
    assert not parts.world.pi_wires[15].level
    assert heard(parts, 3) == [0, 0, 0]


@pytest.mark.parametrize(("volume", "hz"), [(0, 0), (1, 440)])
def test_volume_0_mutes_it(parts, volume, hz):
    parts.drivers["buzzer"].set_volume(volume)
    parts.drivers["buzzer"].play([(440, 1)])
    assert heard(parts, 1) == [hz]


def test_a_note_that_a_fault_left_sounding_ends_with_the_fault(parts):
    parts.drivers["buzzer"].play([(440, 0.1), (550, 9)])
    parts.wait()
    parts.fault("buzzer", "absent")
    parts.until(lambda: state(parts, "buzzer") == "down")
    parts.fault("buzzer", "none")
    parts.until(lambda: state(parts, "buzzer") == "ok")
    assert heard(parts, 1) == [0]


def test_it_cannot_be_on_the_expander():
    with pytest.raises(SettingError, match="too slow for a tone"):
        list(BuzzerSettings(pin=Pin(1, "expander")).claims())


def test_the_self_test_plays_rising_tones(parts):
    pitches = []
    Person(parts, lambda _question: pitches.extend(heard(parts, 6)) or True).self_test("buzzer")
    assert pitches == [659, 659, 784, 784, 784, 0]
