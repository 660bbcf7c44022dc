"""A game in a single file: its mistakes, its saves, and the commands that make and take one."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.games import folder as game_folder
from funfair.daemon.config.loader import Source, load_config
from funfair.games.engine.blame import blame
from funfair.games.kit.testing import Bench

from live import CONFIGS, Daemon, until

EXAMPLE = Path(__file__).parents[3] / "docs/example"
GOOD = """\
from funfair.games.kit import Game, GameSettings, Needs, Track
class Mine(Game):
    title = "One"
    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("mp3",), buttons=("red",))
    def show_title(self):
        pass
    def start(self):
        self.stage.mp3.play(100)
    def handle(self, event):
        self.stage.finish("won", 7)
    class Settings(GameSettings):
        speed: int = 1
"""


def loaded(path, text, *overrides, config="funfair"):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    source = Source(CONFIGS / f"{config}.toml", overrides, simulate=True, games=[path])
    return load_config(source, stand_ins=True)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"One"', '"One', "mine.py, line 3: SyntaxError: unterminated string"),
        ("        pass", "pass", "mine.py, line 8: IndentationError"),
        ("from funfair", "from fanfare", "mine.py, line 1: ModuleNotFoundError"),
        ('"One"', '__import__("sys").exit(3)', "mine.py, line 3: SystemExit: 3"),
        ('("red",)', '"red"', "mine.py, line 6: TypeError: buttons is a tuple"),
        ('("red",)', '("pink",)', "mine needs what the wiring lacks: pink button"),
        ("return Needs", "Needs", "mine.py: TypeError: needs() returns a Needs"),
        ("title =", "titel =", "mine.py: TypeError: it has no title"),
        (GOOD, "", "mine.py: TypeError: it should have one subclass of Game, and has none"),
        ("class Mine", "class A(Game): pass\nclass Mine", "and has A and Mine"),
        ("speed", "pace", "mine.py: games.mine.speed"),
        ("class Mine", "while True: pass\nclass Mine", "mine.py, line 2: NeverReturnsError"),
    ],
)
def test_a_mistake_is_a_warning_and_the_game_keeps_its_place(
    tmp_path, monkeypatch, old, new, problem
):
    if "while" in new:
        monkeypatch.setattr(game_folder, "LOADING_SECONDS", 0.5)
    config = loaded(tmp_path / "mine.py", GOOD.replace(old, new), "games.mine.speed=2")
    (warning,) = config.warnings
    assert problem in warning
    assert config.setup.first_game == "mine"


def test_a_game_that_the_wiring_cannot_run_says_so(tmp_path):
    config = loaded(tmp_path / "a.py", GOOD, config="starter")
    assert "a needs what the wiring lacks: red button" in config.warnings[0]


@pytest.mark.parametrize(
    "name", ["Random.py", "my-game.py", "class.py", "true.py", "maze.py", "a b.py"]
)
def test_a_file_as_windows_saves_it_under_an_awkward_name_is_the_chosen_game(tmp_path, name):
    text = ("import random\nrandom.random\n" + GOOD).replace("\n", "\r\n").encode("utf-8-sig")
    config = loaded(tmp_path / name, text, 'offer=["maze"]')
    chosen = config.setup.games[config.setup.first_game]
    assert (config.warnings, chosen.title, chosen.on_select) == ([], "One", True)


def test_a_name_that_no_save_would_mend_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="rename the file"):
        loaded(tmp_path / "game.txt", GOOD)


def test_a_mistake_in_the_config_is_still_the_configs(tmp_path):
    with pytest.raises(ConfigError, match=r"funfair\.toml: volume"):
        loaded(tmp_path / "mine.py", GOOD, "volume=99")


def test_each_save_is_played_and_each_mistake_shown_with_its_line(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("(")

    def save(text):
        """By renaming, and with the same time and often the same size as the last."""
        (draft := tmp_path / "draft").write_text(text)
        os.utime(draft, (1, 1))
        draft.replace(path)

    def shows(problem):
        until(lambda: problem in " ".join(daemon.status()["problems"]))

    def comes_back(title, more=""):
        save(GOOD.replace("One", title) + more)
        until(lambda: daemon.call("ListGames")["games"][-1]["title"] == title)
        until(lambda: daemon.status()["screen"] == "title")
        daemon.call("Start")
        assert (daemon.status()["game"], daemon.status()["problems"]) == ("mine", [])

    with Daemon("funfair", "--game", path) as daemon:
        shows("mine.py, line 1: SyntaxError")
        comes_back("Two")
        save(GOOD.replace("pass", "oops"))
        shows("mine.py, line 8: NameError: name 'oops' is not defined (mine, in its title screen)")
        save(GOOD.replace("pass", "while True: pass"))
        shows("mine.py, line 8: NeverReturnsError")
        save(GOOD.replace("7)", "7 // 0)"))
        until(lambda: not daemon.status()["problems"] and daemon.status()["screen"] == "title")
        daemon.call("Start")
        daemon.call("Press", button="red")
        shows("mine.py, line 12: ZeroDivisionError")
        comes_back("Six", '    lowest_score_wins = True\n    tracks = [Track(100, "a", 9, "C5")]')
        until(lambda: daemon.get("mp3")["track"] == 100)
        assert daemon.call("Track", number=100)["melody"] == "C5"
        daemon.call("Press", button="red")
        until(lambda: daemon.call("Scores", game="mine")["scores"])
        daemon.end()
        recording = max((daemon.state / "recordings").iterdir())
        replayed = CliRunner().invoke(main, ["replay", str(recording), "--game", str(path)])
        assert "identical" in replayed.output
        assert "won, score 7" in replayed.output


def run_the_tests_in(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    (file,) = folder.glob("test_*.py")
    (test,) = (each for name, each in runpy.run_path(file).items() if name.startswith("test_"))
    del sys.modules[file.stem.removeprefix("test_")]
    test()


@pytest.mark.parametrize("name", ["catch", "My-Game", "game", "none"])
def test_a_new_game_passes_its_test_and_loads(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    made = CliRunner().invoke(main, ["new-game", name])
    run_the_tests_in(tmp_path / name, monkeypatch)
    path = Path(made.output.split()[-1])
    assert loaded(path, path.read_text(), config="tv").warnings == []
    project = tomllib.loads((path.parent / "pyproject.toml").read_text())["project"]
    (reference,) = project["entry-points"]["funfair.games"].values()
    assert reference == f"funfair_{path.stem}_game.{path.stem}"


@pytest.mark.parametrize(
    "name", ["class", "random", "click", "funfair", "maze", "2048", "a/b", "", "test_a", "taken"]
)
def test_a_name_that_would_not_work_is_refused_and_nothing_is_written(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    refused = CliRunner().invoke(main, ["new-game", name])
    assert (refused.exit_code, refused.output[:6]) == (1, "Error:")
    assert list(tmp_path.rglob("*")) == [tmp_path / "taken"]


def test_snakes_own_test_passes(monkeypatch):
    run_the_tests_in(EXAMPLE / "snake", monkeypatch)


def test_a_game_for_two_can_be_loaded_again(tmp_path):
    text = (EXAMPLE / "four-in-a-row/four_in_a_row.py").read_text()
    for version in (text, text.replace("= 7, 6", "= 8, 6")):
        assert loaded(tmp_path / "four_in_a_row.py", version).warnings == []


def test_the_bot_plays_snake_over_the_socket():
    with Daemon("funfair", "--game", EXAMPLE / "snake/snake.py", "--seed", 1) as daemon:
        command = [sys.executable, EXAMPLE / "snake-bot/snake_bot.py", daemon.socket]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
            try:
                until(lambda: len(daemon.status()["details"].get("body", ())) > 3)
            finally:
                daemon.call("Stop")
            assert "'player': 'Bot'" in bot.stdout.read()


def test_the_guides_game_plays(tmp_path):
    text = re.findall(
        r"```python\n(.*?)```", (EXAMPLE.parent / "writing-a-game.md").read_text(), re.S
    )
    bench = Bench(loaded(tmp_path / "mash.py", text[0]).setup.games["mash"].game)
    bench.start()
    bench.press("red")
    bench.wait(5)
    assert bench.result == ("finished", 1)


def test_snake_feeds_itself_in_its_demonstration():
    bench = Bench(runpy.run_path(EXAMPLE / "snake/snake.py")["Snake"], matrix_size=(32, 32))
    bench.show_demo()
    bench.wait(6)
    assert bench.game.score > 0


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("mp3.play(100)", "after(1, print())", "mine.py, line 10: TypeError: a timer takes"),
        ("self, event", "self", "mine.py, line 11: TypeError: Mine.handle() takes 1"),
        ("def start", "def strat", "mine.py: NotImplementedError: a game needs a method"),
        ("self.stage.mp3.play(100)", "raise SystemExit", "mine.py, line 10: SystemExit"),
    ],
)
def test_a_beginners_slip_in_a_play_is_traced_to_its_line(tmp_path, old, new, problem):
    game = loaded(tmp_path / "mine.py", GOOD.replace(old, new)).setup.games["mine"].game
    bench = Bench(game)
    with pytest.raises((TypeError, RuntimeError)) as raised:
        (bench.start(), bench.press("red"))
    assert blame(raised.value, game.__module__).startswith(problem)
