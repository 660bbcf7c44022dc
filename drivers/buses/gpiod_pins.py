"""A gpiozero pin factory on gpiod, which sleeps until the kernel has an edge to tell of.

gpiozero's own factory is lgpio, which polls 1,800 times a second once any input is watched. But
gpiod has no PWM, so a pin that is given a frequency is handed over to lgpio.
"""

import contextlib
import dataclasses
import threading
import time
from pathlib import Path
from typing import Any

import gpiod
from gpiod.line import Bias, Direction, Edge, Value
from gpiozero.pins.local import get_pi_revision
from gpiozero.pins.pi import PiFactory, PiPin

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.gpio_chip import CONSUMER
from funfair.drivers.buses.stream import StreamGatekeeper

BIASES = {"up": Bias.PULL_UP, "down": Bias.PULL_DOWN, "floating": Bias.DISABLED}
EDGES_KEPT = 1024  # by the kernel, while this process is busy. Its default is 16


class GpiodFactory(PiFactory):  # type: ignore[misc]
    def __init__(self, chip: Path) -> None:
        super().__init__()
        self.chip = chip
        self.pin_class = GpiodPin
        self.edges = StreamGatekeeper("gpio-edges", RealTime())
        self.edges.start()

    def close(self) -> None:
        self.edges.close()
        with contextlib.suppress(TimeoutError):
            self.edges.closed.result(0.5)
        super().close()

    ticks = staticmethod(time.monotonic)

    @staticmethod
    def ticks_diff(later: float, earlier: float) -> float:
        return later - earlier

    def _get_revision(self) -> int:
        return int(get_pi_revision())


class GpiodPin(PiPin):  # type: ignore[misc]
    """Takes its line only once it is told what to be, and keeps its pull from then on."""

    def __init__(self, factory: GpiodFactory, info: Any) -> None:
        super().__init__(factory, info)
        self._settings = gpiod.LineSettings()
        self._line: Any = None
        self._tone: ToneLine | None = None
        self._telling = threading.Lock()  # so that edges are told in their order

    def output_with_state(self, state: bool) -> None:
        self._configure(direction=Direction.OUTPUT, output_value=Value(int(state)))

    def input_with_pull(self, pull: str) -> None:
        self._configure(direction=Direction.INPUT, bias=BIASES[pull])

    def tell_edges(self) -> None:
        """Pass on the edges that the kernel holds, without waiting for one. Any thread."""
        with self._telling:
            while self._line.wait_edge_events(0):
                for event in self._line.read_edge_events():
                    with self._when_changed_lock:
                        listener = self.when_changed
                    if listener is not None:
                        is_high = event.event_type == event.Type.RISING_EDGE
                        listener(event.timestamp_ns / 1e9, is_high)

    def fileno(self) -> int:
        return int(self._line.fd)

    def close(self) -> None:
        """A Pi's kernel may let a released output go on driving, so it is made an input first."""
        if self._tone is not None:
            self._tone.close()
        elif self._line is not None:
            with contextlib.suppress(OSError):  # the other pins must still be closed
                self._configure(direction=Direction.INPUT)
            self._line.release()
        self._line = self._tone = None

    def _configure(self, **changes: Any) -> None:
        settings = dataclasses.replace(self._settings, **changes)
        if self._line is None:
            chip = str(self.factory.chip)
            self._line = gpiod.request_lines(
                chip, {self._number: settings}, consumer=CONSUMER, event_buffer_size=EDGES_KEPT
            )
        else:
            self._line.reconfigure_lines({self._number: settings})
        self._settings = settings

    def _get_function(self) -> str:
        return "output" if self._settings.direction == Direction.OUTPUT else "input"

    def _set_function(self, value: str) -> None:
        self._configure(direction=Direction[value.upper()])

    def _get_pull(self) -> str:
        return {bias: pull for pull, bias in BIASES.items()}.get(self._settings.bias, "floating")

    def _set_pull(self, value: str) -> None:
        self._configure(bias=BIASES[value])

    def _get_state(self) -> float:
        if self._tone is not None:
            return self._tone.duty
        return bool(self._line.get_value(self._number) == Value.ACTIVE)

    def _set_state(self, value: float) -> None:
        if self._tone is not None:
            self._tone.play(self._tone.hz, value)
        else:
            self._line.set_value(self._number, Value.ACTIVE if value else Value.INACTIVE)

    def _get_frequency(self) -> float | None:
        return self._tone.hz if self._tone else None

    def _set_frequency(self, value: float | None) -> None:
        if value and self._tone is None:
            self.close()
            self._tone = ToneLine(self.factory.chip, self._number)
        if self._tone is not None:
            self._tone.play(value, self._tone.duty if value else 0)

    def _enable_event_detect(self) -> None:
        self._configure(edge_detection=Edge.BOTH)
        edges = self.factory.edges
        edges.post(lambda: edges.watch(self, self._read_edges))

    def _disable_event_detect(self) -> None:
        self._configure(edge_detection=Edge.NONE)

    def _read_edges(self) -> None:
        try:
            self.tell_edges()
        except OSError:  # the chip has gone, and would wake this thread for ever
            self.factory.edges.unwatch(self)


class ToneLine:
    """A line that lgpio holds. Its timing thread wakes 50 times a second from now on."""

    def __init__(self, chip: Path, number: int) -> None:
        try:
            import lgpio
        except ImportError as error:
            raise DeviceError("the lgpio library is missing; install python3-lgpio") from error
        self.hz: float | None = None
        self.duty = 0.0
        self._lgpio = lgpio
        self._number = number
        self._chip = lgpio.gpiochip_open(int(chip.name.removeprefix("gpiochip")))
        try:
            lgpio.gpio_claim_output(self._chip, number, 0, lgpio.SET_PULL_DOWN)
        except lgpio.error:
            lgpio.gpiochip_close(self._chip)
            raise

    def play(self, hz: float | None, duty: float) -> None:
        if hz and duty:
            self._lgpio.tx_pwm(self._chip, self._number, hz, 100 * duty)
        else:
            if self.hz and self.duty:  # lgpio refuses to stop what is not running
                self._lgpio.tx_pwm(self._chip, self._number, 0, 0)
            self._lgpio.gpio_write(self._chip, self._number, int(duty))  # it may stop while high
        self.hz, self.duty = hz, duty

    def close(self) -> None:
        with contextlib.suppress(self._lgpio.error):
            self.play(None, 0)
            self._lgpio.gpiochip_close(self._chip)
