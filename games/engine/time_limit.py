"""The clock that ends a play after `max_play_seconds`."""

import math
from collections.abc import Callable

from funfair.games.kit import Stage, Timer


class TimeLimit:
    """It runs on a timer of the play's own, so a pause freezes it and a replay repeats it."""

    def __init__(self, stage: Stage, seconds: float, on_time_up: Callable[[], object]) -> None:
        self._stage = stage
        self._on_time_up = on_time_up
        self._left = seconds
        self._timer: Timer | None = None
        self.ends_at = math.inf
        """On the stage's clock. It is infinity while the limit is held."""

    @property
    def seconds_left(self) -> float:
        return self._left if self._timer is None else max(0.0, self.ends_at - self._stage.now)

    def hold(self, is_held: bool) -> None:
        if is_held and self._timer is not None:
            self._left = self.seconds_left
            self._timer.cancel()
            self._timer, self.ends_at = None, math.inf
        elif not is_held and self._timer is None:
            self.ends_at = self._stage.now + self._left
            self._timer = self._stage.after(self._left, self._on_time_up)
