"""All that Simon's displays show, and the words that they use."""

from typing import NamedTuple

from funfair.games.kit import colours
from funfair.games.kit._duel_screens import Line, title_lines


class View(NamedTuple):
    state: str
    rival: str
    trouble: str | None
    waits_for: str | None
    computer_offered: bool
    best: int | None
    lit: int | None
    """The colour that is being played back, or has just been pressed."""
    entered: int
    wanted: int
    """How many colours the player must enter; or, in a playback, how many there are."""
    lives: int
    rival_lives: int
    longest: int
    verdict: tuple[bool, bool] | None
    """Whether the last sequence was this player's, and whether it was right."""

    @property
    def status(self) -> Line:
        if self.trouble and self.state == "waiting":
            return self.trouble, colours.ORANGE
        if self.state == "entering" and self.verdict == (False, False) and not self.entered:
            return f"{self.rival} slipped!", colours.YELLOW
        return {
            "waiting": (f"{self.rival}'s turn", colours.GREY),
            "watching": ("watch", colours.CYAN),
            "correcting": ("it was", colours.ORANGE),
            "entering": ("your go", colours.GREEN),
            "won": ("you win!", colours.GREEN),
            "lost": (f"{self.rival} wins", colours.RED),
        }[self.state]

    @property
    def hint(self) -> Line:
        """What to do next, or else how the last sequence went."""
        if self.state == "entering" and self.entered > self.wanted:
            return "select: clear", colours.ORANGE
        if self.state == "entering" and self.entered == self.wanted:
            return "start: send", colours.GREEN
        if self.trouble:
            waiting = self.state == "waiting"
            return ("wait, or stop", colours.GREY) if waiting else (self.trouble, colours.ORANGE)
        if self.state == "entering":
            adding = self.entered == self.wanted - 1
            return "add a colour" if adding else "repeat it", colours.WHITE
        if self.verdict is None:
            return "", colours.BLACK
        mine, right = self.verdict
        if mine:
            return ("right!", colours.GREEN) if right else ("wrong!", colours.RED)
        return f"{self.rival} added one", colours.GREY

    @property
    def title_lines(self) -> list[Line]:
        return title_lines("simon", self.waits_for, f"best: {self.best}" if self.best else None)

    @property
    def result_lines(self) -> list[Line]:
        lines = [(f"longest: {self.longest}", colours.WHITE)]
        if self.longest > (self.best or 0):
            lines.append(("new best!", colours.YELLOW))
        return [*lines, ("start: again", colours.CYAN)]
