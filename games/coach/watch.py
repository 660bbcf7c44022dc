"""Tells whether anybody is at the helm."""

import math

from funfair.games.kit import Event
from funfair.games.kit.boats import Sticks

STEADY_SECONDS = 30.0  # a hand may hold one course for this long
SETTLING_SECONDS = 0.5  # the sticks' first reading says only where they were left
MOVE = 0.1  # of a stick's throw, which is more than its noise


class Watch:
    def __init__(self, sticks: Sticks) -> None:
        self.touched = False
        self.ends_at = STEADY_SECONDS
        self._sticks = sticks

    def renew(self, now: float) -> None:
        self.touched, self.ends_at = True, now + STEADY_SECONDS

    def is_a_touch(self, event: Event, now: float) -> bool:
        if not isinstance(event, Sticks):
            return event.by_player
        was = self._sticks
        if math.dist((event.speed, event.turn, event.aux), (was.speed, was.turn, was.aux)) < MOVE:
            return False
        self._sticks = event
        return now > SETTLING_SECONDS
