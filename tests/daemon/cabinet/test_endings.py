"""What the cabinet does between a game's `finish` and the initials."""

import pytest

from funfair.games.engine.lobby.covers import ResultCard
from funfair.games.kit import Game, colours

from rig import Rig, installed


def seconds_until_initials(rig):
    rig.until(lambda: rig.phase == "over")
    ended_at = rig.time.now()
    rig.until(lambda: rig.screen == "initials", 20, step=0.1)
    return rig.time.now() - ended_at


def ending_with(tmp_path, ending):
    class Mine(Game):
        title = "Mine"

        def start(self):
            self.stage.after(9, lambda: None)  # left over from the play
            self.stage.every(0.5, lambda: None)
            self.stage.after(1, self.end)

        def end(self):
            ending(self.stage)
            self.stage.finish("won", 5)

    with installed(mine=Mine):
        return Rig(tmp_path, "starter", "game=mine")


def for_ever(stage):
    stage.after(1, lambda: for_ever(stage))


@pytest.mark.parametrize(
    ("ending", "seconds"),
    [
        (lambda stage: None, 2.5),
        (lambda stage: stage.after(4, lambda: stage.after(2, print, runs_on=True)), 8.5),
        (lambda stage: stage.after(4, print).cancel(), 2.5),
        (lambda stage: stage.after(60, print), 2.5),
        (for_ever, 14),
    ],
    ids=["none", "two steps", "cancelled", "too late", "endless"],
)
def test_the_initials_wait_for_the_ending(tmp_path, ending, seconds):
    with ending_with(tmp_path, ending) as rig:
        rig.do("start")
        assert seconds_until_initials(rig) == pytest.approx(seconds, abs=0.7)


@pytest.mark.parametrize("button", ["start", "select"])
def test_a_player_who_skips_the_ending_still_signs(tmp_path, button):
    with ending_with(tmp_path, for_ever) as rig:
        rig.do("start")
        rig.wait(4)
        rig.press(button)
        assert (rig.screen, rig.details["initials"]) == ("initials", "")


def test_simon_plays_the_right_answer_to_its_end(tmp_path):
    slow = "games.simon-classic.step_seconds=2"
    with Rig(tmp_path, "funfair", "game=simon-classic", slow) as rig:
        rig.do("start")
        rig.until(lambda: any(rig.get("leds").values()), step=0.1)
        (colour,) = (name for name, is_lit in rig.get("leds").items() if is_lit)
        rig.until(lambda: rig.details["state"] == "entering", step=0.1)
        rig.press(colour)
        rig.until(lambda: rig.phase == "over", 30, step=0.1)
        rig.until(lambda: rig.details["state"] == "lost", step=0.1)
        assert (rig.screen, seconds_until_initials(rig) > 2) == ("game", True)


@pytest.mark.parametrize("size", [(32, 32), (64, 32), (32, 64), (64, 64), (128, 64), (320, 240)])
@pytest.mark.parametrize(
    "outcome", ["finished", "won", "game over", "disqualified", "w" * 60, " " * 60]
)
def test_the_result_keeps_clear_of_the_edges(size, outcome):
    for turn, score in enumerate([0, 88, 8888, 88888888, -(10**14)]):
        left, top, right, bottom = (
            ResultCard(outcome, score, True, turn).drawn_over(size, None).getbbox()
        )
        assert min(left, top, size[0] - right, size[1] - bottom) > 0


@pytest.mark.parametrize(("outcome", "turns"), [("finished", 1), ("out of time", 2)])
def test_an_outcome_that_is_too_long_is_shown_in_turns(outcome, turns):
    cards = [ResultCard(outcome, 1, False, turn).drawn_over((32, 32), None) for turn in range(4)]
    assert len({card.tobytes() for card in cards}) == turns
    assert all(colours.ORANGE in dict(map(reversed, card.getcolors())) for card in cards)
