"""A switch or an open-collector output on one pin: a button, a beam, a coin line, a notch."""

from collections.abc import Callable
from typing import Protocol, cast

from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.core.board import Board
from funfair.drivers.core.debounce import Debouncer, Timing
from funfair.drivers.core.driver import Driver
from funfair.drivers.core.pins import Pin

OnEdge = Callable[[bool, float | None], object]
"""Hears whether a switch is closed, and since when if that is known."""


class SwitchChip(Protocol):
    def add_switch(self, number: int, on_edge: OnEdge, active_high: bool, brief: bool) -> None: ...

    def is_closed(self, number: int) -> bool: ...


class Contact:
    """Tells `on_change` whether a switch is closed, free of spikes and bounce, on any thread."""

    def __init__(
        self,
        board: Board,
        pin: Pin,
        on_change: Callable[[bool], object],
        timing: Timing | None = None,
        *,
        inverted: bool = False,
        active_high: bool = False,
        brief: bool = False,
    ) -> None:
        """An `inverted` one counts as closed while it is open. An `active_high` one leads to 3.3 V.

        A `brief` one gives pulses that may be over before a busy expander has been read.
        """
        self._number = pin.number
        self._inverted = inverted
        self._active_high = active_high
        self.chip = board.driver(pin.chip, Driver) if pin.chip else None
        """The expander that it is wired to, if any."""
        self.bus: Gatekeeper
        if self.chip is None:
            self.bus = self._gpio = board.gpio()
            is_closed = self._gpio.is_closed
        else:
            self.bus, switches = self.chip.bus, cast(SwitchChip, self.chip)
            switches.add_switch(pin.number, self._edge, active_high, brief)
            is_closed = switches.is_closed
        self._debouncer = Debouncer(
            self.bus, lambda: is_closed(pin.number) != inverted, on_change, timing or Timing()
        )

    def set_up(self) -> None:
        """Call it from the driver's own `set_up`."""
        if self.chip is None:
            self._gpio.watch_edges(self._number, self._edge, self._active_high)
        self.check()

    def check(self) -> None:
        """Raises if the pin has failed. An expander checks its own pins."""
        if self.chip is None:
            self._debouncer.look()

    def _edge(self, closed: bool, at: float | None) -> None:
        self._debouncer.edge(closed != self._inverted, at)
