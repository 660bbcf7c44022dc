"""Entering initials, on the simulated cabinet."""

import pytest

from funfair.daemon.mqtt.messages import Entry
from funfair.daemon.mqtt.ranking import rank

from lobby_support import NEW, Quick, cabinets, names, only


@pytest.fixture
def cabinet(tmp_path):
    yield from cabinets(tmp_path)


def asked(rig):
    rig.do("start")
    rig.until(lambda: rig.screen == "initials")
    rig.wait(0.6)
    return rig


def test_the_score_is_stored_first_and_then_signed_with_start_and_select(cabinet):
    rig = asked(cabinet(*NEW))
    assert (rig.phase, rig.status["last_result"]["stored"]) == ("over", True)
    for button in ("select", "start", "red", "red", "red", "start", "start"):
        rig.press(button)
    assert rig.status["last_result"]["player"] == "BZA"
    rig.press("start")  # one too many starts nothing
    assert rig.phase == "over"
    rig.wait(9)
    assert (rig.screen, names(rig), names(rig, today=True)) == ("title", ["BZA"], ["BZA"])
    assert rig.result_of(rig.cabinet.scores.history(None, 1))[0].player == "BZA"


def test_a_held_button_runs_through_the_letters_and_one_can_be_taken_back(cabinet):
    rig = asked(cabinet(*NEW))
    rig.press("select", 1.0)
    rig.wait(1)
    assert rig.details["letter"] == "F"
    for button in ("start", "red", "start"):
        rig.press(button)
    assert (rig.details["initials"], rig.details["letter"]) == ("", "A")


def test_tilt_and_touch_choose_letters_too(cabinet):
    rig = asked(cabinet(*NEW))
    for device, on, off in [
        ("accelerometer", {"x": 0.5, "y": 0, "z": 0.8}, {"x": 0, "y": 0, "z": 1}),
        ("touch", {"x": 160, "y": 130}, {}),
        ("touch", {"x": 160, "y": 210}, {}),
    ]:
        for value in (on, off):
            rig.set(device, **value)
            rig.wait(0.2)
    assert rig.details["initials"] == "C"


def test_a_cabinet_that_is_still_tilted_from_the_game_turns_no_letter(cabinet):
    rig = cabinet(*NEW)
    rig.set("accelerometer", x=0.5, y=0, z=0.8)
    asked(rig).wait(2)
    assert rig.details["letter"] == "A"


def test_with_start_alone_the_letters_come_round_by_themselves(cabinet, tmp_path):
    rig = asked(cabinet(*NEW, config=only(tmp_path, start=7)))
    rig.until(lambda: rig.details["letter"] == "C")
    rig.press("start")
    assert rig.details["initials"] == "C"


@pytest.mark.parametrize(("presses", "name"), [(0, None), (2, "AA")])
def test_it_gives_up_by_itself_and_keeps_what_was_entered(cabinet, presses, name):
    rig = asked(cabinet(*NEW))
    for _ in range(presses):
        rig.press("start")
    rig.wait(21)
    assert (rig.screen, names(rig)) == ("title", [name])


@pytest.mark.parametrize(("days_ago", "screen"), [(0, "game"), (1, "initials")])
def test_only_a_score_that_reaches_a_board_is_asked(cabinet, days_ago, screen):
    rig = cabinet(*NEW)
    for _ in range(10):
        rig.cabinet.scores.add("quick", "won", 5, 1)
    rig.time.wall_offset += 86_400 * days_ago
    rig.do("start")
    rig.wait(5)
    assert rig.screen == screen


@pytest.mark.parametrize(
    ("score", "lowest_wins", "counts"), [(0, False, False), (0, True, True), (-3, False, True)]
)
def test_nought_counts_only_where_the_lowest_wins(cabinet, score, lowest_wins, counts):
    game = type("Nought", (Quick,), {"score": score, "lowest_score_wins": lowest_wins})
    rig = cabinet(*NEW, game=game)
    rig.do("start")
    rig.wait(5)
    assert (rig.screen == "initials", rig.status["last_result"]["score"]) == (counts, score)
    rig.cabinet.scores.adopt({"quick": score})  # as the EEPROM would
    rig.wait(1)
    for scores in (rig.cabinet.scores, cabinet(game=game).cabinet.scores):
        assert scores.bests == ({"quick": score} if counts else {})
        assert len(scores.board("quick", today=True)) == counts
    assert len(rig.result_of(rig.cabinet.scores.history(None, 9))) == 1
    entry = Entry(score=score, player=None, play_id=1, ended_at="2026-01-01T00:00:00Z")
    assert len(rank({"east": {"quick": [entry]}}, {"quick": lowest_wins}, 9)) == counts


def test_a_class_gets_one_puzzle_under_its_own_names(cabinet):
    lucky = type("Lucky", (Quick,), {"score": property(lambda s: s.stage.random.randrange(10**9))})
    rig = cabinet(*NEW, game=lucky)
    for name in ("first pupil", "second pupil"):
        rig.do("start", name, 7)
        rig.wait(5)
        assert rig.screen == "game"
    assert names(rig) == ["first pupil", "second pupil"]
    assert len({play.score for play in rig.cabinet.scores.board("quick", False)}) == 1
