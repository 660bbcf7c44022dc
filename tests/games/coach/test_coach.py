"""The game alone: the test plays the boat."""

import pytest

from funfair.games.coach.game import Coach
from funfair.games.coach.presenter import digits_text
from funfair.games.kit import Press, Tilt
from funfair.games.kit.boats import (
    BoatAvailable,
    BoatMorale,
    BoatMutiny,
    BoatTaken,
    Sticks,
    notch,
)
from funfair.games.kit.testing import Bench

DEVICES = ("buttons", "radio", "sticks", "accelerometer", "digits", "leds", "buzzer", "mp3")
SHAKEN, STILL = Tilt(1.6, 1.0, 1.0), Tilt(0, 0, 1)


def feel(bench, tilt, seconds):
    for _ in range(round(seconds * 100)):
        bench.send(tilt)
        bench.wait(0.01)


HAPPENINGS = {
    "available": lambda bench: bench.send(BoatAvailable(6)),
    "won": lambda bench: bench.send(BoatTaken(6, 6)),
    "lost": lambda bench: bench.send(BoatTaken(6, 9)),
    "mutiny": lambda bench: bench.send(BoatMutiny(6)),
    "morale": lambda bench: bench.send(BoatMorale(6, -4)),
    "lowest morale": lambda bench: bench.send(BoatMorale(6, -10)),
    "shake": lambda bench: feel(bench, SHAKEN, 1.1),
    "silence": lambda bench: bench.wait(5.1),
    **{name: lambda bench, name=name: bench.press(name) for name in ("red", "yellow", "green")},
}
WAYS = {
    "startup": (),
    "unpaired": ("lost",),
    "asserting": ("lost", "available"),
    "awaiting_result": ("lost", "available", "red"),
    "paired": ("won",),
    "mutiny": ("won", "mutiny"),
    "suppressing": ("won", "mutiny", "shake"),
}
# The rules, stated apart from the game's own table.
RESULT = {"won": "paired", "lost": "unpaired", "silence": "unpaired"}
PARTING = {"yellow": "unpaired", "silence": "unpaired", "available": "asserting"}
RULES = {
    "startup": RESULT,
    "unpaired": {"available": "asserting"},
    "asserting": {"red": "awaiting_result", **RESULT},
    "awaiting_result": RESULT,
    "paired": {"mutiny": "mutiny", **PARTING},
    "mutiny": {"shake": "suppressing", **PARTING},
    "suppressing": {"morale": "paired", **PARTING},
}


def reach(state, **options):
    bench = Bench(Coach, **{"devices": DEVICES, **options})
    bench.start()
    for happening in WAYS[state]:
        HAPPENINGS[happening](bench)
    assert bench.details["state"] == state
    return bench


def orders(bench):
    """What the radio was told since the last look."""
    calls = bench.calls("radio")
    told = [" ".join(map(str, (call.method, *call.args))) for call in calls]
    calls.clear()
    return told


def sail(bench, seconds, each=lambda: None):
    for _ in range(round(seconds * 10)):
        bench.send(BoatMorale(6, 0))
        each()
        bench.wait(0.1)


@pytest.mark.parametrize("state", RULES)
def test_every_transition_and_no_other(state):
    reached = {}
    for name, happen in HAPPENINGS.items():
        happen(bench := reach(state))
        if bench.details["state"] != state:
            reached[name] = bench.details["state"]
    assert reached == RULES[state]


@pytest.mark.parametrize("state", sorted(RULES.keys() - {"unpaired"}))
def test_another_boat_changes_nothing(state):
    bench = reach(state)
    before = bench.details
    for event in (BoatAvailable(3), BoatTaken(3, 6), BoatMorale(3, 5), BoatMutiny(3)):
        bench.send(event)
        assert bench.details == before


