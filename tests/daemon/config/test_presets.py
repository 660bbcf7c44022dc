"""A game under another name, with its own title, settings and boards."""

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.games.kit import Game, GameSettings, Needs

from duel_support import Pair
from live import CONFIGS
from rig import Rig, installed

EASY = 'games.maze-easy={based_on="Maze", title="Easy maze", traps=false}'


class Sprint(Game):
    title = "Sprint"
    lowest_score_wins = True
    needs = classmethod(lambda *_: Needs(uses=("matrix",)))

    class Settings(GameSettings):
        metres: int = 100
        laps: int = 1

    def start(self):
        self.stage.after(
            1, lambda: self.stage.finish("won", self.settings.metres * self.settings.laps)
        )


def load(*overrides):
    return load_config(Source(CONFIGS / "funfair.toml", overrides, simulate=True))


def test_a_preset_has_its_own_board_and_replays_without_the_config(tmp_path):
    tables = "games.sprint.laps=2", 'games.long={based_on="sprint", metres=400}'
    with installed(sprint=Sprint):
        with Rig(tmp_path, "funfair", *tables, 'offer=["long", "sprint"]') as rig:
            for name in ("sprint", "long"):
                rig.do("select", name)
                rig.do("start")
                rig.wait(2)
            assert rig.cabinet.scores.bests == {"sprint": 200, "long": 800}
        replayed = CliRunner().invoke(main, ["replay", str(max(tmp_path.glob("recordings/*")))])
        assert replayed.output.startswith("long: the outputs are identical")


def test_a_preset_that_a_reload_brings_back_has_its_old_best(tmp_path):
    with installed(sprint=Sprint):
        with Rig(tmp_path, "funfair", "games.long.based_on=sprint", "game=long") as rig:
            rig.do("start")
            rig.wait(2)
        with Rig(tmp_path, "funfair") as rig:
            rig.cabinet.configure(load("games.long.based_on=sprint"))
            rig.result_of(rig.cabinet.open())
            assert rig.cabinet.scores.bests == {"long": 100}


def test_its_title_is_on_the_title_screen_and_in_attract_mode(tmp_path):
    with Rig(tmp_path, "funfair", EASY, 'offer=["maze", "maze-easy"]', "attract={}") as rig:
        rig.wait(1)
        plain = rig.screenshot().crop((0, 56, 64, 64))
        rig.press("select")
        rig.wait(0.5)
        assert rig.status["game"] == "maze-easy"
        assert rig.screenshot().crop((0, 56, 64, 64)) != plain
        rig.until(lambda: rig.screen == "attract", 30, step=1)
        assert "Easy maze" in rig.status["caption"]


def test_a_preset_plays_the_game_that_it_is_based_on_over_the_link(tmp_path):
    tables = "games.simon.opponent=link", "games.quick.based_on=simon"
    with Pair(tmp_path, "simon", *tables) as pair:
        pair.rigs[0].do("select", "quick")
        one, other = pair.meet()
        assert (one.status["game"], other.status["game"]) == ("quick", "simon")
        assert {one.details["state"], other.details["state"]}.isdisjoint({"seeking"})


def test_an_owners_title_is_not_translated_and_a_time_limit_is_inherited(tmp_path):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages/de.po").write_text('msgid "Tilt Maze"\nmsgstr "Irrgarten"\n')
    (path := tmp_path / "my.toml").write_text((CONFIGS / "maze.toml").read_text())
    tables = 'games.own={based_on="maze", title="Tilt Maze"}', "games.maze.max_play_seconds=30"
    games = load_config(Source(path, ['languages=["de"]', *tables])).setup.games
    assert [games[name].title_in("de") for name in ("maze", "own")] == ["Irrgarten", "Tilt Maze"]
    assert games["own"].max_play_seconds == 30


def test_its_best_is_on_the_eeprom_under_its_own_name(tmp_path):
    tables = "games.long.based_on=sprint", "game=long"
    with installed(sprint=Sprint), Rig(tmp_path, "funfair", *tables) as rig:
        rig.do("start")
        rig.wait(2)
        assert rig.drivers["eeprom"]._stored.bests == {"long": 100}


@pytest.mark.parametrize(
    ("table", "mistake"),
    [
        ('easy={based_on="mase"}', "games.easy.based_on: there is no game 'mase'; did you mean"),
        ('easy={based_on="easy"}', "easy is a preset too"),
        ('easy={based_on="maze-easy"}', "maze-easy is a preset too"),
        ("easy={based_on=7}", "there is no game 7"),
        ('simon={based_on="maze"}', "there is a game called simon already"),
        ('a/b={based_on="maze"}', "give the preset another name"),
        ('easy={based_on="maze", title=" "}', "games.easy.title: must be text"),
        ('easy={based_on="maze", trap=false}', "games.easy.trap: unknown key; did you mean traps"),
        ("easy={traps=false}", "there is no game 'easy'"),
    ],
)
def test_a_mistake_is_named_once(table, mistake):
    with pytest.raises(ConfigError, match=mistake) as raised:
        load(EASY, f"games.{table}")
    assert len(raised.value.args) == 1
