"""All that Mastermind's screens show, and the words that they use."""

from typing import NamedTuple

from funfair.games.kit import colours
from funfair.games.kit._duel_screens import Line, title_lines
from funfair.games.mastermind.cyphers import Cypher, Guess

INKS = (
    (200, 200, 210), colours.RED, colours.ORANGE, colours.YELLOW,
    colours.GREEN, colours.CYAN, (70, 110, 255), colours.PINK,
)  # fmt: skip
"""Each digit has a colour of its own."""


class View(NamedTuple):
    state: str
    rival: str
    trouble: str | None
    waits_for: str | None
    computer_offered: bool
    best: int | None
    best_cleared: bool
    bright: bool
    on_buttons: bool
    entry: Cypher
    filled: int
    cypher: Cypher | None = None
    guesses: tuple[Guess, ...] = ()
    rival_guesses: tuple[Guess, ...] = ()
    doubted: bool = False
    revealed: Cypher | None = None
    """The rival's cypher, once the game is over, if it is known."""

    @property
    def status(self) -> Line:
        if self.trouble:
            return self.trouble, colours.ORANGE
        return {
            "setting_cypher": ("set your code", colours.CYAN),
            "awaiting_cypher": (f"wait for {self.rival}", colours.GREY),
            "guessing": ("your guess", colours.GREEN),
            "awaiting_feedback": ("checking...", colours.GREY),
            "waiting": (f"{self.rival}'s turn", colours.GREY),
            "won": ("you win!", colours.GREEN),
            "lost": (f"{self.rival} wins", colours.RED),
        }[self.state]

    @property
    def takes_entry(self) -> bool:
        return self.state in ("setting_cypher", "guessing")

    @property
    def title_lines(self) -> list[Line]:
        best = None if self.best is None else f"best: {tries(self.best)}"
        return title_lines(
            "mastermind", self.waits_for, "best cleared" if self.best_cleared else best
        )

    @property
    def result_lines(self) -> list[Line]:
        count = len(self.guesses if self.state == "won" else self.rival_guesses)
        lines = [(f"in {tries(count)}", colours.WHITE)]
        if self.doubted:
            lines.append(("false clues!", colours.ORANGE))
        elif self.state == "won" and (self.best is None or count < self.best):
            lines.append(("new best!", colours.YELLOW))
        return [*lines, ("start: again", colours.CYAN)]


def tries(count: int) -> str:
    return "1 try" if count == 1 else f"{count} tries"
