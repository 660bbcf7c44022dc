"""The duel and the link as another package's game meets them."""

import runpy
from pathlib import Path

import pytest

from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.tools.replay import parse_recording, replay
from funfair.games.kit import Game, Needs, Press
from funfair.games.kit.duel import Computer, Duel
from funfair.games.kit.testing import Bench, Cable
from funfair.games.mastermind.game import Mastermind
from funfair.games.simon.game import Simon

from duel_support import Pair, dial

EXAMPLE = Path(__file__).parents[3] / "docs/example/four-in-a-row"
FourInARow = runpy.run_path(EXAMPLE / "four_in_a_row.py")["FourInARow"]


def met(game=FourInARow, other_game=None, **options):
    one, other = Bench(game, **options), Bench(other_game or game, **options)
    cable = Cable(one, other)
    for bench in (one, other):
        bench.start()
        if bench.details["state"] == "choosing":
            bench.press("select")
        cable.wait()
    return one, other, cable


def linked(game):
    """With no screen but LEDs or an LCD, so that minutes pass quickly."""
    devices = ("buttons", "link", *(("leds",) if game is Simon else ("lcd", "touch")))
    return met(game, settings={"opponent": "link"}, devices=devices)


def drop(cable, bench, column):
    while bench.game.aim != column:
        bench.press("red" if bench.game.aim > column else "blue")
    bench.press("green")
    cable.wait()


