"""`funfair check`, as its user sees it."""

import json
import re
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from funfair.daemon import paths
from funfair.daemon.cli import main
from funfair.daemon.config import loader
from funfair.daemon.config.errors import EXIT_STATUS, ConfigError
from funfair.daemon.config.games.catalogue import Catalogue, installed_games
from funfair.daemon.config.loader import Source, load_config
from funfair.games.kit import Game, GameSettings

from live import CONFIGS

ROOT = CONFIGS.parent
SMALL = "[devices.matrix]\n[devices.accelerometer]\n[devices.buttons]\nstart = 7\n"


def check(config, *options):
    arguments = ["check", "--config", *map(str, (config, *options))]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def mistakes(tmp_path):
    def mistakes(text, *options):
        path = tmp_path / "my.toml"
        path.write_text(text)
        result = check(path, *options)
        assert result.exit_code == EXIT_STATUS
        return [line.removeprefix(f"{path}: ") for line in result.output.splitlines()]

    return mistakes


def test_every_mistake_is_named_in_one_run(mistakes):
    found = mistakes(
        f'volume = 99\ngame = "mase"\n{SMALL}stop = 41\nred = 7\n'
        "[devices.buzer]\n[devices.pump]\n[games.maze]\nlevels = 0\ntraps = 3\n"
    )

    assert [re.split("[: ]", line)[0] for line in found] == [
        "devices",
        "volume",
        "devices.pump.pin",
        "devices.buttons.stop",
        "GPIO7",
        "games.maze.levels",
        "games.maze.traps",
        "game",
    ]


@pytest.mark.parametrize(
    ("wrong", "right", "said"),
    [
        ("start = 41", "start = 7", "there is no GPIO41; they go from 0 to 27"),
        ("start = 30", "start = 7", "there is no GPIO30; they go from 0 to 27"),
        ("start = 29", "start = 7", 'write "BOARD29"'),
        ("strat = 7", "start = 7", "did you mean start?"),
        ("[devices.matrx]", "[devices.matrix]", "did you mean matrix?"),
        ("[matrix]", "[devices.matrix]", "did you mean [devices.matrix]?"),
        ("start = 7\nvolume = 3", "start = 7", "move it to the top, above the first [table]"),
    ],
)
def test_one_mistake_brings_no_others_with_it(mistakes, wrong, right, said):
    (only,) = mistakes(SMALL.replace(right, wrong))
    assert only.endswith(said)


@pytest.mark.parametrize("chip", ["ht16k33", "tm1638", "max7221"])
def test_another_chip_is_not_taken_for_a_misspelling(mistakes, chip):
    (only,) = mistakes(f'{SMALL}[devices.digits]\nchip = "{chip}"')
    assert "choose from 74hc595, tm1637, max7219" in only


@pytest.mark.parametrize("key", ["buttons.stop", "buzzer.pin", "valve.pin"])
def test_each_pin_that_is_offered_for_a_clash_works(mistakes, tmp_path, key):
    (clash,) = mistakes(SMALL, "--set", f"devices.{key}=17")
    offered = clash.partition(f"free for {key}: ")[2].split(", ")

    assert "GPIO19" in offered
    for pin in offered:
        result = check(tmp_path / "my.toml", "--json", "--set", f"devices.{key}={pin}")
        assert json.loads(result.output)["warnings"] == []


def test_each_syntax_error_quotes_its_line(mistakes):
    first, second, third = mistakes("volume =\xa020\ngame = \u201cmaze\u201d\n\nname = hall\n")

    assert "(at line 1, column 9): volume =<U+00A0 no-break space>20;" in first
    assert "straight quotes" in second
    assert third.endswith('line 4, column 8): name = hall; write "hall"')


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("volume" + ".a" * 3000 + " = 1", "line 1 is nested more than 32 levels"),
        ("[volume" + ".a" * 100_000 + "]", "line 1 is nested more than 32 levels"),
        ("volume" + ".a" * 50 + " = 1", "volume.a.a: is nested more than 32 levels"),
        ("\nvolume = " + "9" * 5000, "line 2 has more than 100 digits"),
        ("volume = 0x" + "F" * 5000, "volume: has more than 100 digits"),
        (f'volume = "{"9" * 5000}"', "volume: "),
        ("volume = [" + "1, " * 5000 + "x]", "1, x]"),
    ],
    ids=range(7),
)
def test_an_outsize_key_or_value_gets_one_short_line(mistakes, text, said):
    (only,) = mistakes(f"{text}\n{SMALL}")
    assert said in only
    assert len(only) < 200


@pytest.mark.parametrize("name", paths.packaged_configs())
def test_a_packaged_config_is_known_by_name_and_warns_of_its_menu(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()

    (warning,) = json.loads(check(name, "--json").stdout)["warnings"]
    assert warning.startswith("staff: any visitor who holds stop and s")


@pytest.mark.parametrize(("name", "is_open"), [("starter", False), ("maze", True)])
def test_a_code_closes_the_staff_menu_unless_it_has_only_one_button(name, is_open):
    result = check(name, "--set", 'staff.code=["start", "start"]')
    assert (result.exit_code, "any visitor" in result.output) == (0, is_open)


def test_a_file_comes_before_a_packaged_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "simon").write_text(SMALL)

    assert "It starts with maze" in check("simon").output
    assert "did you mean starter?" in check("startr").output


def test_a_pin_with_no_pad_is_a_warning_and_no_problem_of_the_cabinets():
    released = ROOT / "tests/released/38f4a8e/configs/starter.toml"

    result = check(released)

    assert result.exit_code == 0
    assert re.search("stop: .* no pad for GPIO1, .*free for buttons.stop: GPIO18\n", result.output)
    assert load_config(Source(released)).warnings == []


