"""The pump and the valve. The limits that protect part and player are their drivers'."""

import math

from funfair.games.core import checks as check
from funfair.games.kit._devices.base import Device
from funfair.games.kit.air import FULL_INTENSITY, Pump, Valve


class Load(Device):
    """Air moves only while a game that declared it is playing. Stopping is always allowed."""

    def stop(self) -> None:
        self._send("stop")

    def _begin_stroke(self, method: str, stroke: int, percent: float, intensity: int) -> None:
        check.whole_number(stroke, "a stroke's number")
        check.number(percent, "a stroke's air in percent", 0)
        check.number(intensity, "a stroke's intensity", 1, FULL_INTENSITY)
        if self._name not in self._sink.declared:
            raise ValueError(f"a game that uses the {self._name} must name it in its Needs")
        if self._sink.playing:
            self._send(method, stroke, percent, intensity)
        else:  # no mistake of the game's: a pause can come between any two events
            self._sink.warn(f"{method} was refused, since air moves only while playing")


class PumpOutput(Load):
    names = ("pump",)
    stopped_by_pause = True

    def inflate(self, stroke: int, percent: float, intensity: int) -> None:
        if percent == math.inf:
            raise ValueError("a stroke of the pump moves a finite amount of air")
        self._begin_stroke("inflate", stroke, percent, intensity)

    def renew(self) -> None:
        self._send("renew")

    def mark_burst(self, burst: bool) -> None:
        self._send("mark_burst", bool(burst))


class ValveOutput(Load):
    names = ("valve",)

    def deflate(self, stroke: int, percent: float, intensity: int) -> None:
        self._begin_stroke("deflate", stroke, percent, intensity)

    def vent(self) -> None:
        self._send("vent")


implements: tuple[type[Pump], type[Valve]] = PumpOutput, ValveOutput