@pytest.mark.parametrize(
    ("state", "word", "seconds"),
    [
        ("asserting", BoatAvailable(6), 3),
        ("paired", BoatMorale(6, 1), 5),
        ("mutiny", BoatMutiny(6), 5),
        ("suppressing", BoatMutiny(6), 5),
    ],
)
def test_each_word_from_the_boat_renews_the_coachs_patience(state, word, seconds):
    bench = reach(state)
    for _ in range(3):
        bench.send(word)
        bench.wait(seconds - 0.01)
    assert bench.details["state"] == state
    orders(bench)
    bench.wait(0.02)
    assert bench.details.items() >= {"state": "unpaired", "boat": None, "morale": None}.items()
    assert "jettison" not in orders(bench)


def test_startup_asks_the_teams_own_boat_each_second_for_five():
    bench = reach("startup", settings={"team_number": 12, "team_colour": "blue"})
    bench.wait(4.4)
    assert orders(bench) == ["sign_on 12", "choose 12", *["assert_command blue"] * 5]
    bench.wait(0.2)
    assert orders(bench) == ["choose None"]


@pytest.mark.parametrize(
    ("state", "sent"),
    [
        ("unpaired", []),
        ("asserting", []),
        ("awaiting_result", ["assert_command red"] * 2),
        ("mutiny", []),
        ("suppressing", ["suppress_mutiny"] * 10),
    ],
)
def test_what_each_state_sends(state, sent):
    bench = reach(state)
    orders(bench)
    bench.wait(2.1)
    assert orders(bench) == sent


def test_the_slots_go_to_velocity_analog_and_digital():
    bench = reach("paired")
    bench.send(Sticks(1, -0.3, 0.5))
    orders(bench)
    bench.send(Press("green"))
    sail(bench, 1.3)
    steer, analog = "steer 7 -2", "free_analog 50"
    assert orders(bench) == [analog, "free_digital", steer, steer, steer, analog]


def test_leaning_on_the_horn_never_starves_the_motors():
    bench = reach("paired")
    sail(bench, 10, each=lambda: bench.send(Press("green")))
    slots = "".join(order[0] for order in orders(bench)[3:])
    assert max(map(len, slots.split("s"))) == 3


@pytest.mark.parametrize(
    ("pattern", "state"),
    [
        ([(SHAKEN, 0.95)], "mutiny"),
        ([(SHAKEN, 0.6), (STILL, 0.25), (SHAKEN, 0.6)], "mutiny"),
        ([(SHAKEN, 0.05), (STILL, 0.15)] * 6, "suppressing"),
        ([(Tilt(0, 0, 0.1), 1.1)], "suppressing"),
        ([(Tilt(0, 0, 1.75), 2)], "mutiny"),
        ([(Tilt(-1, 0, 0), 2)], "mutiny"),
    ],
)
def test_only_a_good_long_shake_counts(pattern, state):
    bench = reach("mutiny")
    for tilt, seconds in pattern:
        feel(bench, tilt, seconds)
    assert bench.details["state"] == state


@pytest.mark.parametrize("state", RULES)
def test_blue_changes_the_team_unless_a_boat_is_ours(state):
    bench = reach(state)
    bench.press("blue")
    colour = "red" if state in ("paired", "mutiny", "suppressing") else "blue"
    assert bench.details["team_colour"] == bench.calls("leds")[-1].args[0] == colour


@pytest.mark.parametrize(
    ("state", "digits", "leds"),
    [
        ("unpaired", "    ", ("red",)),
        ("asserting", "6   ", ("red", "green")),
        ("paired", "6  0", ("red",)),
        ("mutiny", "6-10", ("red", "yellow")),
    ],
)
def test_digits_and_leds(state, digits, leds):
    bench = reach(state)
    assert (bench.calls("digits")[-1].args, bench.calls("leds")[-1].args) == ((digits,), leds)


@pytest.mark.parametrize(
    ("boat", "morale", "count", "text"),
    [(12, -5, 4, "12-5"), (12, 5, 4, "12 5"), (12, 10, 4, "12 10"), (6, 3, 8, "6      3")],
)
def test_the_boat_and_its_morale_never_run_together(boat, morale, count, text):
    assert digits_text(boat, morale, count) == text


