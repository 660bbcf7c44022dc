"""Which buttons are down, and for how long: the pump's interlock, apart from any game."""

import threading
from collections.abc import Callable, Collection

from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Timer
from funfair.games.engine import HOLD_TO_STOP_SECONDS
from funfair.games.kit import Event, Press, Release

STOP_JAMMED_SECONDS = 2.0
STUCK_SECONDS = 30.0


class HeldButtons:
    """Wired buttons and gamepads report on different threads, so changes take a lock."""

    def __init__(
        self,
        wired: Collection[str],
        bus: Gatekeeper,
        halt: Callable[[], object],
        on_change: Callable[[], object],
    ) -> None:
        """`halt` stops the loads. `on_change` hears when `jam` may have changed.

        `wired` leaves out the sensors: a beam may well stay broken.
        """
        self.stopping = False
        """The button that stops the pump is down, so it cannot be pressed again."""
        self.on_long_hold = halt
        """Called when `start` has been held for long enough to stand in for `stop`."""
        self.staff_hold: Collection[str] = ()
        """The buttons that are held to open the staff menu."""
        self._lock = threading.Lock()
        self._stop, self._hold_seconds = ("stop", 0.0)
        if "stop" not in wired:
            self._stop, self._hold_seconds = "start", HOLD_TO_STOP_SECONDS
        self._wired = frozenset(wired)
        self._bus = bus
        self._halt = halt
        self._on_change = on_change
        self._down_since: dict[str, float] = {}
        self._hold_timers: list[Timer] = []
        self._jam_timers: list[Timer] = []
        self._is_jammed = False

    @property
    def jam(self) -> str | None:
        """Why no load may run, if the button that stops them is stuck."""
        return self._advice(self._stop) if self._is_jammed else None

    @property
    def problems(self) -> list[str]:
        long_ago = self._bus.now() - STUCK_SECONDS
        stuck = {button for button, since in self._down_since.copy().items() if since <= long_ago}
        return [*map(self._advice, sorted(stuck | {self._stop} if self._is_jammed else stuck))]

    def hear(self, event: Event) -> None:
        """On the thread that reports the event, before any game hears it."""
        if isinstance(event, (Press, Release)) and event.button in self._wired:
            with self._lock:
                (self._pressed if isinstance(event, Press) else self._released)(event.button)
                if event.button == self._stop or event.button in self.staff_hold:
                    self._watch_for_a_jam()

    def _pressed(self, button: str) -> None:
        self._down_since.setdefault(button, self._bus.now())
        if button == self._stop and self._hold_seconds:
            self._after(self._hold_seconds, lambda: self._cut(self.on_long_hold), self._hold_timers)
        elif button == self._stop:
            self._cut(self._halt)

    def _released(self, button: str) -> None:
        self._down_since.pop(button, None)
        if button == self._stop:
            _cancel(self._hold_timers)
            self.stopping = False
            self._set_jammed(False)

    def _watch_for_a_jam(self) -> None:
        """Stop is called stuck sooner than the others, unless it is opening the staff menu.

        The loads stay off either way, because of `stopping`.
        """
        _cancel(self._jam_timers)
        down = self._down_since.keys()
        if self._stop in down:
            is_opening = self._stop in self.staff_hold and down >= set(self.staff_hold)
            seconds = STUCK_SECONDS if is_opening else self._hold_seconds + STOP_JAMMED_SECONDS
            self._after(seconds, lambda: self._set_jammed(True), self._jam_timers)

    def _after(self, seconds: float, action: Callable[[], object], timers: list[Timer]) -> None:
        def ring() -> None:
            with self._lock:
                if timer in timers:  # or it was cancelled while it waited for the lock
                    action()

        timer = self._bus.call_later(seconds, ring, Priority.URGENT)
        timers.append(timer)

    def _set_jammed(self, is_jammed: bool) -> None:
        if is_jammed != self._is_jammed:
            self._is_jammed = is_jammed
            self._on_change()

    def _cut(self, halt: Callable[[], object]) -> None:
        self.stopping = True
        halt()

    @staticmethod
    def _advice(button: str) -> str:
        return f"the {button} button is stuck down; free it, or check its wires"


def _cancel(timers: list[Timer]) -> None:
    while timers:
        timers.pop().cancel()
