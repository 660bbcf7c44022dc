"""Keeps one run at a time in step with the cabinet's clock."""

import math
from collections.abc import Callable

from funfair.games.core.events import Event
from funfair.games.engine.host import Host
from funfair.games.engine.run import InitialState, Role, Run

LONGEST_CATCH_UP_SECONDS = 0.25  # after a longer stall, the game's clock skips instead of racing


class Runner:
    def __init__(
        self, host: Host, clock: Callable[[], float], on_run: Callable[[str], object]
    ) -> None:
        self.run: Run | None = None
        self.generation = 0
        """Rises with each run. Events that were queued for an earlier one are stale."""
        self._host = host
        self._clock = clock
        self._on_run = on_run
        self._origin = 0.0
        self._broken_off: dict[str, dict[Role, Exception]] = {}

    def replace(self, initial: InitialState, digests: bool = False) -> Run:
        """The new run has not begun."""
        self.close()
        self._on_run(initial.name)
        self.run = Run(initial, self._host, digests)
        self.run.broken_off = self._broken_off.setdefault(initial.name, {})
        self._origin = self._clock()
        return self.run

    def close(self) -> None:
        if self.run is not None:
            self.run.outputs.close()
            self._host.halt()
        self.run = None
        self.generation += 1

    def deliver(self, event: Event | None) -> None:
        """Bring the run up to the present, and hand it the event if there is one."""
        if (run := self.run) is None:
            return
        at = self._clock() - self._origin
        if (stalled := at - run.next_due - LONGEST_CATCH_UP_SECONDS) > 0:
            self._origin += stalled
            at -= stalled
        # In whole microseconds, which are short to record; never before a timer that woke us.
        run.advance(max(run.at, round(at + 1e-6, 6)))
        if run.is_live:
            self._host.play_heard(run, event)
        if event is not None:
            run.apply(event)

    @property
    def next_due(self) -> float:
        return self._origin + self.run.next_due if self.run else math.inf

    @property
    def player_seen_at(self) -> float:
        """When the game last said that somebody is there."""
        return self._origin + self.run.player_seen_at if self.run else -math.inf
