"""A solenoid, switched on for short pulses that the GPIO gatekeeper times."""

import logging
from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.gatekeeper import Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report
from funfair.drivers.core.load import NEGLIGIBLE_SECONDS, Cause, Load, LoadSettings
from funfair.drivers.core.operator import Operator

log = logging.getLogger(__name__)

TEST_PULSE_SECONDS = 0.03


class CoilSettings(LoadSettings, frozen=True, kw_only=True):
    max_pulse_ms: Annotated[int, Meta(ge=1, le=2000)] = 50
    max_duty_percent: Annotated[float, Meta(ge=1, le=90)] = 10


class Coil(Load):
    """Quick pulses add up to `max_pulse_ms` at most. Then it rests, to keep to its duty."""

    Settings = CoilSettings

    def __init__(self, settings: CoilSettings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self.longest_on_seconds = settings.max_pulse_ms / 1000
        self._duty = settings.max_duty_percent / 100
        self._end: Timer | None = None
        self._pulses = 0
        self._warned: set[str] = set()

    def pulse(self, seconds: float) -> None:
        self.ask(lambda: self._pulse(seconds))

    def view(self) -> dict[str, object]:
        return {**super().view(), "pulses": self._pulses}

    def self_test(self, operator: Operator) -> None:
        operator.confirm(
            "With its supply on, is the coil at rest?",
            "switch its supply off: the coil is on while its pin is low, as it is on an active-low "
            "relay board; use the MOSFET circuit of docs/pump.md",
        )
        operator.say("The coil gives three pulses.")
        seconds = min(TEST_PULSE_SECONDS, self.longest_on_seconds)
        while self.on_seconds:
            operator.wait(0.1)
        for _ in range(3):
            self.pulse(seconds)
            operator.wait(seconds + self.rest_seconds(seconds) + 0.4)
        operator.confirm(
            "Did it move three times?",
            f"check its supply, the common ground, and the transistor on {self.pin}",
        )

    # On the bus.

    def rest_seconds(self, on_seconds: float) -> float:
        return on_seconds * (1 / self._duty - 1)

    def allowed(self) -> None:
        self._warned.clear()

    def cut_off(self, cause: Cause) -> None:
        if self._end is not None:
            self._end.cancel()
        if cause != "limit":  # which is how its longest pulse ends
            super().cut_off(cause)

    def _pulse(self, seconds: float) -> None:
        if seconds > self.longest_on_seconds + NEGLIGIBLE_SECONDS:
            self._warn("a pulse was shortened to max_pulse_ms")
            seconds = self.longest_on_seconds
        ends_at = self.bus.now() + seconds  # the thread may be held up once the pin is high
        if self.is_on or self.on_seconds + seconds > self.longest_on_seconds + NEGLIGIBLE_SECONDS:
            self._warn("a pulse was dropped, to keep within max_duty_percent")
        elif seconds and self.switch(True):
            self._pulses += 1
            self._end = self.bus.call_at(
                ends_at, lambda: self.guard(self.switch_off), Priority.URGENT
            )

    def _warn(self, text: str) -> None:
        """Once in a play."""
        if text not in self._warned:
            self._warned.add(text)
            log.warning("the coil on %s: %s", self.pin, text)
