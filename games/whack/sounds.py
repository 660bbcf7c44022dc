"""The beeps."""

from funfair.games.kit import tune
from funfair.games.whack.rules import STREAK, Happening

Notes = tuple[tuple[float, float], ...]

ASKING = tune("F5 A5 C6:2", 0.07)
COUNT = tune("F5:2")
GO = tune("F6:5")
FRENZY = tune("G5 D6 G5 D6 G5 D6 G6:3", 0.05)
TIME_UP = tune("C6:2 - C6:2 - F6:7", 0.07)

_SCALE = ("F5", "G5", "A5", "C6", "D6")
_BEEPS = {
    Happening.KING: tune("C6 F6 C6 F6", 0.035),
    Happening.KING_HIT: tune("F5 A5 C6 F6 A6 C7:3", 0.04),
    Happening.ESCAPED: tune("A4 F4", 0.04),
    Happening.WRONG: tune("C#3:3", 0.05),
}


def of(happening: Happening, streak: int = 0) -> Notes:
    """A hit is a thump and a squeak, which climbs with each hit until the streak is reached."""
    if happening is not Happening.HIT:
        return _BEEPS.get(happening, ())
    if streak <= STREAK:
        return tune(f"F3 {_SCALE[streak - 1]}:2", 0.03)
    return tune(f"F3 {_SCALE[streak % len(_SCALE)]} F6:2", 0.03)
