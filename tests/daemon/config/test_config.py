import functools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.games.catalogue import BUILT_IN
from funfair.daemon.config.loader import Source, load_config
from funfair.games.engine import kinds

from rig import CONFIGS

RELEASED = CONFIGS.parent / "tests/released/38f4a8e/configs"
MAZE = (RELEASED / "maze.toml").read_text()
SIMON_WITHOUT_BLUE = re.sub(
    r"game = .*|blue = 23|\[games.simon-classic\]", "", (CONFIGS / "simon.toml").read_text()
)
WHOLE = CONFIGS / "funfair.toml"


@pytest.fixture
def load(tmp_path):
    def load(text=MAZE, *overrides, encoding="utf-8", **options):
        path = tmp_path / "my.toml"
        path.write_bytes(text.encode(encoding))
        return load_config(Source(path, overrides, **options))

    return load


def playable(config):
    return [name for name, game in config.setup.games.items() if not game.lacking]


@pytest.mark.parametrize("name", ["maze", "balloon", "mastermind", "simon", "coach"])
def test_each_small_wiring_starts_with_its_game(name):
    assert load_config(Source(CONFIGS / f"{name}.toml")).setup.first_game == name


def test_the_starter_plays_maze_and_balloon():
    assert playable(load_config(Source(CONFIGS / "starter.toml"))) == ["maze", "balloon"]


def test_the_whole_cabinet_plays_everything():
    config = load_config(Source(WHOLE))
    assert all(game.on_select and not game.lacking for game in config.setup.games.values())
    assert config.setup.games.keys() == BUILT_IN.keys()
    assert config.devices.keys() >= {
        name for name, kind in kinds.BUILT_IN.items() if kind.only_one
    } - {"network"}
    assert config.warnings == []


def test_a_released_config_starts_as_it_did_and_has_a_new_game_last():
    setup = load_config(Source(RELEASED / "funfair.toml")).setup
    line_up = [name for name, game in setup.games.items() if game.on_select]
    assert line_up == ["maze", "balloon", "mastermind", "simon", "coach", "whack"]
    assert setup.first_game == "maze"


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_the_settings_that_a_packaged_config_has_in_comments_are_valid(load, path):
    assert load(re.sub(r"(?m)^# (?=\[[\w.]+\]$|\w+ = )", "", path.read_text())).warnings == []


def test_a_file_as_people_save_it_is_the_same_config(load):
    assert load(MAZE.replace("\n", "\r\n"), encoding="utf-8-sig") == load()
    assert load(re.sub(r"(?m)^[\[\w].*", lambda line: shout(line[0]), MAZE)) == load()
    assert load(re.sub(r"(?m)= (\d+)$", r'= "\1"', MAZE)) == load()
    assert load(MAZE.replace('"maze"', '"\uff4daze"')) == load()


def shout(line):
    return line.upper().replace("0X", "0x").replace("/DEV/SERIAL0", "/dev/serial0")


