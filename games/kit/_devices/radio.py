"""The radio that commands a boat."""

from funfair.games.core import checks as check
from funfair.games.kit._devices.base import Device
from funfair.games.kit.boats import NOTCH_PERCENT, Radio

LAST_NOTCH = len(NOTCH_PERCENT) - 1


class RadioOutput(Device):
    names = ("radio",)

    def sign_on(self, team: int) -> None:
        check.whole_number(team, "a team's number", 0, 255)
        self._send("sign_on", team)

    def choose(self, boat: int | None) -> None:
        if boat is not None:
            check.whole_number(boat, "a boat's number", 0, 255)
        self._send("choose", boat)

    def assert_command(self, colour: str) -> None:
        check.one_of(colour, ("red", "blue"), "a team's colour")
        self._send("assert_command", colour)

    def steer(self, speed: int, turn: int) -> None:
        check.whole_number(speed, "a boat's speed", -LAST_NOTCH, LAST_NOTCH)
        check.whole_number(turn, "a boat's turn", -LAST_NOTCH, LAST_NOTCH)
        self._send("steer", speed, turn)

    def suppress_mutiny(self) -> None:
        self._send("suppress_mutiny")

    def jettison(self) -> None:
        self._send("jettison")

    def free_digital(self) -> None:
        self._send("free_digital")

    def free_analog(self, percent: int) -> None:
        check.whole_number(percent, "the free analog value", -100, 100)
        self._send("free_analog", percent)


implements: type[Radio] = RadioOutput
