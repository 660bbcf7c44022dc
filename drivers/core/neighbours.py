"""What a driver may know of the rest of its cabinet."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from funfair.games.core.sound_files import SoundFile
from funfair.games.kit import Track


class Neighbour(Protocol):
    listening: bool
    """Whether the game on show uses it."""


class Simulation(Protocol):
    def get(self) -> dict[str, Any]: ...


class Neighbours(NamedTuple):
    drivers: Mapping[str, Neighbour]
    models: Mapping[str, Simulation]
    """Of the devices that are simulated."""
    tracks: Mapping[int, Track | SoundFile]
