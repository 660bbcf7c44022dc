"""The rules of Whack-a-Mole, with no cabinet."""

import itertools
import random
import statistics

import pytest

from funfair.games.kit import Wiring
from funfair.games.whack.layout import Layout
from funfair.games.whack.rules import Happening, Round
from funfair.games.whack.settings import WhackSettings

from whack_bot import STEP_SECONDS, WhackBot


def moles(count):
    return tuple(f"mole{number + 1}" for number in range(count))


class Table:
    """A round of 30 s, which a bot can play as it would a cabinet."""

    def __init__(self, *shares, seed=0, pace=1):
        self.round = Round(shares, seed, 30, pace)
        self.lawn = self.round.lawns[0]

    def wait(self, seconds=STEP_SECONDS):
        for _ in range(round(seconds / STEP_SECONDS)):
            self.round.step(self.round.now + STEP_SECONDS)

    def whack(self, hole):
        return self.round.lawn_of(hole).whack(hole, self.round.now)

    def next_mole(self):
        while not self.lawn.moles:
            self.wait()
        return next(iter(self.lawn.moles))

    def set(self, _device, **buttons):
        for hole in filter(buttons.get, buttons):
            self.whack(hole)

    def play(self, *bots):
        while self.round.seconds_left:
            up = self.round.moles
            kings = [hole for hole in up if up[hole].is_king]
            details = {"state": "playing", "holes": self.lawn.holes, "moles": up, "kings": kings}
            for bot in bots:
                bot.step(details, self)
            self.wait()
        return self.round.scores


class Masher:
    """It never looks, and presses the next of `slaps` at every so many steps."""

    def __init__(self, slaps, every):
        self._slaps, self._turns = slaps, itertools.cycle(range(every))

    def step(self, _details, table):
        if not next(self._turns):
            table.set("buttons", **dict.fromkeys(next(self._slaps), True))


def typical(holes, bot, pace=1):
    return statistics.mean(Table(moles(holes), seed=s, pace=pace).play(bot(s))[0] for s in range(4))


def test_a_hit_is_one_point_the_king_five_and_both_double_after_five_in_a_row():
    table, worth = Table(moles(9)), []
    while table.round.now < 20:
        hole, before = table.next_mole(), table.lawn.score
        worth.append((table.whack(hole), table.lawn.score - before))
    assert worth[:6] == [(Happening.HIT, 1)] * 5 + [(Happening.HIT, 2)]
    assert set(worth[6:]) == {(Happening.HIT, 2), (Happening.KING_HIT, 10)}
    assert worth.count((Happening.KING_HIT, 10)) == 2


def test_an_empty_hole_costs_a_point_and_the_streak_and_scares_the_moles():
    table = Table(moles(9))
    table.whack(table.next_mole())
    table.wait(0.5)
    empty = next(hole for hole in moles(9) if hole != table.next_mole())
    assert table.whack(empty) is Happening.WRONG
    assert (table.lawn.score, table.lawn.streak, table.lawn.moles) == (0, 0, {})
    table.whack(empty)
    assert table.lawn.score == 0


def test_a_mole_that_gets_away_ends_the_streak_and_one_late_press_is_forgiven():
    table = Table(moles(9))
    table.whack(table.next_mole())
    hole = table.next_mole()
    while hole in table.lawn.moles:
        table.wait()
    assert table.whack(hole) is None
    assert (table.lawn.score, table.lawn.streak) == (1, 0)
    assert table.whack(hole) is Happening.WRONG


def test_more_moles_come_at_once_and_never_fill_over_half_of_the_holes():
    for holes, expected in ((20, [1, 2, 3, 5]), (4, [1, 2, 2, 2]), (3, [1, 1, 1, 1])):
        table, most = Table(moles(holes)), []
        for seconds in (8, 8, 8, 5.5):
            table.wait(seconds - 1)
            most.append(max(table.wait() or len(table.lawn.moles) for _ in range(20)))
        assert most == expected


@pytest.mark.parametrize("holes", [3, 4, 9, 20])
def test_a_quicker_hand_scores_more_and_a_slow_one_still_scores(holes):
    scores = [typical(holes, lambda s, r=r: WhackBot(s, r)) for r in (0.3, 0.6, 0.9, 1.4)]
    assert all(quicker > 1.15 * slower for quicker, slower in itertools.pairwise(scores))
    assert scores[-1] > 15


def test_a_slow_pace_helps_a_small_child():
    def child(seed):
        return WhackBot(seed, reaction_seconds=1.8, slip_percent=15)

    assert typical(9, child, pace=0.6) > typical(9, child)


@pytest.mark.parametrize("holes", [1, 2, 4, 9])
@pytest.mark.parametrize("every", [2, 5, 12])
def test_mashing_pays_less_than_the_slowest_honest_play(holes, every):
    names, chance = moles(holes), random.Random(1)
    all_at_once, in_turn = itertools.repeat(names), itertools.cycle(zip(names))
    at_random = iter(lambda: [chance.choice(names)], None)
    for slaps in (all_at_once, in_turn, at_random):
        assert typical(holes, lambda _, slaps=slaps: Masher(slaps, every)) < 15


@pytest.mark.parametrize("count", range(3, 21))
def test_two_players_who_play_alike_draw(count):
    layout = Layout(WhackSettings(), Wiring(frozenset(), frozenset(moles(count))))
    left, right = layout.shares(2)
    assert len(left) == len(right) >= count // 4
    assert not set(left) & set(right)
    bots = (WhackBot(7, holes=left), WhackBot(7, holes=right))
    first, second = Table(left, right, seed=count).play(*bots)
    assert first == second > 30


def test_nine_buttons_part_into_the_left_column_and_the_right():
    layout = Layout(WhackSettings(), Wiring(frozenset(), frozenset(moles(9))))
    assert layout.shares(2) == [("mole1", "mole4", "mole7"), ("mole3", "mole6", "mole9")]
