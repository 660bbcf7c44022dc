"""A run's timers. A pause freezes some of them, and the others run on."""

import heapq
import itertools
import math
from collections.abc import Callable

MOST_IN_A_SECOND = 20_000


class RunTimer:
    def __init__(self, action: Callable[[], object], period: float | None, set_at: float) -> None:
        if not callable(action):
            raise TypeError(f"a timer takes a function, such as self.tick, not {action!r:.60}")
        self.action = action
        self.period = period
        self.set_at = set_at
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True


class TimerQueue:
    """Timers on one clock, in the order in which they are due, and then of their making."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, RunTimer]] = []
        self._order = itertools.count()
        self._second = self._rung = 0

    def add(self, due: float, timer: RunTimer) -> RunTimer:
        heapq.heappush(self._heap, (due, next(self._order), timer))
        return timer

    @property
    def next_due(self) -> float:
        heap = self._heap
        while heap and heap[0][2].cancelled:
            heapq.heappop(heap)
        return heap[0][0] if heap else math.inf

    def next_once_due(self, set_since: float) -> float:
        """Like `next_due`, among the timers that do not repeat and were set since then."""
        dues = (
            due
            for due, _, timer in self._heap
            if timer.period is None and timer.set_at >= set_since and not timer.cancelled
        )
        return min(dues, default=math.inf)

    def ring(self) -> None:
        """Call the first timer."""
        due, _, timer = heapq.heappop(self._heap)
        if timer.period is not None:
            self.add(due + timer.period, timer)
        self._rung = self._rung + 1 if int(due) == self._second else 1
        self._second = int(due)
        if self._rung > MOST_IN_A_SECOND:
            raise RuntimeError(f"its timers rang over {MOST_IN_A_SECOND} times in one second")
        timer.action()
