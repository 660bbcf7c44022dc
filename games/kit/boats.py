"""Radio boats and the sticks that steer them. docs/boat-protocol.md has what goes over the air."""

from typing import Protocol

from funfair.games.core.events import Event, Reading

NOTCH_PERCENT = (0, 15, 29, 45, 59, 75, 89, 100)
LOWEST_MORALE = -10


def notch(position: float) -> int:
    """The nearest that a boat knows, from -7 to 7, to a stick's position."""
    size = min(range(8), key=lambda each: abs(NOTCH_PERCENT[each] - 100 * abs(position)))
    return -size if position < 0 else size


class Sticks(Reading, frozen=True):
    """Each from -1 to 1, and 0 in its dead zone. Forward and anticlockwise are positive."""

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


class Radio(Protocol):
    """`stage.output("radio")`. Orders go to the chosen boat, five a second at most.

    An order that has to wait is replaced by a newer one of its kind. The radio itself stops the
    boat at a pause, and stops and jettisons it when the play ends.
    """

    def sign_on(self, team: int) -> None:
        """Go on the air as this team's coach, until the play ends."""

    def choose(self, boat: int | None) -> None:
        """Hear only this boat, or with None all of them."""

    def assert_command(self, colour: str) -> None:
        """For the "red" team or the "blue"."""

    def steer(self, speed: int, turn: int) -> None:
        """Each is a `notch`."""

    def suppress_mutiny(self) -> None: ...

    def jettison(self) -> None: ...

    def free_digital(self) -> None:
        """Each boat's builder chooses what this does: sound a horn, perhaps."""

    def free_analog(self, percent: int) -> None:
        """Likewise, with an amount from -100 to 100."""