def test_notches():
    assert [notch(percent / 100) for percent in (0, 7, 8, 29, 50, 94, 95, -60)] == [
        0, 0, 1, 2, 3, 6, 7, -4,
    ]  # fmt: skip


def test_a_pause_holds_the_boat_still_in_silence():
    bench = reach("paired")
    bench.send(Sticks(1, 1, 0))
    bench.press("start")
    orders(bench)
    sail(bench, 8)
    assert set(orders(bench)) == {"steer 0 0"}
    bench.calls("buzzer").clear()
    bench.send(BoatMutiny(6))
    feel(bench, SHAKEN, 1.5)
    assert (bench.details["state"], bench.calls("buzzer")) == ("mutiny", [])
    bench.press("start")
    bench.wait(0.5)
    assert bench.calls("buzzer")[-1].method == "play"
    assert bench.calls("mp3")[-1].args == (43, True)


def test_the_score_is_the_time_in_command():
    bench = reach("paired", settings={"session_seconds": 20})
    sail(bench, 4)
    bench.press("start", 0)
    sail(bench, 30)
    bench.press("start", 0)
    sail(bench, 2)
    bench.send(BoatMutiny(6))
    feel(bench, SHAKEN, 3)
    sail(bench, 10.6)
    assert (bench.phase, bench.result) == ("over", ("finished", 16))
    orders(bench)
    bench.send(BoatAvailable(6))
    bench.wait(6)
    assert (orders(bench), bench.details["state"], bench.details["score"]) == ([], "over", 16)


@pytest.mark.parametrize(
    ("moves_at", "score"), [((), 0), ((5,), 35), ((5, 100), 65), (range(25, 180, 25), 180)]
)
def test_the_score_stands_still_with_nobody_at_the_helm_and_is_kept(moves_at, score):
    bench = Bench(Coach, devices=DEVICES)
    bench.send(Sticks(speed := 0.3))  # where the last player left it
    bench.start()
    bench.send(BoatTaken(6, 6))
    for second in range(181):
        speed *= -1 if second in moves_at else 1
        bench.send(Sticks(speed + 0.02 * (second % 2)))  # with a potentiometer's noise
        sail(bench, 1)
        if second == 90:
            assert ("Steer it" in bench.details["prompt"]) == (score < 180)
    assert bench.result == ("finished", pytest.approx(score, abs=bool(score)))


@pytest.mark.parametrize("happening", ["available", "silence", "yellow"])
def test_the_details_tell_of_a_lost_boat_until_the_next_is_won(happening):
    bench = reach("mutiny")
    assert bench.details["boat_lost"] is False
    HAPPENINGS[happening](bench)
    HAPPENINGS["available"](bench)
    assert bench.details["boat_lost"] is True
    HAPPENINGS["won"](bench)
    assert bench.details["boat_lost"] is False


@pytest.mark.parametrize("size", [(64, 64), (64, 32), (32, 32), (32, 64)])
def test_the_matrix_shows_state_morale_and_sticks(size):
    def picture(state, *events):
        bench = reach(state, devices=(*DEVICES, "matrix"), matrix_size=size)
        for event in events:
            bench.send(event)
        bench.wait(2.8 - bench.now)
        return bench.picture().tobytes()

    pictures = [picture(state) for state in RULES]
    for event in (BoatMorale(6, 9), Sticks(speed=1), Sticks(turn=1), Sticks(aux=1)):
        pictures.append(picture("paired", event))
    assert len(set(pictures)) == len(pictures)


@pytest.mark.parametrize("size", [(64, 64), (64, 32), (32, 32), (32, 64)])
def test_the_title_and_the_result_show_the_best(size):
    titles, results = set(), set()
    for best in (None, 170):
        bench = Bench(Coach, settings={"session_seconds": 2.5}, matrix_size=size, best=best)
        bench.wait(3)
        titles.add(bench.picture().tobytes())
        bench.start()
        bench.send(BoatTaken(6, 6))
        bench.press("green", 0)
        bench.wait(3)
        assert bench.result == ("finished", 2)
        results.add(bench.picture().tobytes())
    assert len(titles) == len(results) == 2
