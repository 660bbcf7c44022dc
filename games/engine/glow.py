"""The lights that the cabinet runs on a strip which the game leaves alone.

Each is a ring of colours that turns slowly along the strip. No LED may go from dark to bright more
than three times a second, since faster flashes can bring on a seizure.
"""

import functools
import math
from typing import NamedTuple

from funfair.games.kit.colours import BLACK, Colour, blend, dim

STEPS = 240  # in a ring

# Purer than the kit's colours, which look pale on a strip.
RED, ORANGE, GOLD, CREAM = (255, 0, 0), (255, 70, 0), (255, 170, 0), (255, 230, 130)
GREEN, TEAL, BLUE, PINK = (0, 255, 0), (0, 200, 170), (0, 30, 255), (255, 0, 140)


class Glow(NamedTuple):
    colours: tuple[Colour, ...]
    """Round the ring, each blending into the next."""
    turn_seconds: float
    leds: float
    """Over how many LEDs the ring is spread. With infinity, all have the same colour."""

    def __call__(self, seconds: float, length: int) -> bytes:
        """The red, green and blue of each LED."""
        ring, turned = _ring(self.colours), int(seconds / self.turn_seconds * STEPS) % STEPS
        ring = ring[turned:] + ring[:turned]
        return b"".join(map(ring.__getitem__, _places(self.leds, length)))


WAITING = Glow((dim(ORANGE, 0.08), dim(ORANGE, 0.3), dim(GOLD, 0.7), dim(ORANGE, 0.3)), 2.4, 10)
"""The bulbs of a fairground sign, chasing each other."""
ATTRACT = Glow((RED, ORANGE, GOLD, GREEN, TEAL, BLUE, PINK), 5.0, 60)
PLAYING = Glow((dim(BLUE, 0.15), dim(TEAL, 0.2)), 12.0, 40)
"""Dim and slow, so that it draws no eye from the game."""
WON = Glow((dim(GREEN, 0.1), GREEN, GREEN, GOLD, CREAM, GREEN), 0.7, 15)
LOST = Glow((RED, dim(RED, 0.5), dim(RED, 0.06), dim(RED, 0.5)), 2.5, math.inf)
FINISHED = Glow((BLACK, PINK, GOLD, BLACK, BLUE, TEAL), 2.0, 24)


def of_result(outcome: str, is_new_best: bool) -> Glow:
    """An outcome may say more, as "player 2 lost" does."""
    words = set(outcome.lower().replace("_", " ").split())
    if is_new_best or words & {"won", "win", "wins"}:
        return WON
    return LOST if words & {"lost", "lose", "loses"} else FINISHED


@functools.cache
def _ring(colours: tuple[Colour, ...]) -> list[bytes]:
    places = (divmod(step * len(colours), STEPS) for step in range(STEPS))
    return [
        bytes(blend(colours[at], colours[(at + 1) % len(colours)], on / STEPS)) for at, on in places
    ]


@functools.lru_cache(maxsize=32)
def _places(leds: float, length: int) -> list[int]:
    """Each LED's place on the ring. The colours run away from the strip's first LED."""
    return [-round(led / leds * STEPS) % STEPS for led in range(length)]
