"""Boot files as their owners have left them."""

import pytest

from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.doctor.boot_settings import END, BootError, plan
from funfair.daemon.doctor.config_txt import board_of
from funfair.daemon.doctor.requirements import Requirements
from funfair.drivers.core.pins import Pin
from funfair.drivers.sound.buzzer import BuzzerSettings

from live import CONFIGS

PI4 = board_of("Raspberry Pi 4 Model B Rev 1.4")
PI5 = board_of("Raspberry Pi 5 Model B Rev 1.0")
FAST = "dtparam=i2c_arm_baudrate=400000"
RELEASED = CONFIGS.parent / "tests/released/38f4a8e/configs"


def wiring(name):
    return Requirements(load_config(Source(RELEASED / f"{name}.toml")).devices)


@pytest.fixture(scope="module")
def whole():
    return wiring("funfair")


@pytest.fixture
def planned(tmp_path, whole):
    (tmp_path / "cmdline.txt").write_text("rootwait\n")

    def planned(config=None, board=PI4, needs=whole):
        if config is not None:
            (tmp_path / "config.txt").write_text(config)
        return plan(needs, tmp_path, board)

    return planned


def added(plan):
    return [change.text for change in plan.changes if change.verb == "add"]


@pytest.mark.parametrize(
    ("config", "taken"),
    [
        ("dtoverlay=gpio-fan,gpiopin=14", "GPIO14 from lcd"),
        ("dtoverlay=gpio-fan:gpiopin=14,temp=60000", "GPIO14 from lcd"),
        ("dtoverlay=gpio-fan\ndtparam=gpiopin=14", "GPIO14 from lcd"),
        ("dtoverlay=gpio-fan\ndtoverlay=\ndtparam=gpiopin=14", "GPIO12 from matrix"),
        ("dtoverlay=w1-gpio gpiopin=19", "GPIO19 from pump"),
        ("dtoverlay=hifiberry-dac", "GPIO19 from pump"),
        ("dtparam=i2s=on", "GPIO19 from pump"),
        ("dtparam=act_led_gpio=25", "GPIO25 from valve"),
        ("dtoverlay=gpio-shutdown", "GPIO3 from"),
        ("dtoverlay=pwm-2chan", "GPIO19 from pump"),
        ("dtoverlay=uart4", "GPIO8 from lcd"),
        ("dtoverlay=i2c4,pins_6_7", "GPIO7 from adc"),
        ("dtoverlay=spi1-1cs", "GPIO19 from pump"),
        ("dtoverlay=spi0-1cs", "leaves adc no chip-select on GPIO7"),
        ("dtoverlay=hd44780-lcd", "GPIO19 from pump"),
        ("dtoverlay=spi6-1cs", "GPIO19 from pump"),
        ("dtoverlay=mcp3008,spi1-0-present", "GPIO19 from pump"),
        ("dtoverlay=hifiberry-of-next-year", "GPIO19 from pump"),
        ("dtoverlay=home-made,irq_pin=25", "GPIO25 from valve"),
        *(
            (f"dtoverlay={name}", "GPIO25 from valve")
            for name in (
                *("pisound", "mcp2515", "mcp251xfd", "pitft22", "pitft28-capacitive", "sdio"),
                *("ssd1306-spi", "allo-piano-dac-plus-pcm512x-audio", "picade", "spi4-2cs"),
            )
        ),
        ("[pi4]\ndtoverlay=w1-gpio", "GPIO4 from matrix"),
        ("[gpio4=1]\ndtoverlay=w1-gpio-pi5", "GPIO4 from matrix"),
    ],
)
def test_an_overlay_that_holds_a_pin_is_named(planned, config, taken):
    (clash,) = planned(config).clashes
    assert taken in clash.what


@pytest.mark.parametrize(
    "config",
    [
        "dtoverlay=vc4-kms-v3d\n[cm5]\ndtoverlay=dwc2,dr_mode=host",
        "#dtoverlay=hifiberry-dac",
        "[none]\ndtoverlay=hifiberry-dac",
        "[pi5]\ndtoverlay=hifiberry-dac",
        "dtparam=i2s=on\ndtparam=i2s=off",
        "dtoverlay=i2c-rtc,ds3231",
        "dtoverlay=spi0-2cs",
    ],
)
def test_an_overlay_that_is_off_or_shares_a_bus_is_no_clash(planned, config):
    result = planned(config)
    assert result.clashes + result.doubts == []


def on_pin(pin):
    return Requirements({"buzzer": BuzzerSettings(pin=Pin(pin))})


