"""Turns a bouncing contact on a noisy wire into clean presses and releases."""

import math
import threading
from collections.abc import Callable
from typing import NamedTuple

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority

FILTER_SECONDS = 0.002
SETTLE_SECONDS = 0.02
LOOKS_PER_FILTER = 4.44  # a polled wire shows no edges, so one spike must not meet every look
NEGLIGIBLE_SECONDS = 1e-6


class Timing(NamedTuple):
    filter_seconds: float = FILTER_SECONDS
    """A change counts once the wire has spent so much longer at the new level than at the old.

    So spikes neither make a press nor, however many there are, hide one.
    """
    settle_seconds: float = SETTLE_SECONDS
    """After each change, the contact has this long to stop bouncing."""


class Debouncer:
    """It judges by the times of the edges, so a thread that comes late to them loses no pulse."""

    def __init__(
        self,
        bus: Gatekeeper,
        read: Callable[[], bool],
        report: Callable[[bool], object],
        timing: Timing,
    ) -> None:
        self.pressed = False
        self._bus = bus
        self._read = read
        self._report = report
        self._timing = timing
        self._level = False
        self._since = self._settled_at = -math.inf
        self._lead_seconds = 0.0  # of the new level over the old
        self._looking = False
        self._lock = threading.Lock()

    def edge(self, pressed: bool, at: float | None = None) -> None:
        """The wire went to this level at this time, or with None was found at it. Any thread."""
        with self._lock:
            now = self._bus.now()
            self._note(pressed, now if at is None else min(at, now), is_exact=at is not None)

    def look(self) -> None:
        """Read the wire, since an edge can be lost. The read tells of any edges that wait."""
        at = self._bus.now()
        pressed = self._read()
        with self._lock:
            if at >= self._since or pressed == self._level:
                self._note(pressed, at, is_exact=False)

    def _note(self, level: bool, at: float, is_exact: bool) -> None:
        at, was_pressed = max(at, self._since), self.pressed
        if is_exact or level == self._level:  # otherwise the old level may have been a spike
            self._count_if_due(at)
        gain = at - self._since if self._level != self.pressed else self._since - at
        self._lead_seconds = min(self._timing.filter_seconds, max(0.0, self._lead_seconds + gain))
        self._level, self._since = level, at
        self._count_if_due(at)
        if not self._looking and (level != self.pressed or was_pressed != self.pressed):
            self._plan_a_look()

    @property
    def _due(self) -> float:
        """When the wire's level will count, if it lasts."""
        return max(self._since + self._timing.filter_seconds - self._lead_seconds, self._settled_at)

    def _count_if_due(self, at: float) -> None:
        if self._level != self.pressed and (due := self._due) <= at + NEGLIGIBLE_SECONDS:
            self.pressed, self._lead_seconds = self._level, 0.0
            self._settled_at = due + self._timing.settle_seconds
            self._report(self.pressed)

    def _plan_a_look(self) -> None:
        self._looking = True
        soon = self._bus.now() + self._timing.filter_seconds / LOOKS_PER_FILTER
        when = max(min(soon, self._due), self._settled_at)
        self._bus.call_at(when, self._look_as_planned, Priority.URGENT)

    def _look_as_planned(self) -> None:
        self._looking = False
        try:
            self.look()
        except DeviceError:  # the health check reports it
            with self._lock:
                self._level, self._lead_seconds = self.pressed, 0.0
