"""The demonstrations and lessons of the maze, Balloon, Coach and Whack-a-Mole."""

import subprocess
import sys

import pytest

from funfair.games.balloon.game import Balloon
from funfair.games.balloon.pictures import MARKS
from funfair.games.coach.game import Coach
from funfair.games.core.events import BUTTONS
from funfair.games.engine.bench import _FakeHost
from funfair.games.engine.run import InitialState, Run
from funfair.games.kit import Wiring
from funfair.games.maze.game import Maze
from funfair.games.whack.game import Whack

SIZES = [(64, 64), (64, 32), (32, 32), (32, 64)]
SECONDS = {"show_demo": 6, "show_help": 9}
DEVICES = ("matrix", "digits", "buzzer", "mp3", "pump", "valve", "radio")


def watch(game, role, size=(32, 32), devices=DEVICES, seed=0, **settings):
    """The matrix twice a second, and all that the devices were told."""
    wiring = Wiring(frozenset(devices), frozenset(BUTTONS), size)
    host = _FakeHost(wiring, seed, None)
    run = Run(InitialState("game", game, game.Settings(**settings), wiring, seed), host)
    run.begin(role)
    frames = []
    for half in range(2 * SECONDS[role]):
        run.advance(half / 2 + 0.49)
        frames += [call.args[0] for call in host.calls["matrix"]]
    assert run.error is None
    return frames, {device: calls for device, calls in host.calls.items() if calls}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("role", SECONDS)
@pytest.mark.parametrize("game", [Maze, Balloon, Coach, Whack])
def test_it_keeps_moving_and_uses_only_the_displays(game, role, size):
    frames, calls = watch(game, role, size)
    assert len({frame.tobytes() for frame in frames}) > SECONDS[role] + 2
    assert calls.keys() == {"matrix", "digits"}


@pytest.mark.parametrize("role", SECONDS)
@pytest.mark.parametrize("game", [Balloon, Coach, Whack])
def test_with_no_matrix_the_digits_show_something(game, role):
    _, calls = watch(game, role, devices=("digits", "card_reader"))
    assert calls["digits"][-1].method == "show"


@pytest.mark.parametrize("size", SIZES)
def test_the_mazes_demonstration_reaches_the_flag(size):
    for seed in range(3):
        _, calls = watch(Maze, "show_demo", size, seed=seed)
        assert int(calls["digits"][-1].args[0]) > 100  # the points, where the clock was


def test_a_lesson_goes_by_the_wiring_and_the_settings():
    reader = (*DEVICES, "card_reader")
    assert watch(Balloon, "show_help")[0][0] != watch(Balloon, "show_help", devices=reader)[0][0]
    assert watch(Maze, "show_help")[0] != watch(Maze, "show_help", traps=False)[0]


def test_each_card_that_waits_has_a_shape_of_its_own():
    assert len({shape.replace("w", "#") for shape in MARKS.values()}) == len(MARKS) == 4


def test_importing_a_game_loads_none_of_its_art():
    names = ("maze", "balloon", "coach", "whack")
    games = ", ".join(f"funfair.games.{name}.game" for name in names)
    code = f"import sys, {games}; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    ours = [name.split(".") for name in modules.split() if name.startswith("funfair.games.")]
    loaded = {parts[-1] for parts in ours if parts[2] != "kit"}
    assert "game" in loaded
    assert not loaded & {"drawing", "pictures", "sounds", "presenter", "attract"}
