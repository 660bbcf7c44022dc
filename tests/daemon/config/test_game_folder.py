"""A class's games, as they arrive."""

import json
import random
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from funfair.daemon import runaway
from funfair.daemon.cli import main
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.games import folder as game_folder
from funfair.daemon.config.loader import Source, load_config

from live import CONFIGS
from rig import Rig


def game(title, top="", melody="C5", needs='uses=("mp3",)', score="7"):
    return f"""\
from funfair.games.kit import Game, Needs, Track, load_picture
{top}
class MyGame(Game):
    title = "{title}"
    tracks = [Track(100, "tune", 2, "{melody}")]
    @classmethod
    def needs(cls, settings, wiring):
        return Needs({needs})
    def start(self):
        self.stage.mp3.play(100)
        self.stage.after(1, lambda: self.stage.finish("won", {score}))
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def load(*given, overrides=(), config="funfair"):
    return load_config(Source(CONFIGS / f"{config}.toml", overrides, True, games=given))


def own(config):
    games = config.setup.games
    return {name: games[name].title for name in config.catalogue.files if name in games}


CLASS = {
    "Anna's Game.py": game("Snake", "print('hello')"),
    "snake (1).py": game("Snake", melody="E5 G5"),
    "Zoe\u0308.PY": game("Zoo").replace("\n", "\r\n").encode("utf-8-sig"),
    "maze.py": game("Labyrinth"),
    "random.py": game("Dice", "import random\nrandom.choice"),
    "2048.py": game("Sums", "import helper", score="helper.POINTS"),
    "Змейка.py": game("Zmeika"),
    "helper.py": "POINTS = 11",
    "unused.py": "SPARE = 1",
    "Ben/stars.py": game(
        "Stars", "from helper import POINTS\nload_picture('a.png')", score="POINTS"
    ),
    "Ben/helper.py": "from . import more\nPOINTS = more.POINTS",
    "Ben/more.py": "POINTS = 22",
    "catch/catch.py": game("Catch"),
    "test_snake.py": "raise SystemExit",
    "._maze.py": b"\0\5\26\7",
    "__MACOSX/Ben/stars.py": b"\0",
    "loop.py": game("Loop", "while True: pass"),
    "quits.py": "import sys\nsys.exit(1)",
    "asks.py": game("Asks", "input('Name?')"),
    "bell.py": game("Bell", needs='devices=("bell",)'),
    "empty.py": "",
    "lost.py": game("Lost", "import broken"),
    "broken.py": "1 / 0",
    "zoe.py": game("Another"),
    "notepad.py.txt": game("Notepad"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("class 7b"), CLASS)
    Image.new("RGB", (2, 2)).save(folder / "Ben/a.png")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game_folder, "LOADING_SECONDS", 0.3)
        load(folder)  # later loads remember the loop
    return folder


def test_every_good_file_is_offered_under_a_name_and_a_title_of_its_own(folder):
    config = load(folder, overrides=['offer=["maze"]'])
    assert own(config) == {
        "anna-s-game": "Snake (anna-s-game)",
        "snake-1": "Snake (snake-1)",
        "zoe": "Zoo",
        "my-maze": "Labyrinth",
        "random": "Dice",
        "game-2048": "Sums",
        "game-4285d9": "Zmeika",
        "ben-stars": "Stars",
        "catch": "Catch",
    }
    assert all(config.setup.games[name].on_select for name in own(config))
    assert config.setup.first_game == "anna-s-game"
    assert sys.modules["random"] is random


def test_each_broken_file_is_named_once(folder):
    beginnings = [
        "asks.py, line 2: RuntimeError: input() would wait",
        "bell.py: bell needs what the wiring lacks: bell",
        "empty.py: TypeError: it should have one subclass of Game",
        "loop.py, line 2: NeverReturnsError",
        "lost.py: broken.py, line 1: ZeroDivisionError",
        "notepad.py.txt is not used; take .txt off its name",
        "quits.py, line 2: SystemExit: 1",
        "zoe.py: is left out, since Zoe\u0308.PY is the game zoe already",
    ]
    for warning, beginning in zip(sorted(load(folder).warnings), beginnings, strict=True):
        assert warning.startswith(beginning)


def test_each_plays_with_its_own_helper_and_its_own_tune_and_replays_alone(folder, tmp_path):
    melodies, scores = [], []
    with Rig(tmp_path, "funfair", f"games_folder={json.dumps(str(folder))}") as rig:
        for name in ("game-2048", "ben-stars", "snake-1"):
            rig.do("select", name)
            rig.do("start")
            rig.wait(0.8)
            melodies.append(rig.cabinet.config.catalogue.tracks[rig.get("mp3")["track"]].melody)
            rig.until(lambda: rig.status["phase"] == "over")
            scores.append(rig.status["last_result"]["score"])
    assert (melodies, scores) == (["C5", "C5", "E5 G5"], [11, 22, 7])
    recording = max((tmp_path / "recordings").iterdir())
    for given in (folder, folder / "snake (1).py"):
        replayed = CliRunner().invoke(main, ["replay", str(recording), "--game", str(given)])
        assert "snake-1: the outputs are identical" in replayed.output


def test_game_may_be_repeated_and_a_file_counts_once(folder):
    config = load(folder / "maze.py", folder / "catch", folder / "catch/catch.py")
    assert (list(own(config)), config.warnings) == (["my-maze", "catch"], [])
    assert load(folder, overrides=["game=catch"]).setup.first_game == "catch"


@pytest.mark.parametrize(
    "choice", ["game=quits", "game=bell", 'offer=["loop", "maze"]', 'offer=["loop"]', "game=easy"]
)
def test_a_chosen_game_that_is_broken_leaves_the_rest_to_play(folder, choice):
    overrides = [f"games_folder={json.dumps(str(folder))}", choice, "games.easy.based_on=loop"]
    assert load(overrides=overrides).setup.first_game == "maze"


def test_check_accepts_a_wiring_that_only_the_owners_game_can_use(tmp_path):
    files = {"funfair.toml": "[devices.buttons]\nstart = 5", "games/a.py": game("A", "print(1)")}
    settings = write(tmp_path / "etc/funfair", files)
    elsewhere = write(tmp_path / "elsewhere", files)

    def check(folder, *more):
        command = ["check", "--json", "--config", folder / "funfair.toml", *more]
        return CliRunner().invoke(main, list(map(str, command)))

    assert check(elsewhere).exit_code == 78
    for checked in (
        check(settings),
        check(elsewhere, "--game", elsewhere / "games"),
        check(elsewhere, "--set", "games_folder=games"),
    ):
        assert json.loads(checked.stdout)["games"] == ["a"]
    write(settings, {"games/a.py": "("})
    assert "a.py, line 1: SyntaxError" in check(settings).output


def test_a_folder_that_is_missing_is_named(tmp_path):
    (warning,) = load(overrides=["games_folder=nowhere"]).warnings
    assert "nowhere cannot be read: No such file" in warning
    with pytest.raises(ConfigError, match="nowhere: cannot be read"):
        load(tmp_path / "nowhere")


def test_funfairs_own_games_start_no_watch(monkeypatch):
    monkeypatch.setattr(runaway, "Watch", None)
    assert load().warnings == []
