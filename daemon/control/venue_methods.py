"""org.funfair.venue."""

from collections import Counter
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, Struct

from funfair.daemon.control.varlink import Interface

MOST_SCORES = 100
MOST_OF_A_GAME = 5
MOST_PROBLEMS = 10

Text = Annotated[str, Meta(max_length=64)]
Problem = Annotated[str, Meta(min_length=1, max_length=255)]


class VenueScore(Struct, frozen=True, kw_only=True):
    game: Text
    score: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
    player: Text | None = None
    cabinet: Text

    def __post_init__(self) -> None:
        if not f"{self.game}{self.player}{self.cabinet}".isprintable():
            raise ValueError("a text is not printable")


class VenueMethods(Interface):
    name = "org.funfair.venue"

    def __init__(
        self, show: Callable[[list[VenueScore]], object], report: Callable[[list[str]], object]
    ) -> None:
        self._show = show
        self._report = report

    def set_scores(self, scores: Annotated[list[VenueScore], Meta(max_length=MOST_SCORES)]) -> None:
        places: Counter[str] = Counter()
        kept = []
        for score in scores:
            places[score.game] += 1
            if places[score.game] <= MOST_OF_A_GAME:
                kept.append(score)
        self._show(kept)

    def set_problems(
        self, problems: Annotated[list[Problem], Meta(max_length=MOST_PROBLEMS)]
    ) -> None:
        self._report(problems)
