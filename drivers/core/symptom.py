"""Tells a sign of trouble that lasts from one that passes."""

from collections.abc import Callable


class Symptom:
    """A knock takes a sensor to the end of its range for a moment. A broken one stays there."""

    def __init__(self, seconds: float, now: Callable[[], float]) -> None:
        self._seconds = seconds
        self._now = now
        self._since: float | None = None

    def lasts(self, sign: object) -> bool:
        """Call this at each reading. True once `sign` has been true at all of them for so long."""
        if not sign:
            self._since = None
            return False
        if self._since is None:
            self._since = self._now()
        return self._now() - self._since >= self._seconds
