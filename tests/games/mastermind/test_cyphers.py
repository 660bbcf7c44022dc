import copy
import itertools
from random import Random

import pytest

from funfair.games.mastermind.cyphers import Guess, Suspects, judge
from funfair.games.mastermind.rules import ComputerSide

EVERY = list(itertools.product(range(8), repeat=4))


def by_brute_force(cypher, digits):
    """Exact is what matches as it stands. All pegs are the most that any rearranging matches."""
    matches = [sum(map(int.__eq__, cypher, order)) for order in itertools.permutations(digits)]
    return matches[0], max(matches) - matches[0]


# Renaming digits changes no feedback, so these 15 patterns stand for all 4,096 cyphers.
PATTERNS = [c for c in EVERY if all(d <= max(c[:at], default=-1) + 1 for at, d in enumerate(c))]


def test_judging_agrees_with_brute_force():
    assert len(PATTERNS) == 15
    # Digits 4 to 7 are in no pattern, so 4 stands for them all.
    guesses = list(itertools.product(range(5), repeat=4))
    chance = Random(0)
    samples = [chance.choices(EVERY, k=2) for _ in range(2000)]
    for cypher, digits in (*itertools.product(PATTERNS, guesses), *samples):
        assert judge(cypher, digits) == (digits, *by_brute_force(cypher, digits))


@pytest.mark.parametrize(
    "digits", [(7, 7, 7, 7), (0, 5, 0, 0), (6, 1, 1, 6), (3, 2, 4, 3), (1, 7, 4, 2)]
)
def test_the_suspects_are_the_cyphers_that_would_have_given_the_feedback(digits):
    judged = {cypher: judge(cypher, digits) for cypher in EVERY}
    for exact in range(5):
        for misplaced in range(5 - exact):
            guess, suspects = Guess(digits, exact, misplaced), Suspects()
            suspects.narrow(guess)
            fitting = [cypher for cypher in EVERY if judged[cypher] == guess]
            assert len(suspects) == len(fitting)
            for cypher in fitting:
                cracked = copy.copy(suspects)
                cracked.narrow(Guess(cypher, 4, 0))
                assert len(cracked) == 1


def test_any_suspect_can_be_picked_and_nothing_else():
    suspects, chance = Suspects(), Random(0)
    suspects.narrow(Guess((0, 7, 2, 5), 0, 4))
    picked = {suspects.pick(chance) for _ in range(200)}
    assert picked == {c for c in EVERY if judge(c, (0, 7, 2, 5))[1:] == (0, 4)}


def test_the_computer_guesses_only_what_fits_and_so_always_wins_in_the_end():
    for seed in range(100):
        chance = Random(seed)
        computer, cypher = ComputerSide(True, chance), chance.choice(EVERY)
        assert computer.reply() == ("active", ())
        computer.hear("inactive", ())
        while not computer.won:
            _, digits = computer.move()
            assert all(judge(digits, earlier.digits) == earlier for earlier in computer.guesses)
            computer.hear("feedback", judge(cypher, digits)[1:])
            computer.rival_guesses.append(None)  # the rival passes
