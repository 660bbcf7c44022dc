"""A ticket dispenser, such as the Deltronic DL-1275, as a game sees it."""

from funfair.drivers.kit import DeviceKind, LoadPort
from funfair.games.kit import Event

MOST_TICKETS = 100


class Dispenser(LoadPort):
    def dispense(self, count: int) -> None:
        """Pay out more tickets. Wait for the last `Ticket` before you finish the play."""
        if not (isinstance(count, int) and 1 <= count <= MOST_TICKETS):
            raise ValueError(f"it pays 1 to {MOST_TICKETS} tickets at a time, not {count!r}")
        self._start("dispense", count)


class Ticket(Event, frozen=True):
    """One ticket has come out."""

    still_owed: int


KIND = DeviceKind(
    port=Dispenser,
    events=(Ticket,),
    driver="ticket_dispenser.driver:DispenserDriver",
    model="ticket_dispenser.model:DispenserModel",
)
