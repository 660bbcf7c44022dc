"""The card reader's optics: a card slides between five lamps and five round sensors."""

import math
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from funfair.drivers.card_reader import EMPTY, SENSORS, CardReaderSettings
from funfair.drivers.sim.core.model import Fault, Input, Model, parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.mcp3008 import Mcp3008Model

BEHIND_CARD, BEHIND_HOLE, LAMP_OUT = 20, 900, 2

# Millimetres. A card's depth is how far its leading edge is past the row of sensors.
RADIUS = 1.5  # of a hole, and of what a sensor sees
PITCH = 10
HOME = 8.0  # the holes are this far behind the edge
OUTSIDE = -3.0


class Insertion(Input):
    code: Annotated[int, Meta(ge=0, le=EMPTY)]
    mm_per_second: Annotated[float, Meta(ge=0.1, le=10_000)] | None = None  # None: at once
    skew_degrees: Annotated[float, Meta(ge=-10, le=10)] = 0.0
    flicker: Annotated[float, Meta(ge=0, le=1)] = 0.0  # a share of the light, either way
    lamps_out: tuple[Annotated[int, Meta(ge=0, lt=SENSORS)], ...] = ()


class CardReaderModel(Model):
    """`absent` unplugs it from the ADC. `hang` and `noise` fall on the ADC itself."""

    sensitivity = 1.0
    """Other lamps and photoresistors than the original's can read far lower."""

    def __init__(self, settings: CardReaderSettings, world: World) -> None:
        super().__init__(world)
        self._adc = world.model("adc", Mcp3008Model)
        for sensor, channel in enumerate(settings.channels):
            self._adc.inputs[channel] = partial(self._light, sensor)
        self.stuck_codes: dict[int, int] = {}  # by sensor, whatever light falls on it
        self._last = self._card = Insertion(EMPTY)
        self._slide = (OUTSIDE, OUTSIDE, 0.0, 0.0)  # from, to, when it began, when it ends

    def set(self, value: dict[str, Any]) -> None:
        """The empty code draws the card out from wherever it has got to."""
        wanted, now = parse(value, Insertion), self.world.now()
        start, end = (self._depth(), OUTSIDE) if wanted.code == EMPTY else (OUTSIDE, HOME)
        self._slide = (start, end, now, now + abs(end - start) / (wanted.mm_per_second or math.inf))
        self._last = wanted
        if wanted.code != EMPTY:
            self._card = wanted

    def get(self) -> dict[str, Any]:
        return {"code": self._last.code}

    def set_fault(self, fault: Fault) -> None:
        on_adc = ("hang", "noise")
        if fault in on_adc or self.fault in on_adc:
            self._adc.set_fault(fault if fault in on_adc else "none")
        super().set_fault(fault)

    def _depth(self) -> float:
        start, end, began, ends = self._slide
        now = self.world.now()
        return end if now >= ends else start + (end - start) * (now - began) / (ends - began)

    def _light(self, sensor: int) -> float:
        if self.fault == "absent":
            return 0
        if sensor in self.stuck_codes:
            return self.stuck_codes[sensor]
        if sensor in self._last.lamps_out:
            return LAMP_OUT
        card, depth = self._card, self._depth()
        share = 1.0
        if depth > OUTSIDE:
            depth += (sensor - SENSORS // 2) * PITCH * math.tan(math.radians(card.skew_degrees))
            share = _beyond_chord(depth)
            if card.code >> sensor & 1:  # two equal circles overlap in two such segments
                share += 2 * _beyond_chord(abs(depth - HOME) / 2)
        flicker = self._last.flicker * (2 * self.random.random() - 1)
        light = BEHIND_CARD + (BEHIND_HOLE - BEHIND_CARD) * share
        return light * (1 + flicker) * self.sensitivity


def _beyond_chord(distance: float) -> float:
    """The share of a sensor that lies beyond a line this far past its middle."""
    if abs(x := distance / RADIUS) >= 1:
        return float(x < 0)
    return (math.acos(x) - x * math.sqrt(1 - x * x)) / math.pi
