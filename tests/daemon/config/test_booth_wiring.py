"""What `check` knows of strips and servos."""

import pytest

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config

from rig import CONFIGS

BOOTH = ("pwm.type=pwm", "flap.type=servo", "flap.pin=pwm.0", "glow.type=strip")
WLED = "{0}.type=strip {0}.chip=wled {0}.host={1}"


def load(more=""):
    overrides = tuple(f"devices.{each}" for each in (*BOOTH, *more.split()))
    return load_config(Source(CONFIGS / "tv.toml", overrides))


def test_two_boards_and_two_strips_can_stand_together():
    config = load(f"more.type=pwm more.address=0x41 {WLED.format('roof', 'a')} roof.count=99")
    assert config.setup.wiring.strip_lengths == (("glow", 60), ("roof", 99))


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("adc.chip_select=1", "SPI0 MOSI, which a strip must have alone"),
        ("roof.type=strip", "SPI0 CS0 is claimed twice"),
        ("glow.count=900", "900 LEDs take 900 mA even when they are dark"),
        (f"{WLED.format('a', 'Wled')} {WLED.format('b', 'wled:4048')}", "wled:4048 is claimed"),
        (WLED.format("roof", "http://wled"), 'roof.host: must be "host:port"'),
        ("pwm.address=0x70", "every PCA9685 answers at 0x70"),
        ("touch.address=0x70", "0x70 is claimed twice"),
        ("pwm.oe_pin=pwm.1", "must go high when the daemon dies"),
        ("flap.pin=12", "a servo goes on a channel of a PCA9685"),
        ("flap.pin=expander.0 expander.address=0x20", 'of type "expander", not "pwm"'),
        ("flap.min_pulse_us=2100", "must be less than max_pulse_us"),
        ("arm.type=servo arm.pin=pwm.0", "pwm.0 is claimed twice"),
        ("bell.type=coil bell.pin=pwm.1", "Pi's own pins"),
    ],
)
def test_a_wiring_that_cannot_work_is_refused(more, cause):
    with pytest.raises(ConfigError, match=cause):
        load(more)
