"""Attract mode, on the simulated cabinet."""

import pytest

from funfair.daemon.control.venue_methods import VenueScore
from funfair.games.kit import Canvas, Game, colours, peer, tune

from careless import Careless
from lobby_support import NEW, RELEASED, Quick, cabinets


@pytest.fixture
def cabinet(tmp_path):
    yield from cabinets(tmp_path)


def pages(rig, seconds):
    seen = []
    for _ in range(seconds):
        rig.wait(1)
        seen.append((rig.details.get("showing"), rig.details.get("page")))
    return list(dict.fromkeys(seen))


def test_a_released_config_has_none_of_it(cabinet):
    rig = cabinet(config=RELEASED / "starter.toml")
    rig.do("start")
    rig.wait(5)
    assert (rig.phase, rig.screen) == ("over", "game")
    rig.set("buttons", stop=True, select=True)
    rig.wait(299)
    assert rig.screen == "title"
    rig.wait(2)
    assert rig.screen == "blank"


@pytest.mark.parametrize("side", [64, 32])
def test_the_title_points_to_select_in_one_line_that_cuts_no_text(cabinet, side):
    class Wordy(Quick):
        def show_title(self):
            canvas = Canvas((side, side))
            canvas.text("whole", side - 18, colours.RED)
            canvas.text("cut", side - 11, colours.RED)
            self.stage.matrix.show(canvas.image)

    def rows_in(ink):
        picture = rig.drivers["matrix"].view()
        return {y for y in range(side) for x in range(side) if picture.getpixel((x, y)) == ink}

    size = f"devices.matrix.width={side}", f"devices.matrix.height={side}"
    rig = cabinet(*NEW, *size, game=Wordy)
    rig.wait(3)
    assert (len(rows_in(colours.RED)), len(rows_in(colours.YELLOW))) == (10, 0)
    rig.wait(2)
    assert (len(rows_in(colours.RED)), len(rows_in(colours.YELLOW))) == (5, 5)


def test_it_goes_round_the_games_that_can_run_with_their_boards(cabinet):
    rig = cabinet(*NEW, 'offer=["quick", "maze", "simon"]')
    rig.cabinet.scores.add("quick", "won", 9, 1, "ABC")
    rig.cabinet.set_venue_scores([VenueScore(game="quick", score=10, cabinet="east")])
    rig.fault("accelerometer", "absent")
    rig.wait(20.5)
    assert (rig.phase, rig.screen) == ("idle", "attract")
    assert pages(rig, 46) == [
        *(("quick", page) for page in ("demo", "help", "today", "venue", "more games")),
        *(("simon", page) for page in ("title", "demo", "help", "more games")),
    ]
    assert rig.status["game"] == "quick"
    assert rig.screenshot("lcd").getbbox() is not None
    rig.do("start")
    assert (rig.status["game"], rig.screen) == ("quick", "game")


def test_it_is_silent_moves_nothing_and_stores_nothing(cabinet):
    class Noisy(Careless):
        def show_demo(self):
            self.start()
            self.stage.buzzer.play(tune("C5:99"))
            self.stage.mp3.play(1)
            self.valve.vent()
            self.stage.clear_best()
            self.stage.finish("won", 99)

        show_title = Game.show_title

    rig = cabinet(*NEW, 'offer=["quick"]', game=Noisy)
    rig.cabinet.scores.add("quick", "won", 9, 1)
    rig.until(lambda: rig.screen == "attract", 21, step=1)
    for _ in range(100):
        rig.wait(0.2)
        heard = rig.get("buzzer")["hz"], rig.get("mp3")["track"], rig.get("valve")["open"]
        assert (*heard, rig.get("pump")["on_seconds"]) == (0, None, False, 0)
    assert [play.score for play in rig.result_of(rig.cabinet.scores.history(None, 9))] == [9]
    assert rig.cabinet.scores.bests == {"quick": 9}


@pytest.mark.parametrize("how", ["start", "select", "stop", "blue", "tilt", "touch"])
def test_any_press_or_tilt_ends_it_and_does_nothing_else(cabinet, how):
    rig = cabinet(*NEW, "attract.after_seconds=1")
    rig.set("accelerometer", x=0.4, y=0, z=0.9)  # a cabinet that stands askew is not being tilted
    rig.wait(2)
    assert rig.screen == "attract"
    if how == "tilt":
        rig.set("accelerometer", x=0, y=0, z=1)
    elif how == "touch":
        rig.set("touch", x=50, y=50)
    else:
        rig.press(how)
    rig.wait(0.2)
    assert (rig.phase, rig.screen, rig.status["game"]) == ("idle", "title", "quick")


def test_a_press_chooses_the_game_on_show(cabinet):
    rig = cabinet(*NEW, 'offer=["quick", "simon"]')
    rig.until(lambda: rig.details.get("showing") == "simon", 60, step=1)
    rig.press("start")
    assert (rig.screen, rig.status["game"]) == ("title", "simon")


def test_a_demonstration_that_raises_is_a_problem_and_the_show_goes_on(cabinet):
    broken = type("Broken", (Quick,), {"show_demo": lambda self: 1 / 0})
    rig = cabinet(*NEW, config=RELEASED / "maze.toml", game=broken)
    rig.wait(21)
    assert rig.screenshot().getbbox() is not None
    assert ("quick", "help") in pages(rig, 7)
    (problem,) = rig.status["problems"]
    assert "ZeroDivisionError: division by zero" in problem
    assert "in its demonstration" in problem


def test_another_game_stands_in_while_the_chosen_one_cannot_run(cabinet):
    rig = cabinet(*NEW, "game=maze", 'offer=["maze", "quick"]')
    rig.fault("accelerometer", "absent")
    rig.wait(8)
    assert (rig.screen, rig.status["game"]) == ("title", "quick")
    rig.fault("accelerometer", "none")
    rig.wait(21)
    assert rig.status["game"] == "maze"


def test_the_title_stays_while_a_rival_waits(cabinet):
    rig = cabinet(*NEW, "attract.after_seconds=1")
    for game, screen in [(None, "attract"), ("simon", "title"), (None, "attract")]:
        rig.cabinet.game.post_event(peer.WaitingOnLink(game))
        rig.wait(3)
        assert rig.screen == screen


def test_it_still_goes_dark_if_the_owner_wants(cabinet):
    rig = cabinet(*NEW, "blank_seconds=30")
    rig.wait(31)
    assert (rig.screen, rig.screenshot().getbbox()) == ("blank", None)
    assert rig.screenshot("lcd").getbbox() is None


def test_the_lcd_is_not_left_black_by_a_game_that_does_not_use_it(cabinet):
    rig = cabinet("game=maze")
    rig.do("start")
    rig.wait(0.5)
    assert rig.screenshot("lcd").getbbox() is not None
