"""The status's caption says what the screens show."""

import pytest

from funfair.daemon.control.venue_methods import VenueScore
from funfair.games.kit import Game, Press

from rig import Rig, installed


class Told(Game):
    """Its details are whatever a test puts in `told`. Red wins, and blue breaks it."""

    title = "Told"
    how_to_play = "Press red."

    def start(self):
        self.told = {"prompt": "Go!", "player": 2}

    def handle(self, event):
        if event == Press("red"):
            self.stage.finish("won", 5)
        elif event == Press("blue"):
            raise ValueError

    def details(self):
        return getattr(self, "told", {})


@pytest.fixture
def rig(tmp_path):
    overrides = ("game=told", "initials=true", "abandon_seconds=40", "attract.after_seconds=20")
    with installed(told=Told), Rig(tmp_path, "funfair", *overrides) as rig:
        rig.do("start")
        rig.wait(1)
        yield rig


def caption(rig):
    return rig.status["caption"]


def captions(rig, seconds):
    heard = []
    for _ in range(seconds):
        rig.wait(1)
        heard.append(caption(rig))
    return list(dict.fromkeys(heard))


def test_nobody_is_told_to_play_again_before_the_initials(rig):
    rig.press("red")
    assert captions(rig, 4) == [
        "You win! Score: 5. That is a new best! You are on the board! Get ready to sign it.",
        "Sign the board! Letter: A. Select changes it, and start takes it.",
    ]
    for button in ("select", "start", "start", "start"):
        rig.press(button)
    assert caption(rig) == "Signed BAA. Press start to play again."


def test_a_player_who_walks_away_is_counted_down_in_steps(rig):
    assert captions(rig, 45) == [
        "Go!",
        *(f"Play on, or the game ends within {left} seconds. Go!" for left in (15, 10, 5)),
        "The last game ended, as nobody was playing. Press start to play!",
    ]


def test_a_pause_names_the_player(rig):
    rig.do("pause")
    assert caption(rig) == "Paused. Press start to go on. It is player 2's turn."


def test_an_apology_goes_when_its_notice_does(rig):
    rig.press("blue")
    assert captions(rig, 12) == [
        "Sorry, the last game broke. Press start to play!",
        "Press start to play!",
    ]


@pytest.mark.parametrize(
    ("told", "words"),
    [
        ({"prompt": {"not": "text"}}, ""),
        ({"prompt": "Go!", "opponent_paused": True}, "Your rival has paused."),
        (
            {"state": "seeking", "opponent": "link", "opponent_wants": "another_game"}
            | {"peer_waits_for": "mastermind"},
            "Looking for a rival… Your rival wants to play Mastermind.",
        ),
    ],
)
def test_a_play_tells_of_its_rival(rig, told, words):
    rig.game.told = told
    rig.press("green")
    assert caption(rig) == words


def test_a_request_for_a_rematch_is_told_from_the_result_to_the_signed_board(rig):
    rig.game.told = {"opponent_wants": "rematch"}
    rig.press("red")
    assert all("Your rival wants a rematch!" in words for words in captions(rig, 4))


def test_attract_mode_reads_out_its_help_and_its_boards(rig):
    rig.do("stop")
    rig.cabinet.set_venue_scores([VenueScore(game="told", score=7, player="Ann", cabinet="foyer")])
    on_show = "On show: Told. Press a button to choose it."
    assert captions(rig, 37)[1:] == [
        on_show,
        f"Press red. {on_show}",
        f"These are the venue's best scores. Ann, foyer, 7. {on_show}",
    ]
