"""How the game stands, which is all that the displays know of it."""

from typing import Literal, NamedTuple

from funfair.games.kit import colours
from funfair.games.whack.layout import Layout
from funfair.games.whack.rules import Round

State = Literal["title", "asking", "countdown", "playing", "time_up", "result"]

COUNT_SECONDS = 0.8
COUNT_FROM = 3
PLAYER_COLOURS = (colours.CYAN, colours.PINK)


class View(NamedTuple):
    layout: Layout
    state: State
    age: float
    """Seconds since the state began."""
    round: Round
    best: int | None

    @property
    def number(self) -> int:
        """The number that the countdown has reached."""
        return max(1, COUNT_FROM - int(self.age / COUNT_SECONDS + 1e-6))

    @property
    def is_for_two(self) -> bool:
        return len(self.round.lawns) == 2

    @property
    def is_new_best(self) -> bool:
        return not self.is_for_two and self.round.scores[0] > (self.best or 0)