@pytest.mark.parametrize(
    ("overlay", "board", "pins"),
    [
        ("uart1", PI5, {0, 1}),
        ("uart2", PI5, {4, 5}),
        ("uart3,ctsrts", PI5, {8, 9, 10, 11}),
        ("uart4", PI5, {12, 13}),
        ("uart5", PI5, set()),
        ("i2c2", PI5, {4, 5}),
        ("i2c3", PI5, {6, 7}),
        ("i2c3,pins_22_23", PI5, {22, 23}),
        ("spi3-1cs", PI5, {4, 5, 6, 7}),
        ("uart2", PI4, {0, 1}),
        ("i2c3", PI4, {4, 5}),
        ("mcp2515,spi1-1,interrupt=5", PI4, {5, 17, 19, 20, 21}),
        ("gpio-key,gpio=5,gpio_pull=2,keycode=17", PI4, {5}),
    ],
)
def test_an_overlay_takes_just_its_pins_on_that_pi(planned, overlay, board, pins):
    planned(f"dtoverlay={overlay}")
    assert {pin for pin in range(28) if planned(None, board, on_pin(pin)).clashes} == pins


def test_an_unknown_overlay_is_a_doubt_that_names_the_loads(planned):
    result = planned("dtoverlay=home-made")
    (doubt,) = result.doubts
    assert result.clashes == []
    assert "does not know which pins dtoverlay=home-made takes" in doubt.what
    assert "GPIO19 (pump)" in doubt.fix


def test_a_card_for_any_pi_is_told_on_which_an_overlay_would_clash(planned):
    (doubt,) = planned("dtoverlay=uart4", None, on_pin(12)).doubts
    assert doubt.what == "on a Pi 5, dtoverlay=uart4 takes GPIO12 from buzzer"


def test_an_overlay_that_would_turn_spi_back_on(planned):
    (clash,) = planned("dtoverlay=spi0-2cs", needs=wiring("starter")).clashes
    assert "GPIO7 from buttons" in clash.what


def test_includes_nest_and_name_their_own_lines(planned, tmp_path):
    (tmp_path / "a.txt").write_text("include b.txt\ninclude gone.txt\n")
    (tmp_path / "b.txt").write_text("include a.txt\ndtparam=i2c_baudrate=10000\ndtoverlay=pwm\n")

    result = planned("include a.txt\n")

    assert FAST not in added(result)
    assert [clash.fix[:24] for clash in result.clashes] == ["take out line 3 of b.txt"]


@pytest.mark.parametrize("board", [PI4, None])
@pytest.mark.parametrize("before", ["", "[pi4]\n", "[pi5]\n[pi4]\n"])
def test_the_owners_i2c_speed_stands_under_any_name_or_filter(planned, board, before):
    assert FAST not in added(planned(f"{before}dtparam=i2c_baudrate=10000\n", board))


def test_a_speed_for_another_pi_does_not_count(planned):
    assert FAST in added(planned("[pi3]\ndtparam=i2c_baudrate=10000\n"))


def test_a_speed_that_the_owner_adds_later_takes_ours_out(planned, tmp_path):
    planned("").apply()
    config = tmp_path / "config.txt"

    planned("dtparam=i2c_baudrate=10000\n" + config.read_text()).apply()

    assert FAST not in config.read_text()


def test_lines_added_below_ours_stay_in_force_and_are_overridden(planned, tmp_path):
    planned("[cm4]\notg_mode=1\n").apply()
    config = tmp_path / "config.txt"

    later = planned(config.read_text() + "gpio=18-19=op,dh\n")
    later.apply()

    assert added(later) == ["gpio=15,19,25=op,dl,pd"]
    assert config.read_text().startswith("[cm4]\notg_mode=1\n[all]\ngpio=18-19=op,dh\n")
    assert planned().changes == []


def test_no_line_is_lost_when_the_end_of_ours_was_deleted(planned, tmp_path):
    planned("").apply()
    config = tmp_path / "config.txt"

    for _ in range(2):
        planned(config.read_text().replace(END, "arm_freq=900", 1) + "enable_uart=1\n").apply()
    planned(config.read_text() + "enable_uart=1\n").apply()

    assert config.read_text().count("arm_freq=900") == 2


def test_the_command_line_is_edited_where_the_firmware_reads_it(planned, tmp_path):
    (tmp_path / "os").mkdir()
    (tmp_path / "os/mine.txt").write_text("quiet\n")

    planned("os_prefix=os/\ncmdline=mine.txt\n").apply()

    assert "isolcpus=3" in (tmp_path / "os/mine.txt").read_text()
    assert (tmp_path / "cmdline.txt").read_text() == "rootwait\n"


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("boot_ramdisk=1", "boot.img"),
        ("[gpio4=1]\ncmdline=other.txt", "under a filter"),
        ("a\0=\0001\0", "save it as UTF-8"),
    ],
)
def test_an_edit_that_would_have_no_effect_is_refused(planned, config, cause):
    with pytest.raises(BootError, match=cause):
        planned(config)


def test_the_note_that_is_left_in_the_old_boot_folder_is_not_edited(planned, tmp_path):
    (tmp_path / "firmware").mkdir()
    (tmp_path / "firmware/config.txt").touch()

    with pytest.raises(BootError, match="does not read"):
        planned("DO NOT EDIT THIS FILE\n")
