"""The motor runs while its pin is high, and each ticket pulls the notch line low once."""

import logging
from collections.abc import Iterator

from funfair.drivers.kit import Board, Claim, Contact, Load, LoadSettings, Operator, Pin, Report
from ticket_dispenser import Ticket

log = logging.getLogger(__name__)

SLOWEST_TICKET_SECONDS = 1.0
COASTING_SECONDS = 0.1
EMPTY = "it is empty or jammed; pull a ticket through by hand once it is mended"


class DispenserSettings(LoadSettings, frozen=True, kw_only=True):
    notch_pin: Pin
    """Wire it through an optocoupler, since the notch line rises to 12 V."""

    def more_claims(self) -> Iterator[Claim]:
        yield Claim(self.notch_pin, "notch_pin")


class DispenserDriver(Load):
    Settings = DispenserSettings
    longest_on_seconds = 10.0

    def __init__(self, settings: DispenserSettings, board: Board, report: Report) -> None:
        super().__init__(settings, board, report)
        self._notch = Contact(board, settings.notch_pin, self._notch_changed)
        self._owed = 0
        self._timer = None

    # Any thread may call these.

    def dispense(self, count: int) -> None:
        self.ask(lambda: self._owe(count))

    def end_play(self) -> None:
        self.urgently(self._write_off)

    def view(self) -> dict[str, object]:
        return {"on": self.is_on, "owed": self._owed}

    def self_test(self, operator: Operator) -> None:
        operator.say("One ticket comes out.")
        self.dispense(1)
        try:
            operator.expect(Ticket, "no notch was seen; check the tickets and wires", seconds=3)
        finally:
            self.end_play()

    # These run on the bus's thread.

    def set_up(self) -> tuple[()]:
        self._notch.set_up()
        return ()

    def allowed(self) -> None:
        self._owe(0)  # after a pause, go on with what is owed

    def cut_off(self, cause: str) -> None:
        self._wait_for(None)
        if cause in ("limit", "lease"):  # the motor has to rest, or the game was busy
            self._wait_for(lambda: self._owe(0))

    def _owe(self, count: int) -> None:
        self._owed += count
        if self._owed and not self.is_on and self.switch(True):
            self._wait_for(self._give_up)

    def _notch_changed(self, is_low: bool) -> None:
        if not is_low:
            return
        self.set_unfit(None)
        if self._owed and self.off_seconds < COASTING_SECONDS:
            self._owed -= 1
            if not self._owed:
                self.switch_off()
            elif self.is_on:
                self._wait_for(self._give_up)
            self.report(Ticket(self._owed))

    def _give_up(self) -> None:
        self.switch_off()
        self.set_unfit(EMPTY)

    def _write_off(self) -> None:
        if self._owed:
            log.warning(unpaid := f"a play ended with {self._owed} tickets not paid")
            self.set_note(unpaid)
        self._owed = 0

    def _wait_for(self, job) -> None:
        """Do `job` in a second, in place of whatever was waiting."""
        if self._timer:
            self._timer.cancel()
        self._timer = job and self.later(SLOWEST_TICKET_SECONDS, job)
