"""Tells a good long shake from a knock."""

import math

from funfair.games.kit import Tilt

SHAKE_SECONDS = 1.0
LULL_SECONDS = 0.2


class Shake:
    def __init__(self, threshold_g: float) -> None:
        self._threshold_g = threshold_g
        self._began = self._latest = -math.inf

    def feel(self, tilt: Tilt, now: float) -> None:
        if abs(math.hypot(tilt.x, tilt.y, tilt.z) - 1) > self._threshold_g:
            if now - self._latest > LULL_SECONDS:
                self._began = now
            self._latest = now

    def progress(self, now: float) -> float:
        """From 0 to 1, at which it is enough."""
        if now - self._latest > LULL_SECONDS:
            return 0.0
        return min(1.0, (self._latest - self._began) / SHAKE_SECONDS)
