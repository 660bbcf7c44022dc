"""The water that the simulated boats float on, and the air above it."""

from collections.abc import Iterable
from functools import partial
from random import Random
from typing import Protocol

from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.radio import boat_messages
from funfair.drivers.radio.xbee_frames import BROADCAST
from funfair.drivers.sim.radio.boat import Boat
from funfair.drivers.sim.radio.rival import Rival

TICK_SECONDS = 0.05
FLIGHT_SECONDS = 0.015  # mostly the receiver's serial line
FIRST_BOATS = (6, 3)


class Station(Protocol):
    @property
    def address(self) -> int | None:
        """None while it cannot hear this pond."""

    def hear(self, source: int, data: bytes) -> None: ...


class Pond:
    """Time stands still here while no coach is on the air and no boat has anything to do."""

    def __init__(self, thread: Gatekeeper) -> None:
        self.boats: list[Boat] = []
        self.radios: list[Station] = []
        self.rival: Rival | None = None
        self.loss_percent = 0.0
        self.mutiny_seconds = 10.0
        self.random = Random(0)
        self._thread = thread
        self._awake = False
        self.launch(FIRST_BOATS)

    def launch(self, numbers: Iterable[int]) -> None:
        """These boats, and no others. One that is afloat already carries on."""
        afloat = {boat.number: boat for boat in self.boats}
        self.boats = [
            afloat.get(number) or Boat(number, 0.25, 0.1 + (0.5 + index * 0.3) % 0.8, self.transmit)
            for index, number in enumerate(dict.fromkeys(numbers))
        ]

    def set_rival(self, team: int | None) -> None:
        if self.rival is not None:
            self.rival.leave()
        self.rival = None if team is None else Rival(team, self.transmit, self.random)
        self.wake()

    def transmit(self, source: int, destination: int, data: bytes) -> bool:
        """Returns what the sender's radio believes: a broadcast is never acknowledged."""
        stations: list[Station] = [*self.boats, *self.radios, *filter(None, [self.rival])]
        hearers = [
            station
            for station in stations
            if station.address not in (None, source)
            and destination in (station.address, BROADCAST)
            and self.random.random() * 100 >= self.loss_percent
        ]
        for station in hearers:
            self._thread.call_later(FLIGHT_SECONDS, partial(station.hear, source, data))
        return destination == BROADCAST or bool(hearers)

    def wake(self) -> None:
        if not self._awake:
            self._tick_after(self._thread.now())

    def _tick_after(self, last: float) -> None:
        coached = self.rival is not None or any(
            boat_messages.team_of(radio.address or 0, boat_messages.COACHES) is not None
            for radio in self.radios
        )
        self._awake = coached or not all(boat.idle for boat in self.boats)
        if self._awake:
            # On the beat, but with no rush to catch up after the machine has stalled.
            due = max(last + TICK_SECONDS, self._thread.now())
            self._thread.call_at(due, lambda: self._tick(due))

    def _tick(self, due: float) -> None:
        for boat in self.boats:
            boat.advance(TICK_SECONDS, self.mutiny_seconds)
        if self.rival is not None:
            self.rival.advance(TICK_SECONDS)
        self._tick_after(due)
