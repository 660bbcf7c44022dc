"""What a game hears."""

import re
from typing import ClassVar

from msgspec import Struct

BUTTONS = ("start", "select", "stop", "red", "green", "yellow", "blue")
NO_CARD = 0b11111  # the code that the card reader sees in an empty slot


def tag_of(class_name: str) -> str:
    """The name by which a recording knows an event: `SlotEmpty` is "slot_empty"."""
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()


class Event(Struct, frozen=True, array_like=True, tag=tag_of):
    """Recordings hold an event's fields by position, so a new field goes last, with a default."""

    by_player: ClassVar[bool] = False
    """True if a player causes it. Such events are not delivered during a pause."""

    @property
    def _trip(self) -> str | None:
        """Why a device has cut out, if the event tells of that. The cabinet then pauses."""
        return None


class Reading(Event, frozen=True):
    """A sensor's present value, rather than something that happened. See `Stage.latest`."""


class Press(Event, frozen=True):
    by_player = True
    button: str


class Release(Event, frozen=True):
    by_player = True
    button: str


class Direction(Event, frozen=True):
    """The player steers "up", "down", "left" or "right". Ask for it with `Needs.directions`."""

    by_player = True
    way: str

    @property
    def step(self) -> tuple[int, int]:
        """One pixel that way, as x and y."""
        return {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[self.way]


class Tilt(Event, frozen=True):
    """Acceleration in g, 100 times a second. Things roll right with +x, and up with +y."""

    x: float
    y: float
    z: float


class Touch(Event, frozen=True):
    """A finger has come down on the LCD, at this pixel."""

    by_player = True
    x: int
    y: int


class Light(Reading, frozen=True):
    lux: float


class StoredBests(Event, frozen=True):
    """What the EEPROM holds. It goes to the scores, not to a game."""

    bests: dict[str, int]
