"""Which of the card's files to take, given that the cabinet's may have been changed over SSH."""

from collections.abc import Mapping
from typing import NamedTuple


class Merge(NamedTuple):
    take: list[str]
    """Changed on the card alone, or in both places with the owner's word for the card."""
    clashes: list[str]
    """Changed in both places."""
    newer_here: list[str]
    """Changed on the cabinet alone."""


def merge(
    taken: Mapping[str, str],
    card: Mapping[str, str],
    here: Mapping[str, str],
    given_up: Mapping[str, str],
) -> Merge:
    """Each maps names to digests, and lacks a file that is not there.

    `taken` is the card as it was when last taken. `given_up` are the cabinet's versions that the
    owner was shown, and chose to replace.
    """
    result = Merge([], [], [])
    for name in sorted(taken.keys() | card.keys()):
        was, on_card, on_cabinet = (each.get(name, "") for each in (taken, card, here))
        if on_card == on_cabinet:
            continue
        if on_card == was:
            result.newer_here.append(name)
        elif on_cabinet in (was, given_up.get(name)):
            result.take.append(name)
        else:
            result.clashes.append(name)
    return result
