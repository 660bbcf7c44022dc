"""A solenoid that counts its pulses, since one is too short to see in a status."""

from typing import Any

from funfair.drivers.sim.core.load import LoadModel


class CoilModel(LoadModel):
    _pulses = 0
    _longest_seconds = _before_seconds = 0.0

    def switched(self, on: bool) -> None:
        if on:
            self._pulses += 1
            self._before_seconds = self.on_seconds
        self._longest_seconds = max(self._longest_seconds, self.on_seconds - self._before_seconds)

    def get(self) -> dict[str, Any]:
        longest_ms = round(1000 * self._longest_seconds, 3)
        return {**super().get(), "pulses": self._pulses, "longest_pulse_ms": longest_ms}