@pytest.mark.parametrize("pin", ["7", "GPIO7", "bcm7", "BOARD26", '"7"'])
def test_a_pin_has_several_names(load, pin):
    assert load(MAZE, f"devices.buttons.start={pin}") == load()


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("volum=3", "volum: unknown key; did you mean volume?"),
        ("volume=31", "volume: must be a whole number of at most 30, not 31"),
        ("volume=true", "volume: must be a whole number, not true"),
        ("volume=loud", "volume: must be a whole number, not 'loud'"),
        ("abandon=3", "did you mean abandon_seconds?"),
        ("abandon_seconds=nan", "abandon_seconds: must be a number of at least 1"),
        ("game=mase", "game: there is no game 'mase'; did you mean maze?"),
        ("game=coach", "game: coach needs what the wiring lacks: radio"),
        ('offer=["maze", "simom"]', "offer: there is no game 'simom'; did you mean simon?"),
        ("offer=maze", "offer: must be a list"),
        ("games.maze.level=2", "games.maze.level: unknown key; did you mean levels?"),
        ("games.mazes.levels=2", "there is no game 'mazes'"),
        ("devices=3", "devices: must be a table"),
        ("volume.left=3", "volume: must be a table"),
        ("devices.acelerometer.address=0x53", "did you mean accelerometer?"),
        ("devices.digits.chip=tm1673", "did you mean tm1637?"),
        ("devices.matrix.mapping=adafruit", "devices.matrix.mapping: there is no choice"),
        ("devices.buttons.start=28", "devices.buttons.start:"),
        ("devices.buttons.start=BOARD1", "devices.buttons.start:"),
        ("devices.buttons.start=expander.0", "expander.0 needs a [devices.expander] table"),
        ("volume", "write it as KEY=VALUE"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_cause(load, override, message):
    with pytest.raises(ConfigError, match=rf"my\.toml: .*{re.escape(message)}"):
        load(MAZE, override)


@pytest.mark.parametrize(
    ("override", "first", "second"),
    [
        ("devices.buttons.stop=7", "devices.buttons.start", "devices.buttons.stop"),
        ("devices.buzzer.pin=17", "devices.buzzer.pin", "devices.matrix.mapping"),
        ("devices.buttons.stop=2", "devices.buttons.stop", "accelerometer (as I2C1 SDA)"),
        ("devices.buttons.stop=14", "devices.buttons.stop", "devices.mp3.port"),
        ("devices.eeprom.address=0x53", "accelerometer.address", "eeprom.address"),
        ("devices.link.port=/dev/serial0", "devices.mp3.port", "devices.link.port"),
    ],
)
def test_a_clash_names_both_claimants(load, override, first, second):
    with pytest.raises(ConfigError, match="claimed twice") as caught:
        load(MAZE, override)
    assert first in str(caught.value)
    assert second in str(caught.value)


@pytest.mark.parametrize("key", ["buzzer.pin", "pump.pin", "valve.pin", "leds.red"])
def test_an_output_is_refused_on_the_pin_that_the_matrix_library_makes_an_input(load, key):
    with pytest.raises(ConfigError, match=f"devices.{key}: .* makes GPIO18 an input"):
        load(MAZE, f"devices.{key}=18")


@pytest.mark.parametrize(("device", "key"), [("buttons", "blue"), ("expander", "interrupt_pin")])
def test_an_input_may_have_that_pin(load, device, key):
    claims = load(MAZE, f"devices.{device}.{key}=18").devices[device].claims()
    assert (key, 18) in [(claim.key, claim.gpio) for claim in claims]


def test_two_names_for_one_port_clash(load, tmp_path):
    (tmp_path / "by-id").symlink_to(tmp_path / "tty")
    with pytest.raises(ConfigError, match="claimed twice"):
        load(MAZE, f"devices.mp3.port={tmp_path}/tty", f"devices.link.port={tmp_path}/by-id")


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("game = 'maze'\nvolume = \n", "utf-8", "not valid TOML.*line 2"),
        ("volume = 1\nVOLUME = 2", "utf-8", "volume: is given twice"),
        (MAZE, "utf-16", "save it as UTF-8"),
        ("#" * 300_000, "utf-8", "larger than 256 KiB"),
        ("a = " + "[" * 100_000, "utf-8", "not valid TOML"),
        ("", "utf-8", "has no settings"),
        (SIMON_WITHOUT_BLUE, "utf-8", "simon needs what the wiring lacks: blue button$"),
    ],
    ids=["syntax", "twice", "utf-16", "large", "deep", "empty", "no game"],
)
def test_a_bad_file(load, text, encoding, message):
    with pytest.raises(ConfigError, match=message):
        load(text, encoding=encoding)


def test_sim_simulates_all_but_the_real(load):
    devices = load(simulate=True, real=["Buttons"]).devices
    assert [name for name, settings in devices.items() if not settings.simulate] == ["buttons"]
    with pytest.raises(ConfigError, match="--real"):
        load(simulate=True, real=["pump"])


@functools.cache
def every_key():
    config = load_config(Source(WHOLE))
    tables = {f"devices.{name}": settings for name, settings in config.devices.items()}
    tables |= {f"games.{name}": game.settings for name, game in config.setup.games.items()}
    return [f"{table}.{key}" for table, each in tables.items() for key in each.__struct_fields__]


ODD_VALUES = ["-1", "0", "1e999", "nan", "''", "[]", "[[]]", "{}", "true", "9" * 30, "1979-05-27"]


@given(st.data())
def test_any_value_is_taken_or_refused_in_a_line_for_each_mistake(data):
    key = data.draw(st.sampled_from(every_key()))
    value = data.draw(st.sampled_from(ODD_VALUES) | st.text(max_size=10))
    refusal = ""
    try:
        load_config(Source(WHOLE, [f"{key}={value}"]))
    except ConfigError as error:
        refusal = str(error)
    assert all(line.startswith(f"{WHOLE}: ") for line in refusal.splitlines())
