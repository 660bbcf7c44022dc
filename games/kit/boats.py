"""Radio boats and the sticks that steer them. docs/boat-protocol.md has what goes over the air."""

from funfair.games.core import checks as check
from funfair.games.core.events import Event, Reading
from funfair.games.core.ports import Port

NOTCH_PERCENT = (0, 15, 29, 45, 59, 75, 89, 100)
LOWEST_MORALE = -10
_LAST_NOTCH = len(NOTCH_PERCENT) - 1


def notch(position: float) -> int:
    """Turn a stick's position into the nearest step that a boat knows, from -7 to 7."""
    size = min(range(8), key=lambda each: abs(NOTCH_PERCENT[each] - 100 * abs(position)))
    return -size if position < 0 else size


class Sticks(Reading, frozen=True):
    """The sticks' positions, from -1 to 1. Forward and anticlockwise are positive. 0 is rest."""

    speed: float = 0.0
    turn: float = 0.0
    aux: float = 0.0


class BoatAvailable(Event, frozen=True):
    boat: int


class BoatTaken(Event, frozen=True):
    """The boat is under the command of this team's coach."""

    boat: int
    coach: int


class BoatMorale(Event, frozen=True):
    boat: int
    morale: int


class BoatMutiny(Event, frozen=True):
    boat: int


class Radio(Port):
    """Orders go to the chosen boat, five a second at most.

    An order that has to wait is replaced by a newer one of its kind. The radio itself stops the
    boat at a pause, and stops and jettisons it when the play ends.
    """

    def sign_on(self, team: int) -> None:
        """Go on the air as this team's coach, until the play ends."""
        check.whole_number(team, "a team's number", 0, 255)
        self._send("sign_on", team)

    def choose(self, boat: int | None) -> None:
        """Hear only this boat, or with None all of them."""
        if boat is not None:
            check.whole_number(boat, "a boat's number", 0, 255)
        self._send("choose", boat)

    def assert_command(self, colour: str) -> None:
        """Ask for command of the chosen boat, for the "red" team or the "blue"."""
        check.one_of(colour, ("red", "blue"), "a team's colour")
        self._send("assert_command", colour)

    def steer(self, speed: int, turn: int) -> None:
        """Set the boat's speed and turn, each as a step from `notch`."""
        check.whole_number(speed, "a boat's speed", -_LAST_NOTCH, _LAST_NOTCH)
        check.whole_number(turn, "a boat's turn", -_LAST_NOTCH, _LAST_NOTCH)
        self._send("steer", speed, turn)

    def suppress_mutiny(self) -> None:
        self._send("suppress_mutiny")

    def jettison(self) -> None:
        self._send("jettison")

    def free_digital(self) -> None:
        """Each boat's builder chooses what this does: sound a horn, perhaps."""
        self._send("free_digital")

    def free_analog(self, percent: int) -> None:
        """Send an amount from -100 to 100. Each boat's builder chooses what it does."""
        check.whole_number(percent, "the free analog value", -100, 100)
        self._send("free_analog", percent)
