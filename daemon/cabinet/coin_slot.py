"""Turns presses of the coin button into credits, before any queue or game can lose one."""

import math
from collections.abc import Callable

from funfair.games.kit import Event, Press, Release

LONGEST_PULSE_SECONDS = 1.0
STUCK_SECONDS = 30.0


class CoinSlot:
    """The buttons' driver reports one event at a time, so this needs no lock."""

    def __init__(
        self, button: str, on_coin: Callable[[], object], now: Callable[[], float]
    ) -> None:
        self.button = button
        self._on_coin = on_coin
        self._now = now
        self._down_since = math.inf
        self._is_in_doubt = False

    @property
    def problem(self) -> str | None:
        if self._now() - self._down_since < STUCK_SECONDS:
            return None
        return f"the {self.button} line is stuck, so no coin counts; check the slot and its wires"

    def takes(self, event: Event, is_starting: bool) -> bool:
        """Returns whether the event was the coin button's, which nothing else is to act on.

        A line that is down while the buttons start may be stuck, and would then give a credit at
        every start. So that press is a coin only if it ends as soon as a pulse would.
        """
        if not isinstance(event, Press | Release) or event.button != self.button:
            return False
        if isinstance(event, Press):
            self._down_since, self._is_in_doubt = self._now(), is_starting
            is_a_coin = not is_starting
        else:
            was_a_pulse = self._now() - self._down_since <= LONGEST_PULSE_SECONDS
            self._down_since, is_a_coin = math.inf, self._is_in_doubt and was_a_pulse
        if is_a_coin:
            self._on_coin()
        return True
