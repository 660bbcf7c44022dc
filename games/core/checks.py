"""Checks of what a game hands to the kit. Each raises in the game's own call."""

import math
import re
from collections.abc import Collection, Iterable

from funfair.games.core.events import BUTTONS

NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
"""The rule for the name of a game, a device, a type of device or a message."""
_SIMILAR_ENOUGH = 0.7


def number(value: object, what: str, least: float = -math.inf, most: float = math.inf) -> None:
    if not isinstance(value, int | float):
        raise TypeError(f"{what} is a number, not {value!r:.60}")
    if math.isnan(value):
        raise ValueError(f"{what} is a number, not nan")
    if not least <= value <= most:
        span = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise ValueError(f"{what} is {span}, not {value!r:.60}")


def whole_number(value: object, what: str, least: int = -(2**53), most: int = 2**53) -> None:
    if not isinstance(value, int):
        raise TypeError(f"{what} is a whole number, not {value!r:.60}")
    number(value, what, least, most)


def text(value: object, what: str) -> None:
    if not isinstance(value, str):
        raise TypeError(f"{what} is text, not {value!r:.60}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ValueError(f"{what} is not valid Unicode: {value!a:.60}") from None


def one_of(value: object, choices: Collection[str], what: str) -> None:
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{value!r:.60} is not {what}; {suggest(str(value), sorted(choices))}")


def suggest(name: str, valid: Collection[str]) -> str:
    """Name the nearest valid name, or all of them if none is near."""
    if near := nearest(name, valid):
        return f"did you mean {near}?"
    return f"choose from {', '.join(valid)}" if valid else "it takes none"


def nearest(name: str, valid: Iterable[str]) -> str | None:
    name = name.lower()[:64]
    by_lower = {choice.lower(): choice for choice in valid}
    # A TM1638 is another chip, and no misspelling of TM1637.
    alike = [choice for choice in by_lower if _digits(choice) == _digits(name)]
    if not alike:
        return None
    import difflib

    longer = [choice for choice in alike if choice.startswith(f"{name}_")]
    swapped = [choice for choice in alike if sorted(choice) == sorted(name)]
    near = longer or difflib.get_close_matches(name, alike, n=1, cutoff=_SIMILAR_ENOUGH)
    return next((by_lower[choice] for choice in (*near, *swapped)), None)


def is_misspelt_button(name: str) -> bool:
    """Whether it is nearly one of the usual seven. One such as "red_left" is a name of its own."""
    meant = nearest(name, BUTTONS)
    return meant not in (None, name) and len(name) <= len(meant or "") + 1


def _digits(name: str) -> list[str]:
    return sorted(re.findall(r"\d", name))
