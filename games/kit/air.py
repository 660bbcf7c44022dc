"""The pump, the valve and the card reader: what a game tells them, and what it hears back.

A stroke is one run of the pump, or one opening of the valve. Air is measured in percent of a full
balloon, and intensity runs from 1 to 255. The game gives each stroke a number, because an event
about it can arrive after a pause, or after the next stroke has been asked for.

A game must name the pump in its `Needs`. A stroke that is asked for on a title screen, in a pause
or after `finish` is dropped and logged. The cabinet empties the balloon before and after each play.
"""

import math
from typing import Literal

from funfair.games.core import checks as check
from funfair.games.core import ports
from funfair.games.core.events import Event, Reading
from funfair.games.kit._translator import phrase

FULL_INTENSITY = 255
LEASE_SECONDS = ports.LEASE_SECONDS
REST_SECONDS = ports.REST_SECONDS

_Cause = Literal["done", "stopped", "fault", "lease", "limit", "full", "overheat"]
_TRIPS = {
    "lease": phrase("pump cut off: game too slow"),
    "limit": phrase("pump cut off: ran too long"),
    "full": phrase("pump cut off: balloon full"),
    "overheat": phrase("valve shut: open too long"),
}


class Pump(ports.LoadPort):
    def inflate(self, stroke: int, percent: float, intensity: int) -> None:
        """Begin a stroke, in place of any other. Leave `REST_SECONDS` between two."""
        if percent == math.inf:
            raise ValueError("a stroke of the pump moves a finite amount of air")
        _check_stroke(stroke, percent, intensity)
        self._start("inflate", stroke, percent, intensity)

    def renew(self) -> None:
        """The pump stops by itself `LEASE_SECONDS` after the last call of this or `inflate`."""
        self._send("renew")

    def mark_burst(self, burst: bool) -> None:
        """Have `PumpState` tell later games whether the balloon needs replacing."""
        self._send("mark_burst", bool(burst))


class Valve(ports.LoadPort):
    """It lets air out of the balloon. `stop` ends a `deflate`, but not a `vent`."""

    _stopped_by_pause = False

    def deflate(self, stroke: int, percent: float, intensity: int) -> None:
        """Begin to let air out. This ends any stroke or vent that is under way."""
        _check_stroke(stroke, percent, intensity)
        self._start("deflate", stroke, percent, intensity)

    def vent(self) -> None:
        """Empty the balloon however full it is. This outlasts a pause, a stop and the game."""
        self._send("vent")


def _check_stroke(stroke: int, percent: float, intensity: int) -> None:
    check.whole_number(stroke, "a stroke's number")
    check.number(percent, "a stroke's air in percent", 0)
    check.number(intensity, "a stroke's intensity", 1, FULL_INTENSITY)


class AirMoved(Event, frozen=True):
    """How much a stroke has moved so far, by its time switched on. It comes 20 times a second."""

    stroke: int
    percent: float
    waiting: bool = False
    """The cabinet is still emptying the balloon, and the stroke begins after that."""


class StrokeEnded(Event, frozen=True):
    """A stroke is over, and moved `percent`. If the cabinet stalled, that can be more than asked.

    Four causes mean that a limit cut it off, and they pause the game: the pump was not renewed
    (`lease`), ran too long without a rest (`limit`) or reached `max_fill_percent` (`full`), or the
    valve was open for too long (`overheat`).
    """

    stroke: int
    percent: float
    cause: _Cause

    @property
    def _trip(self) -> str | None:
        return _TRIPS.get(self.cause)


class PumpState(Reading, frozen=True):
    fill_seconds: float
    """From empty to full, at full intensity."""
    started_at: float | None
    """When it last started. Good only for comparing with `VentState.began_at`."""
    burst: bool


class VentState(Reading, frozen=True):
    began_at: float | None
    """None if the last vent was cut short."""
    finished: bool


class CardRead(Event, frozen=True):
    """A card was pushed in. Its code is the same whichever way up it went in."""

    by_player = True
    code: int


class Slot(Reading, frozen=True):
    empty: bool
