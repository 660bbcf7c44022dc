"""A switch or an open-collector output, between one of the Pi's own pins and ground."""

from collections.abc import Callable

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.board import Board
from funfair.drivers.core.debounce import Debouncer
from funfair.drivers.core.pins import Pin


class Contact:
    """`on_change` hears whether it is closed: on the GPIO gatekeeper, free of spikes and bounce."""

    def __init__(self, board: Board, pin: Pin, on_change: Callable[[bool], object]) -> None:
        self._pin = pin
        self._gpio = gpio = board.gpio()
        self._debouncer = Debouncer(gpio, lambda: gpio.is_closed(pin.number), on_change)

    def set_up(self) -> None:
        """Call it from the driver's own `set_up`."""
        if self._pin.chip:
            raise DeviceError(f"{self._pin} will not do; use one of the Pi's own pins")
        self._gpio.watch_switch(self._pin.number, self._debouncer.edge)
        self._debouncer.edge(self._gpio.is_closed(self._pin.number))
