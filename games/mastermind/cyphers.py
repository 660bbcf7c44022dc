"""Cyphers, the feedback that a guess gets, and which cyphers still fit the feedback so far."""

import functools
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

LENGTH = 4
DIGITS = 8
COUNT: int = DIGITS**LENGTH

Cypher = tuple[int, ...]


class Guess(NamedTuple):
    digits: Cypher
    exact: int
    misplaced: int

    @property
    def cracks(self) -> bool:
        return self.exact == LENGTH


def judge(cypher: Cypher, digits: Cypher) -> Guess:
    exact = sum(mine == theirs for mine, theirs in zip(cypher, digits, strict=True))
    shared = sum(min(cypher.count(digit), digits.count(digit)) for digit in set(digits))
    return Guess(digits, exact, shared - exact)


class Suspects:
    """The cyphers that fit every guess so far.

    A set of cyphers is one integer, whose bit n stands for n's four octal digits. So narrowing it
    takes a few dozen bitwise operations, where judging all 4,096 would hold up a frame.
    """

    def __init__(self) -> None:
        self._bits = _EVERY

    def __len__(self) -> int:
        return self._bits.bit_count()

    def narrow(self, guess: Guess) -> None:
        digits = guess.digits
        in_place = (_having(digit, place) for place, digit in enumerate(digits))
        # The guess's second 5 is matched by any cypher that has more than one 5, and so on.
        anywhere = (
            _having_more(digit, digits[:place].count(digit)) for place, digit in enumerate(digits)
        )
        self._bits &= _tally(in_place)[guess.exact]
        self._bits &= _tally(anywhere)[guess.exact + guess.misplaced]

    def pick(self, chance: Random) -> Cypher:
        wanted, number = chance.randrange(len(self)), 0
        for power in reversed(range(COUNT.bit_length() - 1)):
            if (self._bits >> number + (1 << power)).bit_count() > wanted:
                number += 1 << power
        return tuple(map(int, f"{number:04o}"))


_EVERY = (1 << COUNT) - 1


@functools.cache
def _having(digit: int, place: int) -> int:
    run = DIGITS ** (LENGTH - 1 - place)
    period = "0" * run * (DIGITS - 1 - digit) + "1" * run + "0" * run * digit
    return int(period * DIGITS**place, 2)


def _having_more(digit: int, than: int) -> int:
    return sum(_tally(_having(digit, place) for place in range(LENGTH))[than + 1 :])


def _tally(sets: Iterable[int]) -> list[int]:
    """Item n holds the cyphers that are in exactly n of these sets."""
    tally = [_EVERY]
    for members in sets:
        tally = [
            same & ~members | one_fewer & members
            for same, one_fewer in zip([*tally, 0], [0, *tally], strict=True)
        ]
    return tally