def test_a_pump_with_no_valve_is_a_warning(tmp_path):
    (tmp_path / "my.toml").write_text(f"{SMALL}[devices.pump]\npin = 19\n")

    result = check(tmp_path / "my.toml")

    assert result.exit_code == 0
    assert "Warning: devices.pump: there is no [devices.valve]" in result.output


@pytest.mark.parametrize(
    "how", [{"overrides": ["devices.valve.simulate=true"]}, {"simulate": True, "real": ["pump"]}]
)
def test_a_real_pump_may_not_have_a_simulated_valve(how):
    with pytest.raises(ConfigError, match="valve: is simulated while the pump is real"):
        load_config(Source(CONFIGS / "starter.toml", **how))


class Plain(Game):
    title = "Plain"


class Quitter(Plain):
    @classmethod
    def needs(cls, settings, wiring):
        sys.exit("no thanks")


class Fussy(Plain):
    class Settings(GameSettings, frozen=True):
        rounds: int = 1

        def __post_init__(self):
            {1: "only"}[self.rounds]


class Extra(Plain):
    _offered_unasked = False


@pytest.fixture
def load(monkeypatch, tmp_path):
    games = {"extra": Extra, "quitter": Quitter, "fussy": Fussy}
    games["maze"] = installed_games().games["maze"]
    monkeypatch.setattr(loader, "installed_games", lambda: Catalogue(games, {}))
    (tmp_path / "my.toml").write_text(SMALL)
    return lambda *overrides: load_config(Source(tmp_path / "my.toml", overrides))


def test_a_game_whose_own_code_fails_is_skipped_with_the_cause(load):
    config = load("games.fussy.rounds=2")

    assert config.setup.first_game == "maze"
    assert [re.sub(r"line \d+", "line N", each) for each in config.warnings] == [
        "the game quitter was skipped: its needs() failed: "
        "test_check.py, line N: SystemExit: no thanks",
        "the game fussy was skipped: its Settings failed: test_check.py, line N: KeyError: 2",
    ]


@pytest.mark.parametrize(
    ("overrides", "line_up"),
    [
        ([], ["fussy", "maze"]),
        (["games.extra={}"], ["extra", "fussy", "maze"]),
        (["game=extra"], ["extra", "fussy", "maze"]),
        (['offer=["extra", "maze"]'], ["extra", "maze"]),
    ],
)
def test_a_game_that_is_not_offered_unasked_must_be_named(load, overrides, line_up):
    setup = load(*overrides).setup

    assert [name for name, game in setup.games.items() if game.on_select] == line_up
    assert setup.first_game == line_up[0]


def test_the_picture_has_each_label_at_its_pin(tmp_path):
    picture = tmp_path / "wires.svg"
    check("starter", "--picture", picture, "--set", 'devices.link.port="<b>&\\u0007"')
    texts = {text.text: text.attrib for text in ElementTree.parse(picture).iterfind("{*}text")}

    for label, place in {"stop button": 12, "mp3: its RX": 8, "digits: SER": 19}.items():
        assert texts[label]["y"] == texts[str(place)]["y"]
        assert (int(texts[label]["x"]) < int(texts[str(place)]["x"])) == place % 2
    assert any("link on <b>&" in text for text in texts)


def test_the_picture_puts_a_max7219_on_five_volts(tmp_path):
    check("starter", "--picture", tmp_path / "wires.svg", "--set", "devices.digits.chip=max7219")
    texts = [text.text for text in ElementTree.parse(tmp_path / "wires.svg").iterfind("{*}text")]

    assert texts[texts.index("2") - 1] == "mp3, digits"


def test_the_picture_gives_a_strip_one_wire_and_a_coil_its_mosfet(tmp_path):
    check("booth", "--picture", tmp_path / "wires.svg")
    texts = [text.text for text in ElementTree.parse(tmp_path / "wires.svg").iterfind("{*}text")]

    assert [text for text in texts if "glow" in text] == ["glow: DIN, through a 74AHCT125"]
    assert texts[texts.index("35") - 1] == "bell's MOSFET gate"
    assert not any("0x70" in text for text in texts)


def test_a_simulated_part_has_no_wire(tmp_path):
    check("starter", "--picture", tmp_path / "wires.svg", "--set", "devices.digits.simulate=true")

    assert "digits" not in (tmp_path / "wires.svg").read_text()


def test_the_picture_never_overwrites_a_config(tmp_path):
    (tmp_path / "my.toml").write_text(SMALL)

    assert check("starter", "--picture", tmp_path / "my.toml").exit_code == 2
    assert (tmp_path / "my.toml").read_text() == SMALL


@pytest.mark.parametrize(
    "kept", sorted(ROOT.glob("docs/pictures/wiring/*.svg")), ids=lambda path: path.stem
)
def test_the_pictures_in_the_docs_are_current(kept, tmp_path):
    check(kept.stem, "--picture", tmp_path / kept.name)

    assert (tmp_path / kept.name).read_text() == kept.read_text(), "run `make wiring-pictures`"


@pytest.mark.parametrize(
    ("game", "listed"), [("simon", ["simon", "maze"]), ("coach", ["simon", "maze", "coach"])]
)
def test_it_lists_only_the_games_that_a_player_can_come_to(game, listed):
    options = ("--set", 'offer=["simon", "maze"]', "--set", f"game={game}")
    assert f"can play {', '.join(listed)}." in check("funfair", *options).output
    assert json.loads(check("funfair", *options, "--json").stdout)["games"] == listed
