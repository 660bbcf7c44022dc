"""All that Mastermind's screens show, and the words that they use."""

from typing import NamedTuple

from funfair.games.kit import ENGLISH, Translator, colours, phrase
from funfair.games.kit.screens import Line
from funfair.games.mastermind.cyphers import LENGTH, Cypher, Guess

INKS = (
    (200, 200, 210), (255, 70, 60), colours.ORANGE, colours.YELLOW,
    colours.GREEN, colours.CYAN, (70, 110, 255), colours.PINK,
)  # fmt: skip
"""Each digit has a colour of its own."""
STATUSES = {
    "setting_cypher": (phrase("set your code"), colours.CYAN),
    "awaiting_cypher": (phrase("wait for {rival}"), colours.GREY),
    "guessing": (phrase("your guess"), colours.GREEN),
    "awaiting_feedback": (phrase("checking..."), colours.GREY),
    "waiting": (phrase("{rival}'s turn"), colours.GREY),
    "won": (phrase("you win!"), colours.GREEN),
    "lost": (phrase("{rival} wins"), colours.ORANGE),
}


class View(NamedTuple):
    state: str
    rival: str | None = None
    """None in the solo game."""
    trouble: str | None = None
    invitation: str | None = None
    computer_offered: bool = False
    best: int | None = None
    best_cleared: bool = False
    bright: bool = False
    on_buttons: bool = True
    entry: Cypher = (0,) * LENGTH
    filled: int = 0
    too_short: bool = False
    tries_left: int = 0
    in_demo: bool = False
    cypher: Cypher | None = None
    guesses: tuple[Guess, ...] = ()
    rival_guesses: tuple[Guess, ...] = ()
    doubted: bool = False
    revealed: Cypher | None = None
    """The rival's cypher, once the game is over, if it is known."""
    say: Translator = ENGLISH

    @property
    def status(self) -> Line:
        if self.trouble:
            return self.trouble, colours.ORANGE
        if self.too_short and self.takes_entry:
            return self.say("pick 4 digits"), colours.ORANGE
        if self.state == "lost" and not self.rival:
            return self.say("it was"), colours.ORANGE
        message, colour = STATUSES[self.state]
        return self.say(message, rival=self.rival), colour

    @property
    def tries_left_in_words(self) -> str:
        return self.say.plural("{count} try left", "{count} tries left", self.tries_left)

    @property
    def takes_entry(self) -> bool:
        return self.state in ("setting_cypher", "guessing")

    @property
    def title_lines(self) -> list[Line]:
        lines = []
        if self.best_cleared:
            lines = [(self.say("best cleared"), colours.GREY)]
        elif self.best is not None:
            best = self.say.plural("best: {count} try", "best: {count} tries", self.best)
            lines = [(best, colours.GREY)]
        return [*(self.invited or lines), (self.say("press start"), colours.GREEN)]

    @property
    def invited(self) -> list[Line]:
        return [(self.invitation, colours.ORANGE)] if self.invitation else []

    @property
    def result_lines(self) -> list[Line]:
        count = len(self.guesses if self.state == "won" else self.rival_guesses)
        took = self.say.plural("in {count} try", "in {count} tries", count)
        lines = [(took if count else self.say("no tries left"), colours.WHITE)]
        if self.in_demo:
            return lines
        if self.doubted:
            lines.append((self.say("false clues!"), colours.ORANGE))
        elif self.state == "won" and (self.best is None or count < self.best):
            lines.append((self.say("new best!"), colours.YELLOW))
        return [*lines, *self.invited, (self.say("start: again"), colours.CYAN)]

    @property
    def digits(self) -> str:
        if self.state in ("title", "setting_cypher"):
            return self.say("CodE")
        if self.state in ("seeking", "opponent_left"):
            return "----"
        return str(len(self.guesses) + (self.state in ("guessing", "awaiting_feedback")))
