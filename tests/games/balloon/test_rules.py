from collections import Counter
from random import Random

import pytest

from funfair.games.balloon.dealer import Dealer
from funfair.games.balloon.deck import DECK
from funfair.games.balloon.rules import Table

CARDS = {card.name: card for card in DECK}
HEADS, TAILS = 0.49, 0.5


def table(*tosses, volume=40, players=3, scale=1.0):
    coins = Random(0)
    coins.random = iter(tosses).__next__
    return Table(players, "standard", scale, coins, lambda: volume)


def air(table, name, target=None):
    return [(m.amount, m.intensity) for m in table.play(CARDS[name], target) if m.amount]


def waiting(table, seat):
    return [card.name for card in table.waiting[seat]]


@pytest.mark.parametrize(
    ("name", "toss", "moves"),
    [
        ("Hiss", None, [(-15, 200)]),
        ("Whoosh", None, [(-25, 200)]),
        ("Puff", None, [(30, 200)]),
        ("Gust", None, [(40, 200)]),
        ("Ebb", None, [(-25, 200)]),
        ("Flood", None, [(40, 200)]),
        ("Toss-up", HEADS, [(30, 100)]),
        ("Toss-up", TAILS, [(-20, 100)]),
        ("Hiccups", HEADS, [(28, 200), (-28, 200), (35, 200)]),
        ("Hiccups", TAILS, [(-28, 200), (28, 200), (-35, 200)]),
        ("Brink", None, [(59, 255)]),
    ],
)
def test_what_each_card_does_at_40(name, toss, moves):
    assert air(table(toss), name) == moves


def test_brink_never_lets_air_out():
    assert air(table(volume=100), "Brink") == []


@pytest.mark.parametrize(
    ("name", "amounts"),
    [("Gust", [20]), ("Whoosh", [-25]), ("Hiccups", [14, -28, 17.5]), ("Toss-up", [30]),
     ("Brink", [59])],
)  # fmt: skip
def test_inflate_scale_touches_only_fixed_rises(name, amounts):
    assert [amount for amount, _ in air(table(HEADS, scale=0.5), name)] == amounts


def test_a_change_of_course_reverses_the_order():
    game, order = table(), []
    for name in ("Hiss", "Ebb", "Hiss", "Hiss", "Flood", "Hiss"):
        air(game, name)
        game.pass_turn()
        order.append(game.player)

    assert order == [2, 1, 3, 2, 3, 1]


def test_a_guardian_acts_once_before_its_owners_next_card():
    game = table()

    assert air(game, "Guardian") == []
    assert air(game, "Puff") == [(-25, 50), (30, 200)]
    assert air(game, "Puff") == [(30, 200)]


def test_an_imp_waits_with_its_target_until_it_strikes():
    game = table(TAILS, HEADS)
    assert air(game, "Imp", 2) == []
    assert air(game, "Hiss") == [(-15, 200)]
    game.pass_turn()

    assert air(game, "Hiss") == [(-15, 200)]
    assert air(game, "Hiss") == [(40, 50), (-15, 200)]
    assert waiting(game, 2) == []


@pytest.mark.parametrize("name", ["Flood", "Guardian", "Imp"])
def test_a_cork_cancels_one_whole_card_and_a_second_cork_is_kept(name):
    game = table(TAILS, HEADS)
    air(game, "Cork", 1)
    air(game, "Cork", 1)

    assert air(game, name, 1) == []
    assert (game.direction, waiting(game, 1)) == (1, ["Cork"])


def test_waiting_cards_act_oldest_first_even_when_the_card_is_corked():
    game = table(HEADS, HEADS)
    game.waiting[1] += [CARDS["Imp"], CARDS["Cork"], CARDS["Guardian"]]

    assert air(game, "Gust") == [(40, 50), (-25, 50)]


def test_a_fuse_stays_and_a_second_does_nothing():
    game = table()
    for name in ("Fuse", "Fuse", "Hiss"):
        air(game, name, 1)

    assert waiting(game, 1) == ["Fuse"]


@pytest.mark.parametrize(("mode", "amount"), [("heaven", -10), ("hell", 10)])
def test_the_weather_comes_once_in_every_third_round_to_a_random_player(mode, amount):
    game, struck = Table(4, mode, 1, Random(1), lambda: 50), []
    for turn in range(4 * 60):
        struck += [(turn // 4 + 1, game.player, move.amount) for move in game.open_turn()]
        game.pass_turn()

    rounds, players, amounts = zip(*struck, strict=True)
    assert rounds == tuple(range(3, 61, 3))
    assert (set(players), set(amounts)) == ({1, 2, 3, 4}, {amount})


def test_the_dealer_keeps_hands_of_four_and_deals_the_whole_pile_before_any_discard():
    dealer = Dealer(5, Random(2))
    seen = [card for hand in dealer.hands.values() for card in hand]
    for turn in range(200):
        hand = dealer.hands[turn % 5 + 1]
        dealer.replace(turn % 5 + 1, hand[turn % 4])
        seen.append(hand[3])
        assert len(hand) == 4

    assert Counter(seen[:49]) == {card: card.copies for card in DECK[:13]}
