"""Attract mode, initials and the staff menu, on the simulated cabinet."""

from pathlib import Path

import pytest

from funfair.daemon.control.venue_methods import VenueScore
from funfair.daemon.mqtt.messages import Entry
from funfair.daemon.mqtt.ranking import rank
from funfair.games.kit import Canvas, Game, colours, peer, tune

from careless import Careless
from rig import Rig, installed

RELEASED = Path(__file__).parents[2] / "released/38f4a8e/configs"
NEW = ("attract.after_seconds=20", "initials=true", "blank_seconds=0")


class Quick(Game):
    """Draws nothing, and is over after a second."""

    title = "Quick"
    how_to_play = "Wait."
    score = 5

    def start(self):
        self.stage.after(1, lambda: self.stage.finish("won", self.score))


@pytest.fixture
def cabinet(tmp_path):
    def make(*overrides, config=RELEASED / "funfair.toml", game=Quick):
        with installed(quick=game):
            rigs.append(Rig(tmp_path, config, "game=quick", *overrides))
        return rigs[-1]

    rigs = []
    yield make
    for rig in rigs:
        rig.time.close()


def only(tmp_path, *tables, **buttons):
    pins = "".join(f"{name} = {pin}\n" for name, pin in buttons.items())
    text = "".join(f"[devices.{name}]\n" for name in ("matrix", *tables))
    (tmp_path / "few.toml").write_text(f"{text}[devices.buttons]\n{pins}")
    return tmp_path / "few.toml"


def pages(rig, seconds):
    seen = []
    for _ in range(seconds):
        rig.wait(1)
        seen.append((rig.details.get("showing"), rig.details.get("page")))
    return list(dict.fromkeys(seen))


def asked(rig):
    rig.do("start")
    rig.until(lambda: rig.screen == "initials")
    rig.wait(0.6)
    return rig


def names(rig, today=False):
    return [play.player for play in rig.cabinet.scores.board("quick", today)]


# Attract mode.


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


# Initials.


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


# The staff menu.


def in_the_menu(rig, item=None):
    rig.set("buttons", stop=True, select=True)
    rig.wait(5.1)
    rig.set("buttons", stop=False, select=False)
    rig.wait(0.1)
    assert rig.screen == "staff"
    while item not in (None, rig.details["item"]):
        rig.press("select")
    return rig


@pytest.mark.parametrize("button", ["stop", "select", "red"])
def test_holding_one_button_does_not_find_it(cabinet, button):
    rig = cabinet("staff.code=[]")
    rig.press(button, 12)
    assert rig.screen == "title"


@pytest.mark.parametrize(("buttons", "seconds"), [({"stop": 8, "start": 7}, 5), ({"start": 7}, 10)])
def test_with_no_select_it_is_found_too_and_its_items_come_round(
    cabinet, tmp_path, buttons, seconds
):
    rig = cabinet("staff.code=[]", config=only(tmp_path, **buttons))
    rig.set("buttons", **dict.fromkeys(buttons, True))
    rig.wait(seconds + 0.1)
    rig.set("buttons", **dict.fromkeys(buttons, False))
    assert rig.details["item"] == "volume"
    rig.wait(2.5)
    assert rig.details["item"] == "brightness"


@pytest.mark.parametrize(("last", "item"), [("blue", "volume"), ("red", None)])
def test_the_code_opens_it_and_a_wrong_one_ends_it(cabinet, last, item):
    rig = in_the_menu(cabinet('staff.code=["red", "red", "blue"]'))
    for button in ("red", "red", last):
        assert rig.details["item"] == "code"
        rig.press(button)
    assert rig.details.get("item") == item


def test_volume_and_brightness_outlive_a_restart(cabinet):
    rig = in_the_menu(cabinet("staff.code=[]", "game=maze", 'offer=["maze"]'))
    for button in ("start", "select", "red", "red"):
        rig.press(button)
    rig.wait(61)
    assert (rig.screen, rig.get("mp3")["volume"]) == ("title", 25)
    again = cabinet("game=maze")
    assert again.status["volume"] == 25
    assert max(again.drivers["matrix"].view().tobytes()) == 153  # 60 % of 255


