"""The gatekeeper of the Pi's own pins, on gpiozero."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Time
from funfair.drivers.buses.gpio_chip import find_header_chip, import_gpiod

log = logging.getLogger(__name__)


def open_header() -> Any:
    import_gpiod()
    from funfair.drivers.buses.gpiod_pins import GpiodFactory

    return GpiodFactory(find_header_chip())


class GpioBus(Gatekeeper):
    """Pins are claimed on first use. A chip's side pin may be used from that chip's own bus."""

    def __init__(self, time: Time, open_factory: Callable[[], Any]) -> None:
        super().__init__("gpio", time)
        self._open_factory = open_factory
        self._factory: Any = None
        self._claiming = threading.Lock()
        self._outputs: dict[int, Any] = {}
        self._inputs: dict[int, Any] = {}
        self._listeners: dict[int, object] = {}  # gpiozero holds them only weakly

    def claim_load(self, number: int) -> None:
        """Take a pin as a low output with a pull-down, which outlasts this process."""
        if number not in self._outputs:
            with _explained(number):
                self._pin(number).input_with_pull("down")
                self._output(number)

    def claim_buzzer(self, number: int) -> None:
        """Take a pin for tones now, so that whatever is missing shows before the first note."""
        with _explained(number):
            self._output(number).frequency = 440  # silent, while its state is 0

    def write(self, levels: Mapping[int, bool]) -> None:
        for number, level in levels.items():
            with _explained(number):
                self._output(number).state = level

    def tone(self, number: int, hz: float) -> None:
        """Give a square wave, or with 0 stop it. Never for a coil: lgpio times it in software."""
        with _explained(number):
            pin = self._output(number)
            if hz:
                pin.frequency = hz
                pin.state = 0.5
            else:
                pin.frequency = None
                pin.state = False

    def watch_edges(
        self, number: int, on_edge: Callable[[bool, float], object], active_high: bool = False
    ) -> None:
        """Tell `on_edge`, on any thread, whether the switch has closed or opened, and when.

        The switch leads to ground, or with `active_high` to 3.3 V. The pin is pulled the other way.
        """

        def listener(ticks: float, level: int) -> None:
            try:
                on_edge(bool(level) == active_high, ticks)
            except Exception:  # the edges after this one must still be told
                log.exception("the listener of GPIO%d failed", number)

        with _explained(number):
            pin = self._pin(number)
            pin.when_changed = None
            pin.input_with_pull("down" if active_high else "up")
            self._listeners[number] = pin.when_changed = listener
            self._inputs[number] = pin

    def is_closed(self, number: int) -> bool:
        """Read a pin that is being watched. Its listener has by then heard all earlier edges."""
        with _explained(number):
            pin = self._inputs[number]
            closed = bool(pin.state if pin.pull == "down" else not pin.state)
            pin.tell_edges()
            return closed

    def _output(self, number: int) -> Any:
        if number not in self._outputs:
            pin = self._pin(number)
            pin.output_with_state(False)
            self._outputs[number] = pin
        return self._outputs[number]

    def _pin(self, number: int) -> Any:
        with self._claiming:
            if self._factory is None:
                self._factory = self._open_factory()
            return self._factory.pin(number)

    def _release(self) -> None:
        self._listeners.clear()
        if self._factory is not None:
            self._factory.close()


@contextlib.contextmanager
def _explained(number: int) -> Iterator[None]:
    try:
        yield
    except DeviceError:
        raise
    except Exception as error:  # the libraries' errors share no base
        raise DeviceError(
            f"cannot use GPIO{number} ({error}); another program or an overlay may hold it"
        ) from error
