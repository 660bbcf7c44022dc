"""Turns a bouncing contact on a noisy wire into clean presses and releases."""

import threading
from collections.abc import Callable

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority

FILTER_SECONDS = 0.002
LOOK_SECONDS = 0.00045  # a polled wire shows no edges, so one spike must not meet every look
SETTLE_SECONDS = 0.02
NEGLIGIBLE_SECONDS = 1e-6


class Debouncer:
    """Reports a change once the wire has spent 2 ms longer at the new level than at the old.

    So spikes neither make a press nor, however many there are, hide one. After each report the
    contact gets 20 ms to stop bouncing.
    """

    def __init__(
        self, bus: Gatekeeper, read: Callable[[], bool], report: Callable[[bool], object]
    ) -> None:
        self.pressed = False
        self._bus = bus
        self._read = read
        self._report = report
        self._level = False
        self._since = 0.0
        self._lead_seconds = 0.0  # of the new level over the old
        self._looking = False
        self._lock = threading.RLock()  # a read of the expander tells of edges itself

    def edge(self, pressed: bool) -> None:
        """The wire is at this level now. Any thread."""
        with self._lock:
            self._note(pressed)
            if not self._looking and pressed != self.pressed:
                self._look_after(LOOK_SECONDS)

    def _note(self, level: bool) -> None:
        now = self._bus.now()
        gain = now - self._since if self._level != self.pressed else self._since - now
        self._lead_seconds = min(FILTER_SECONDS, max(0.0, self._lead_seconds + gain))
        self._level, self._since = level, now

    def _look_after(self, seconds: float) -> None:
        self._looking = True
        self._bus.call_later(seconds, self._look, Priority.URGENT)

    def _look(self) -> None:
        """Edges can be lost or late, so only a fresh read decides."""
        with self._lock:
            try:
                self._note(self._read())
            except DeviceError:  # the health check reports it
                self._level, self._lead_seconds = self.pressed, 0.0
            lacking = FILTER_SECONDS - self._lead_seconds
            if self._level == self.pressed:
                self._looking = False
            elif lacking > NEGLIGIBLE_SECONDS:
                self._look_after(min(lacking, LOOK_SECONDS))
            else:
                self.pressed, self._lead_seconds = self._level, 0.0
                self._look_after(SETTLE_SECONDS)
                self._report(self.pressed)
