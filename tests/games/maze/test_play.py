import math

import pytest

from funfair.games.engine.bench import _FakeHost
from funfair.games.engine.run import InitialState, Run
from funfair.games.kit import Tilt, Wiring
from funfair.games.kit.testing import Bench
from funfair.games.maze import tracks as music
from funfair.games.maze.game import Maze
from funfair.games.maze.layout import Box, PickUp
from funfair.games.maze.presenter import Presenter

from maze_bot import MazeBot


@pytest.fixture
def one_frame_a_level(monkeypatch):
    """The bot looks only once a level, and drawing is most of a play's time."""
    show = Presenter.show_level

    def show_the_first(presenter, attempt):
        if attempt.seconds_left == attempt.seconds:
            show(presenter, attempt)

    monkeypatch.setattr(Presenter, "show_level", show_the_first)


def started(**options):
    bench = Bench(Maze, **options)
    bench.start()
    return bench


def let_the_bot_play(bench):
    bot = MazeBot()
    while bench.phase == "playing":
        tilt = Tilt(*bot.tilt(bench.details, bench.picture), 0.95)
        for _ in range(3):
            bench.send(tilt)
        bench.wait(0.05)
    return bench


def play_without_the_engine(seed, size=(64, 64), **settings):
    """The same play as `let_the_bot_play`, at less cost. Returns the outcome and the level."""
    wiring = Wiring(frozenset({"matrix"}), frozenset(), size)
    host = _FakeHost(wiring, seed, None)
    run, bot = (
        Run(InitialState("maze", Maze, Maze.Settings(**settings), wiring, seed), host),
        MazeBot(),
    )
    run.begin()
    run.advance(0.5)
    while run.is_live:
        tilt = Tilt(*bot.tilt(run.game.details(), lambda: host.calls["matrix"][-1].args[0]), 0.95)
        for _ in range(3):
            run.game.handle(tilt)
        run.advance(run.at + 0.05)
    return run.result.outcome, run.game.level


def under_the_ball(bench):
    return Box(*bench.details["ball"], 2, 2)


def tracks(bench):
    return [call.args for call in bench.calls("mp3") if call.method == "play"]


@pytest.mark.parametrize("first_seed", range(0, 200, 20))
def test_a_bot_that_only_tilts_wins_every_level(first_seed, one_frame_a_level):
    for seed in range(first_seed, first_seed + 20):
        assert play_without_the_engine(seed) == ("won", 3), seed


@pytest.mark.parametrize("size", [(64, 64), (64, 32), (32, 32), (32, 64)])
def test_later_levels_can_be_won_on_every_panel(size, one_frame_a_level):
    for seed in range(3):
        assert play_without_the_engine(seed, size, levels=6) == ("won", 6), seed


@pytest.mark.parametrize("size", [(64, 64), (64, 32), (32, 32)])
def test_each_screen_has_its_track_and_only_the_playing_track_loops(size):
    bench = Bench(Maze, settings={"levels": 2}, matrix_size=size, best=10)
    bench.wait(15)
    bench.start()
    bench.press("start")
    bench.wait(1)
    bench.press("start")
    let_the_bot_play(bench).wait(1)
    playing = (music.PLAYING.number, True)
    assert tracks(bench) == [
        (music.TITLE.number,),
        playing,
        (music.PAUSED.number,),
        playing,
        (music.LEVEL_UP.number, False),
        playing,
        (music.WIN.number, False),
    ]


@pytest.mark.parametrize(("tilt", "way"), [((1, 0), (1, 0)), ((-1, 0), (-1, 0)), ((0, 1), (0, -1))])
def test_the_ball_rolls_downhill(tilt, way):
    bench = started()
    before = bench.details["ball"]
    bench.send(Tilt(0.3 * tilt[0], 0.3 * tilt[1], 0.95))
    bench.wait(0.4)
    moved = [now - then for now, then in zip(bench.details["ball"], before, strict=True)]
    assert tuple((step > 0) - (step < 0) for step in moved) == way


def test_a_tilt_within_the_dead_zone_moves_nothing_and_the_clock_ends_the_game():
    bench = started()
    before = bench.details
    bench.send(Tilt(0.03, 0, 1))
    bench.wait(before["seconds_left"] + 0.2)
    assert bench.details["ball"] == before["ball"]
    assert (bench.result, bench.details["state"]) == (("lost", 0), "game_over")


def test_a_pause_holds_the_ball_and_the_clock_and_forgets_the_tilt():
    bench = started()
    bench.send(Tilt(0.3, 0, 0.95))
    bench.press("start")
    held = bench.details
    bench.wait(30)
    assert bench.details == held
    assert held["state"] == "paused"
    bench.press("start")
    bench.wait(1)
    assert bench.details["ball"] == held["ball"]
    assert bench.details["seconds_left"] == pytest.approx(held["seconds_left"] - 1, abs=0.2)


def test_the_digits_show_the_time_left():
    bench = started()
    bench.wait(3.1)
    assert bench.calls("digits")[-1].args == (str(math.ceil(bench.details["seconds_left"])),)


def test_a_trap_ends_the_game_but_a_shield_takes_one():
    bench = started()
    level = bench.game.attempt.level
    level.pick_ups[under_the_ball(bench)] = PickUp.SHIELD
    bench.wait(0.1)
    assert bench.details["shield"]
    level.traps.append(under_the_ball(bench))
    bench.wait(0.1)
    assert (bench.phase, bench.details["shield"]) == ("playing", False)
    level.traps.append(under_the_ball(bench))
    bench.wait(0.1)
    assert bench.result == ("lost", 20)


@pytest.mark.parametrize(
    ("pick_up", "seconds", "score"),
    [(PickUp.GEM, -2, 50), (PickUp.TIME, 6, 20), (PickUp.SLOW, -1, 20)],
)
def test_what_a_pick_up_does_in_two_seconds(pick_up, seconds, score):
    bench = started()
    before = bench.details["seconds_left"]
    bench.game.attempt.level.pick_ups[under_the_ball(bench)] = pick_up
    bench.wait(2)
    assert bench.details["seconds_left"] - before == pytest.approx(seconds, abs=0.15)
    assert bench.details["score"] == score


def test_the_goal_scores_the_time_left():
    bench = started(settings={"levels": 1})
    seconds = math.ceil(bench.details["seconds_left"])
    bench.game.attempt.level.goal = under_the_ball(bench)
    bench.wait(0.1)
    assert bench.result == ("won", 100 + 10 * seconds)


def test_a_still_maze_runs_to_the_end_of_its_clock(one_frame_a_level):
    bench = started(settings={"time_scale": 10})
    seconds = bench.details["seconds_left"]
    assert seconds > 200
    bench.wait(seconds - 1)
    assert bench.phase == "playing"
    bench.wait(2)
    assert bench.result == ("lost", 0)
