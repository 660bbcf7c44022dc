"""What each game says in `details["prompt"]`, which is all that a screen reader hears of it."""

import pytest

from funfair.games.balloon.game import Balloon
from funfair.games.coach.game import Coach
from funfair.games.kit.boats import BoatAvailable, BoatMutiny, BoatTaken
from funfair.games.kit.testing import Bench
from funfair.games.mastermind.game import Mastermind
from funfair.games.mastermind.solo import MastermindSolo
from funfair.games.maze.game import Maze
from funfair.games.simon.classic import SimonClassic
from funfair.games.simon.game import Simon
from funfair.games.whack.game import Whack

from balloon_support import BalloonRig


def said(cabinet):
    return cabinet.details["prompt"]


def started(game, **options):
    bench = Bench(game, **options)
    bench.start()
    bench.wait(1)
    return bench


def reach(bench, condition):
    while not condition(bench.details):
        assert bench.now < 600
        bench.wait(0.1)


@pytest.mark.parametrize(
    "game", [Maze, Balloon, Mastermind, MastermindSolo, Simon, SimonClassic, Coach, Whack]
)
def test_a_title_asks_for_nothing_and_a_play_for_something(game):
    assert said(Bench(game)) is None
    assert said(started(game))


def test_balloon_tells_of_the_mode_a_refused_card_and_a_burning_fuse(tmp_path):
    with BalloonRig(tmp_path, "devices.valve.empty_seconds=1") as rig:
        rig.do("start")
        assert said(rig) == "How many are playing? Insert that card. The mode is standard."
        rig.insert("Gust")
        assert said(rig).startswith("Card refused: player 2 to 5. How many")
        rig.insert("Brink")
        assert said(rig).endswith(f"The mode is {rig.details['mode']}.")
        assert "refused" not in said(rig)
        rig.insert("Player 2")
        rig.reach("turn")
        rig.insert("Fuse")
        assert said(rig) == "Player 1, aim Fuse: insert a player's card."
        rig.act("Player 2")
        assert said(rig) == "The Fuse is burning! Player 2, play a card."


def test_balloon_with_no_reader_speaks_of_buttons():
    bench = started(Balloon, devices=("pump", "valve", "matrix"))
    assert said(bench) == "Players: 2. Select changes it, start takes it."


@pytest.mark.parametrize(
    ("happening", "words"),
    [
        (lambda bench: bench.wait(5.1), "The boat has gone silent, and is lost!"),
        (lambda bench: bench.press("yellow"), "You have let the boat go."),
        (lambda bench: bench.send(BoatAvailable(6)), "The crew has thrown you off"),
    ],
)
def test_coach_tells_of_a_lost_boat_until_the_next_is_hailed(happening, words):
    bench = started(Coach)
    bench.send(BoatTaken(6, 6))
    bench.send(BoatMutiny(6))
    assert said(bench) == "Mutiny! Shake the cabinet!"
    happening(bench)
    bench.send(BoatAvailable(6))
    assert said(bench).startswith(words)
    bench.press("red")
    assert said(bench) == "Hailing boat 6…"


def test_simon_tells_of_a_wrong_length():
    bench = started(Simon)
    bench.press("select")
    bench.press("start")
    assert said(bench) == "Too short: it takes 1 colour. Go on."
    bench.press("red")
    bench.press("red")
    assert said(bench) == "Too long: it takes 1 colour. Press select to begin again."


def test_simon_tells_of_a_rivals_slip():
    bench = started(Simon, settings={"slip_percent": 100})
    bench.press("select")
    while not bench.details["opponent_slipped"]:
        known = ("red", "green", "yellow", "blue")
        for button in (*(known[colour] for colour in bench.game.side.sequence), "red", "start"):
            bench.press(button)
        reach(bench, lambda details: details["my_turn"] or details["opponent_slipped"])
    assert said(bench).startswith("Your rival slipped! Their lives: 2.")


def test_mastermind_reads_out_the_clue():
    bench = started(MastermindSolo)
    bench.press("red")
    bench.press("start")
    (guess,), left = bench.details["guesses"], bench.details["tries_left"]
    clue = f"{guess['exact']} exact, {guess['misplaced']} misplaced"
    assert said(bench) == f"1 0 0 0: {clue}. Your guess! Tries left: {left}."
