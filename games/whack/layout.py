"""Which buttons are the holes, how they lie, and how two players share them."""

import math

from funfair.games.kit import Wiring, colours
from funfair.games.whack.settings import FEWEST_BUTTONS, MOST_BUTTONS, WhackSettings

Holes = tuple[str, ...]
"""A hole has the name of its button."""


class Layout:
    def __init__(self, settings: WhackSettings, wiring: Wiring) -> None:
        self.holes = holes = _holes(settings, wiring)
        columns = settings.columns or _columns(holes)
        self.rows = [holes[first : first + columns] for first in range(0, len(holes), columns)]
        self.is_lit = "leds" in wiring.devices and set(holes) <= set(wiring.lamps)
        """Every button has a lamp."""

    def shares(self, players: int) -> list[Holes]:
        """Two players get mirror images, and the middle hole of an odd row is nobody's."""
        if players == 1:
            return [self.holes]
        return [
            tuple(hole for row in self.rows for hole in row[::way][: len(row) // 2])
            for way in (1, -1)
        ]

    @property
    def answers(self) -> Holes:
        """The holes that mean one player and two players: the ends of the top row."""
        return self.rows[0][0], self.rows[0][-1]


def _holes(settings: WhackSettings, wiring: Wiring) -> Holes:
    if settings.buttons:
        return tuple(name.lower() for name in settings.buttons)
    names = (f"mole{number}" for number in range(1, MOST_BUTTONS + 1))
    moles = tuple(name for name in names if name in wiring.buttons)
    return moles if len(moles) >= FEWEST_BUTTONS else tuple(colours.OF_BUTTON)


def _columns(holes: Holes) -> int:
    """The colour buttons lie in a row. Others are as near to a square of full rows as can be."""
    if len(holes) == FEWEST_BUTTONS or set(holes) <= colours.OF_BUTTON.keys():
        return len(holes)
    least = math.ceil(math.sqrt(len(holes)))
    return next((each for each in (least, least + 1) if len(holes) % each == 0), least)