def test_it_names_what_is_down_and_clears_only_todays_board_when_asked_twice(cabinet):
    rig = cabinet("staff.code=[]")
    rig.cabinet.scores.add("quick", "won", 5, 1, "ABC")
    rig.fault("light", "absent")
    assert in_the_menu(rig, "devices").details["value"] == "1 down"
    rig.press("start")
    assert rig.details["value"].startswith("light down: no answer")
    assert in_the_menu(rig, "plays today").details["value"] == "1"
    for button, today in [("select", ["ABC"]), ("start", ["ABC"]), ("start", [])]:
        rig.press(button)
        assert (names(rig), names(rig, today=True)) == (["ABC"], today)


def test_it_asks_the_system_to_power_off(cabinet, tmp_path, monkeypatch):
    monkeypatch.setenv("FUNFAIR_POWER_OFF", str(tmp_path / "power-off"))
    rig = in_the_menu(cabinet("staff.code=[]"), "power")
    for asked_for in (False, True):
        rig.press("start")
        assert (tmp_path / "power-off").exists() == asked_for
        assert (rig.details["value"] == "sure? press start again") != asked_for


@pytest.mark.parametrize(
    ("wired", "held"),
    [
        ("start select stop", "select stop"),
        ("start select stop", "stop select"),
        ("start select", "select start"),
        ("start select", "start select"),
        ("start stop", "stop start"),
        ("start", "start"),
    ],
)
def test_the_hold_that_opens_it_does_nothing_else(cabinet, tmp_path, wired, held):
    config = only(tmp_path, "accelerometer", **dict(zip(wired.split(), (7, 8, 9), strict=False)))
    rig = cabinet("staff.code=[]", 'offer=["quick", "maze"]', config=config)
    rig.wait(1)
    for button in held.split():
        rig.set("buttons", **{button: True})
        rig.wait(0.3)
    rig.wait(11)
    for button in reversed(held.split()):
        assert rig.status["problems"] == []
        rig.set("buttons", **{button: False})
        rig.wait(0.3)
    assert (rig.screen, rig.status["game"], rig.status["plays_today"]) == ("staff", "quick", 0)


def test_no_load_runs_during_the_hold_and_a_stop_that_stays_down_is_still_stuck(cabinet, caplog):
    rig = cabinet("staff.code=[]", game=Careless)
    rig.set("buttons", stop=True, select=True)
    rig.wait(0.1)
    rig.do("start")
    rig.wait(10)
    assert (rig.screen, rig.get("pump")["on_seconds"]) == ("staff", 0)
    assert "stuck" not in caplog.text
    rig.set("buttons", select=False)
    rig.wait(2.1)
    assert "the stop button is stuck" in rig.status["problems"][0]


def test_both_buttons_are_stuck_in_the_end(cabinet):
    rig = cabinet("staff.code=[]")
    rig.set("buttons", stop=True, select=True)
    rig.wait(31)
    assert len(rig.status["problems"]) == 2


@pytest.mark.parametrize(("dead", "said"), [("", "green ok, all ok"), ("red", "not heard: red")])
def test_the_button_test_names_each_press_and_what_never_came(cabinet, dead, said):
    rig = in_the_menu(cabinet("staff.code=[]"), "button test")
    rig.press("start")
    assert rig.details["value"] == "press blue"
    rig.press("select")
    assert rig.details["value"] == "select ok, press blue"
    for button in ("start", "red", "yellow", "blue", "green"):
        if button != dead:
            rig.press(button)
    rig.wait(11)
    assert rig.details["value"] == said
    rig.press("select")
    assert rig.details["item"] == "lamp test"


@pytest.mark.parametrize("leave", ["select", "stop"])
def test_the_lamp_test_lights_all_then_each_and_leaves_them_off(cabinet, leave):
    def lit():
        return [name for name, is_on in rig.get("leds").items() if is_on]

    rig = in_the_menu(cabinet("staff.code=[]"), "lamp test")
    rig.press("start")
    assert (rig.details["value"], len(lit())) == ("all on", 4)
    for name in ("red", "green"):
        rig.press("start")
        rig.wait(1)
        assert lit() == [rig.details["value"]] == [name]
    rig.press(leave)
    assert lit() == []


def test_the_sound_test_plays_on_each_device_and_leaves_them_silent(cabinet):
    rig = in_the_menu(cabinet("staff.code=[]"), "sound test")
    for button, heard in [
        ("start", (True, None)),
        ("start", (False, 1)),
        ("select", (False, None)),
    ]:
        rig.press(button)
        rig.wait(0.3)
        assert (rig.get("buzzer")["hz"] > 0, rig.get("mp3")["track"]) == heard
