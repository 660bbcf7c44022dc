"""Checks of what a game hands to the kit. Each raises in the game's own call."""

import math
from collections.abc import Collection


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
        raise ValueError(f"{value!r:.60} is not {what}; choose from {', '.join(sorted(choices))}")
