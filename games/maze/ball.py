"""The ball: momentum, friction, and walls that no speed can pass."""

import math
from collections.abc import Container

from funfair.games.maze.layout import BALL

PIXELS_PER_SECOND_SQUARED_PER_G = 170.0
FRICTION_PER_SECOND = 2.2
TOP_SPEED = 48.0
BOUNCE = 0.25
SLOWEST_BOUNCE = 8.0  # below this it just stops, so that it can rest against a wall


class Ball:
    """`position` is its top left corner. The axes move apart, so that it slides along walls."""

    def __init__(self, x: float, y: float, walls: Container[tuple[int, int]]) -> None:
        self.position = [float(x), float(y)]
        self.velocity = [0.0, 0.0]
        self._walls = walls

    @property
    def pixel(self) -> tuple[int, int]:
        return round(self.position[0]), round(self.position[1])

    @property
    def centre(self) -> tuple[float, float]:
        return self.position[0] + BALL / 2, self.position[1] + BALL / 2

    def roll(self, slope: tuple[float, float], seconds: float) -> float:
        """Roll down a slope, given in g. Returns the speed at which it hit a wall, or 0."""
        impact = 0.0
        for axis in (0, 1):
            speed = self.velocity[axis] + slope[axis] * PIXELS_PER_SECOND_SQUARED_PER_G * seconds
            speed = max(-TOP_SPEED, min(TOP_SPEED, speed / (1 + FRICTION_PER_SECOND * seconds)))
            if not self._sweep(axis, speed * seconds):
                impact = max(impact, abs(speed))
                speed = -speed * BOUNCE if abs(speed) > SLOWEST_BOUNCE else 0.0
            self.velocity[axis] = speed
        return impact

    def _sweep(self, axis: int, distance: float) -> bool:
        """Move along one axis, trying each line of pixels on the way. False if a wall stops it."""
        here, beside = self.position[axis], self.position[1 - axis]
        there = here + distance
        across = range(math.floor(beside), math.ceil(beside) + BALL)
        if distance > 0:
            lines = range(math.ceil(here) + BALL, math.ceil(there) + BALL)
        else:
            lines = range(math.floor(here) - 1, math.floor(there) - 1, -1)
        for line in lines:
            if any(((at, line) if axis else (line, at)) in self._walls for at in across):
                self.position[axis] = float(line - BALL if distance > 0 else line + 1)
                return False
        self.position[axis] = there
        return True
