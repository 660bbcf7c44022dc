"""The rules: when moles come and go, and what a whack is worth. Times count from "go"."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from funfair.games.whack.layout import Holes

KING_POINTS = 5
KING_EVERY_SECONDS = 9.0
STREAK = 5  # after this many hits in a row, each counts double
FRENZY_SECONDS = 5.0
SCARED_SECONDS = 0.3
DAWDLE_SECONDS = 1.2
REST_SECONDS = 0.35  # of a hole between two moles, so that no lamp flashes three times a second


class Wave(NamedTuple):
    at_once: int
    stay_seconds: float
    gap_seconds: float
    """From a hit, or from one mole's coming, to the next mole."""


WAVES = (Wave(1, 2.4, 0.4), Wave(2, 2.0, 0.36), Wave(3, 1.7, 0.3))
FRENZY = Wave(5, 1.5, 0.14)


class Happening(Enum):
    MOLE = auto()
    KING = auto()
    HIT = auto()
    KING_HIT = auto()
    ESCAPED = auto()
    WRONG = auto()


class Mole(NamedTuple):
    came_at: float
    leaves_at: float
    is_king: bool


class Mark(NamedTuple):
    """The last thing that happened at a hole."""

    happening: Happening
    at: float
    points: int = 0


class Lawn:
    """One player's holes and score."""

    def __init__(self, holes: Holes, seed: int) -> None:
        self.holes = holes
        self.score = self.streak = 0
        self.moles: dict[str, Mole] = {}
        """By hole, the oldest first."""
        self.marks: dict[str, Mark] = {}
        self._random = Random(seed)
        self._last_came_at = self._empty_since = -math.inf
        self._king_at = KING_EVERY_SECONDS * self._random.uniform(0.5, 0.9)
        self._forgiven: set[str] = set()

    @property
    def is_on_a_streak(self) -> bool:
        return self.streak >= STREAK

    def step(self, now: float, wave: Wave) -> Happening | None:
        happening = None
        for hole in [hole for hole, mole in self.moles.items() if now >= mole.leaves_at]:
            self.streak, happening = 0, Happening.ESCAPED
            self._leave(hole, Mark(happening, now))
        return self._send_up(now, wave) or happening

    def whack(self, hole: str, now: float) -> Happening | None:
        if mole := self.moles.get(hole):
            points = (KING_POINTS if mole.is_king else 1) * (2 if self.is_on_a_streak else 1)
            self.score += points
            self.streak += 1
            self._leave(
                hole, Mark(Happening.KING_HIT if mole.is_king else Happening.HIT, now, points)
            )
        elif hole in self._forgiven and self._is_resting(hole, now):
            self._forgiven.remove(hole)  # a hand that is just too late, or that bounces
            return None
        else:
            self.score, self.streak = max(0, self.score - 1), 0
            self.marks[hole] = Mark(Happening.WRONG, now)
            self._scare(now)
        return self.marks[hole].happening

    def _leave(self, hole: str, mark: Mark) -> None:
        del self.moles[hole]
        self.marks[hole] = mark
        self._forgiven.add(hole)
        if not self.moles:
            self._keep_empty(mark.at)

    def _scare(self, now: float) -> None:
        """The moles hide from a wild hand, so mashing the buttons finds none."""
        for hole in list(self.moles):
            self._leave(hole, Mark(Happening.ESCAPED, now))
        self._keep_empty(now + SCARED_SECONDS)

    def _keep_empty(self, since: float) -> None:
        """On a lawn of one or two holes, the surprise must be when a mole comes, and not where."""
        self._empty_since = since + self._random.uniform(0, DAWDLE_SECONDS) / len(self.holes) ** 2

    def _is_resting(self, hole: str, now: float) -> bool:
        return hole in self.marks and now < self.marks[hole].at + REST_SECONDS

    def _send_up(self, now: float, wave: Wave) -> Happening | None:
        # With most of the holes full, any slap would be a hit.
        has_room = len(self.moles) < min(wave.at_once, max(1, len(self.holes) // 2))
        is_due = now >= max(
            self._last_came_at + wave.gap_seconds, self._empty_since + wave.gap_seconds / 2
        )
        free = [h for h in self.holes if h not in self.moles and not self._is_resting(h, now)]
        if not (has_room and is_due and free):
            return None
        if is_king := now >= self._king_at:
            self._king_at += KING_EVERY_SECONDS
        hole = self._random.choice(free)
        self.moles[hole] = Mole(now, now + wave.stay_seconds, is_king)
        self._forgiven.discard(hole)
        self._last_came_at = now
        return Happening.KING if is_king else Happening.MOLE


class Round:
    """Every lawn has the same seed, so two players who play alike get the same moles."""

    def __init__(self, shares: Sequence[Holes], seed: int, seconds: float, pace: float) -> None:
        self.lawns = [Lawn(holes, seed) for holes in shares]
        self.seconds = seconds
        self.now = 0.0
        self._pace = pace

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.seconds - self.now)

    @property
    def is_frenzy(self) -> bool:
        return self.seconds_left <= FRENZY_SECONDS

    @property
    def scores(self) -> list[int]:
        return [lawn.score for lawn in self.lawns]

    @property
    def moles(self) -> dict[str, Mole]:
        return {hole: mole for lawn in self.lawns for hole, mole in lawn.moles.items()}

    @property
    def leader(self) -> int | None:
        """The player who is ahead, as 1 or 2. None in a draw, and with one player."""
        first, last = self.scores[0], self.scores[-1]
        return None if first == last else 1 if first > last else 2

    def step(self, now: float) -> list[Happening]:
        self.now = now
        return [happening for lawn in self.lawns if (happening := lawn.step(now, self._wave))]

    def end(self) -> None:
        self.now = self.seconds
        for lawn in self.lawns:
            lawn.moles.clear()
            lawn.marks.clear()

    def lawn_of(self, hole: str) -> Lawn | None:
        return next((lawn for lawn in self.lawns if hole in lawn.holes), None)

    @property
    def _wave(self) -> Wave:
        at_once, stay, gap = (
            FRENZY
            if self.is_frenzy
            else WAVES[int(len(WAVES) * self.now / (self.seconds - FRENZY_SECONDS))]
        )
        return Wave(at_once, stay / self._pace, gap / self._pace)
