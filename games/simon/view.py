"""All that Simon's displays show, and the words that they use."""

from typing import NamedTuple

from funfair.games.kit import ENGLISH, Translator, colours, phrase
from funfair.games.kit.screens import Line
from funfair.games.simon.rules import LIVES

STATUSES = {
    "waiting": (phrase("{rival}'s turn"), colours.GREY),
    "watching": (phrase("watch"), colours.CYAN),
    "correcting": (phrase("it was"), colours.ORANGE),
    "entering": (phrase("your go"), colours.GREEN),
    "right": (phrase("right!"), colours.GREEN),
    "won": (phrase("you win!"), colours.GREEN),
    "lost": (phrase("{rival} wins"), colours.ORANGE),
}


class View(NamedTuple):
    state: str
    rival: str | None = None
    """None in the classic game."""
    trouble: str | None = None
    invitation: str | None = None
    rival_waits: bool = False
    computer_offered: bool = False
    best: int | None = None
    lit: int | None = None
    """The colour that is being played back, or has just been pressed."""
    entered: int = 0
    wanted: int = 0
    """How many colours the player must enter; or, in a playback, how many there are."""
    lives: int = LIVES
    rival_lives: int = LIVES
    longest: int = 0
    verdict: tuple[bool, bool] | None = None
    """Whether the last sequence was this player's, and whether it was right."""
    too_short: bool = False
    """The player has just tried to send too few."""
    too_slow: bool = False
    say: Translator = ENGLISH

    @property
    def status(self) -> Line:
        if self.trouble and self.state == "waiting":
            return self.trouble, colours.ORANGE
        if self.state == "entering" and self.verdict == (False, False) and not self.entered:
            return self.say("{rival} slipped!", rival=self.rival), colours.YELLOW
        if self.state == "lost" and not self.rival:
            return self.say("game over"), colours.ORANGE
        message, colour = STATUSES[self.state]
        return self.say(message, rival=self.rival), colour

    @property
    def hint(self) -> Line:
        """What to do next, or else how the last sequence went."""
        say = self.say
        if self.state == "entering" and not self.rival:
            return say("repeat it"), colours.WHITE
        if self.state == "entering" and self.entered > self.wanted:
            return say("select: clear"), colours.ORANGE
        if self.state == "entering" and self.entered == self.wanted:
            return say("start: send"), colours.GREEN
        if self.too_short:
            return say("{count} more!", count=self.wanted - self.entered), colours.ORANGE
        if self.trouble:
            if self.state == "waiting":
                return say("wait, or stop"), colours.GREY
            return self.trouble, colours.ORANGE
        if self.state == "entering":
            adding = self.entered == self.wanted - 1
            return say("add a colour" if adding else "repeat it"), colours.WHITE
        if self.verdict is None:
            return "", colours.BLACK
        if self.verdict == (True, False):
            return say("too slow!" if self.too_slow else "wrong!"), colours.ORANGE
        if self.verdict[0]:
            return say("right!"), colours.GREEN
        return say("{rival} added one", rival=self.rival), colours.GREY

    @property
    def title_lines(self) -> list[Line]:
        lines = [(self.say("best: {score}", score=self.best), colours.GREY)] if self.best else []
        return [*(self._invited or lines), (self.say("press start"), colours.GREEN)]

    @property
    def new_best(self) -> bool:
        return self.longest > (self.best or 0)

    @property
    def result_lines(self) -> list[Line]:
        lines = [(self.say("longest: {count}", count=self.longest), colours.WHITE)]
        if self.new_best:
            lines.append((self.say("new best!"), colours.YELLOW))
        return [*lines, *self._invited, (self.say("start: again"), colours.CYAN)]

    @property
    def digits(self) -> str:
        match self.state:
            case "title":
                return self.say("SAyS") if self.best is None else str(self.best)
            case "choosing":
                return self.say("1or2")
            case "seeking" | "opponent_left":
                return self.say("CPU?") if self.computer_offered else "----"
            case "won" | "lost":
                return str(self.longest)
            case "waiting":
                return f"{self.lives}-{self.rival_lives}"
        return str(self.wanted - self.entered if self.state == "entering" else self.wanted)

    @property
    def _invited(self) -> list[Line]:
        return [(self.invitation, colours.ORANGE)] if self.invitation else []