def test_the_examples_own_test_passes(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    runpy.run_path(EXAMPLE / "test_four_in_a_row.py")["test_four_in_a_column_win"]()


@pytest.mark.parametrize(
    ("columns", "outcomes"),
    [
        ("01123223633", ("won", "lost")),
        ("60615253", ("lost", "won")),
        ("010101101010232323323232454545545454666666", ("drawn", "drawn")),
    ],
)
def test_the_example_ends_alike_on_both_and_offers_a_rematch(columns, outcomes):
    one, other, cable = met(matrix_size=(32, 32))
    other.press("green")  # out of turn
    for turn, column in enumerate(columns):
        drop(cable, (one, other)[turn % 2], int(column))
    assert (one.result[0], other.result[0]) == outcomes
    other.start()
    cable.wait()
    assert one.details["opponent_wants"] == "rematch"
    one.start()
    cable.wait()
    assert (one.details["first"], other.details["first"]) == (False, True)


def test_the_example_is_played_by_two_whole_cabinets_and_replays(tmp_path, monkeypatch):
    monkeypatch.setitem(installed_games().games, "four-in-a-row", FourInARow)
    with Pair(tmp_path, "four-in-a-row") as pair:
        one, other = pair.meet()
        other.press("blue")
        for rig in [one, other] * 3 + [one]:
            rig.press("green")
        assert (one.details["won"], other.details["won"]) == (True, False)
        pair.time.wait(1)
    recordings = sorted(tmp_path.glob("state*/recordings/*"))
    replays = [replay(parse_recording(path.read_text())) for path in recordings]
    assert [(each.result, each.not_compared) for each in replays] == [
        (("won", 4), []),
        (("lost", None), []),
    ]


def test_a_cable_carries_pause_silence_and_leaving():
    one, other, cable = met()
    other.unplug("matrix")
    cable.cut = True
    one.press("green")
    cable.wait(5.1)
    assert (one.game.trouble, other.game.discs) == ("link lost", {})
    cable.cut = False
    cable.wait()
    assert (one.game.trouble, other.game.discs) == ("rival paused", {(3, 0): False})
    other.press("stop")
    cable.wait()
    assert one.result == ("opponent_left", None)


def test_two_versions_of_a_game_do_not_meet_and_say_so():
    wider = type("Wider", (FourInARow,), {"messages": {"drop": [range(8)]}})
    one, _, _ = met(FourInARow, wider)
    assert (one.details["state"], one.game.invitation) == ("seeking", "rival wants another version")


def test_a_game_with_no_computer_prefers_the_network_and_offers_none():
    bench = Bench(FourInARow, devices=("buttons", "matrix", "link", "network"))
    bench.start()
    bench.wait(16)
    assert (bench.details["opponent"], bench.details["computer_offered"]) == ("network", False)


class Echo(Computer):
    said = None

    def hear(self, name, values):
        self.said = name, (values[0] + 1,)

    def move(self):
        return self.said


class Count(Duel):
    title = "Count"
    messages = {"say": [range(3)]}  # noqa: RUF012

    def make_computer(self, first):
        return Echo()

    def handle_input(self, event):
        if isinstance(event, Press):
            self.send("say", ("red", "green", "yellow", "blue").index(event.button))

    def hear(self, name, values):
        self.end(True, values[0])


def test_the_computer_speaks_the_same_messages_under_the_same_checks():
    def play(button):
        bench = Bench(Count)
        bench.start()
        bench.press(button)
        bench.wait(2)
        return bench.result

    assert play("green") == ("won", 2)
    for button in ("yellow", "blue"):  # the computer's mistake, and then the game's
        with pytest.raises(ValueError, match=r"a say cannot carry \(3,\)"):
            play(button)


def calling(calls):
    class Caller(Game):
        title = "Caller"

        @classmethod
        def needs(cls, settings, wiring):
            return Needs(devices=("link",))

        def start(self):
            for method, *args in calls:
                getattr(self.stage.output("link"), method)(*args)

    return Caller


def join(messages, game="golf"):
    return "join", 1, game, True, messages


MISTAKES = {
    "name on the link": [join(None, "my game")],
    "has no message 'putt'": [("join", 1, "golf", True), ("send", "putt")],
    "has no message 'guess'": [join({"putt": []}), ("send", "guess", 1, 2, 3, 4)],
    r"cannot carry \(9,\)": [join({"putt": [range(9)]}), ("send", "putt", 9)],
    r"cannot carry \(1.0,\)": [join({"putt": [range(9)]}), ("send", "putt", 1.0)],
    r"cannot carry \(\)": [join({"putt": [range(9)]}), ("send", "putt")],
    "four pegs": [("join", 1, "mastermind", True), ("send", "feedback", 3, 2)],
    "a range for each value": [join({"putt": range(9)})],
    "takes 5 bytes": [join({"putt": [range(257), range(-129, 0), range(2)]})],
    "up to 16 messages": [join({f"m{n}": [] for n in range(17)})],
    "name a message": [join({"Putt!": []})],
    "another name": [join({"putt": []}, "simon")],
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_raises_in_the_games_own_call(words):
    with pytest.raises(ValueError, match=words):
        Bench(calling(MISTAKES[words])).start()


def test_a_mistake_ends_the_play_alike_live_and_in_its_replay(tmp_path, monkeypatch):
    monkeypatch.setitem(installed_games().games, "golf", calling(MISTAKES["four pegs"]))
    with Pair(tmp_path, "golf") as pair:
        pair.rigs[0].do("start")
        pair.time.wait(1)
        assert pair.rigs[0].status["last_result"]["outcome"] == "error"
        assert pair.rigs[0].drivers["link"].bus.errors == 0
    (path,) = tmp_path.glob("state0/recordings/*")
    assert "four pegs" in str(replay(parse_recording(path.read_text())).error)


def test_the_first_releases_calls_need_no_declaration(tmp_path, monkeypatch):
    monkeypatch.setitem(installed_games().games, "old", calling([("join", 1, "simon", True)]))
    with Pair(tmp_path, "old") as pair:
        for rig in pair.rigs:
            rig.do("start")
        pair.time.wait(1)
        pair.rigs[0].game.stage.output("link").send("guess", 1, 2, 3, 4)
        heard = []
        pair.rigs[1].game.handle = heard.append
        pair.time.wait(0.1)
    assert [(event.name, event.values) for event in heard] == [("guess", (1, 2, 3, 4))]


@pytest.mark.parametrize("game", [Mastermind, Simon])
@pytest.mark.parametrize("impatient", [False, True])
def test_one_who_waits_is_told_that_the_rival_walked_away(game, impatient):
    one, other, cable = linked(game)
    waiter, idler = (one, other) if game is Mastermind else (other, one)
    for button in (*dial((1, 0, 0, 0)), "start"):
        waiter.press(button)
    cable.wait(10)
    idler.press("red")  # so the one who waits has gone longer without a press
    for _ in range(5):
        cable.wait(25)
        if impatient:
            waiter.press("red")
    assert (waiter.result, idler.result) == (("opponent_left", None), ("abandoned", None))


def test_one_who_waits_outlasts_a_long_pause_but_not_a_dead_link():
    one, other, cable = linked(Simon)
    one.unplug("leds")
    cable.wait(100)
    one.plug_in("leds")
    one.press("start")
    cable.wait(100)
    assert (one.phase, other.phase) == ("playing", "playing")
    cable.cut = True
    cable.wait(96)
    assert other.result == ("opponent_left", None)


def test_two_cabinets_that_both_wait_still_end():
    changes = {"waits_for_rival": True, "refresh": lambda self: None}
    one, other, cable = met(type("Stuck", (FourInARow,), changes))
    cable.wait(425)
    assert {one.result[0], other.result[0]} <= {"abandoned", "opponent_left"}
