"""One attempt at one level: the clock, the traps, the pick-ups and the goal."""

import enum
import math

from funfair.games.maze.ball import Ball
from funfair.games.maze.layout import Level, PickUp

EXTRA_SECONDS = 8
SLOW_SECONDS = 6.0
SLOW_PACE = 0.5
GEM_POINTS = 50
POWER_UP_POINTS = 20
POINTS_PER_SECOND_LEFT = 10
POINTS_PER_LEVEL = 100
LOUD_IMPACT = 18.0
# How near the ball's centre must come. A ball that only grazes a trap does not fall in.
TRAP_MARGIN = 0.3
REACH_MARGIN = 1.0
PICK_UP_MARGIN = 2.0


class Happening(enum.Enum):
    BUMP = "bump"
    SHIELD_SPENT = "shield spent"
    TRAPPED = "trapped"
    TIME_UP = "time up"
    GOAL = "goal"


class Attempt:
    def __init__(self, level: Level, seconds: float, shielded: bool) -> None:
        self.level = level
        self.ball = Ball(level.start.x, level.start.y, level.walls)
        self.seconds = self.seconds_left = seconds
        self.shielded = shielded
        self.slow_seconds_left = 0.0
        self.points = 0

    def step(self, slope: tuple[float, float], seconds: float) -> Happening | PickUp | None:
        """Let time pass, and say what came of it. Slow motion slows the clock too."""
        pace = SLOW_PACE if self.slow_seconds_left else 1.0
        self.slow_seconds_left = max(0.0, self.slow_seconds_left - seconds)
        self.seconds_left = max(0.0, self.seconds_left - seconds * pace)
        impact = self.ball.roll(slope, seconds * pace)

        x, y = self.ball.centre
        level = self.level
        if level.goal.holds(x, y, REACH_MARGIN):
            self.points += POINTS_PER_LEVEL + POINTS_PER_SECOND_LEFT * math.ceil(self.seconds_left)
            return Happening.GOAL
        if not self.seconds_left:
            return Happening.TIME_UP
        for trap in level.traps:
            if trap.holds(x, y, TRAP_MARGIN):
                if not self.shielded:
                    return Happening.TRAPPED
                self.shielded = False
                level.traps.remove(trap)
                return Happening.SHIELD_SPENT
        for place in level.pick_ups:
            if place.holds(x, y, PICK_UP_MARGIN):
                return self._take(level.pick_ups.pop(place))
        return Happening.BUMP if impact > LOUD_IMPACT else None

    def _take(self, pick_up: PickUp) -> PickUp:
        self.points += GEM_POINTS if pick_up is PickUp.GEM else POWER_UP_POINTS
        if pick_up is PickUp.TIME:
            self.seconds_left += EXTRA_SECONDS
            self.seconds = max(self.seconds, self.seconds_left)
        elif pick_up is PickUp.SHIELD:
            self.shielded = True
        elif pick_up is PickUp.SLOW:
            self.slow_seconds_left = SLOW_SECONDS
        return pick_up
