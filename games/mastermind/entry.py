"""The four digits that the player is putting together, by touch or on the buttons."""

from funfair.games.mastermind.cyphers import DIGITS, LENGTH, Cypher

BUTTONS = ("red", "green", "yellow", "blue")  # one for each place

# The keys on the LCD: x, y, width, height.
KEYS = {
    **{str(digit): (6 + digit % 4 * 44, 94 + digit // 4 * 48, 40, 44) for digit in range(DIGITS)},
    "clear": (6, 190, 84, 44),
    "ok": (94, 190, 84, 44),
}
PANEL_PROPS = {
    "keypad": {key: {"x": x + w // 2, "y": y + h // 2} for key, (x, y, w, h) in KEYS.items()}
}


def key_at(x: int, y: int) -> str | None:
    """The gaps count as the nearest key."""
    for key, (left, top, width, height) in KEYS.items():
        if left - 2 <= x < left + width + 2 and top - 2 <= y < top + height + 2:
            return key
    return None


class Entry:
    def __init__(self) -> None:
        self.digits: Cypher = (0,) * LENGTH
        self.filled = 0
        self.meant = False
        """`select` has asked for 0000, so a `start` that sends it is no double press."""

    @property
    def complete(self) -> bool:
        return self.filled == LENGTH

    @property
    def ready(self) -> bool:
        return self.complete or (self.meant and not self.filled)

    def type(self, digit: int) -> None:
        self._put(self.filled, digit)
        self.filled += 1

    def step(self, place: int) -> None:
        self._put(place, (self.digits[place] + 1) % DIGITS)
        self.filled = LENGTH

    def _put(self, place: int, digit: int) -> None:
        self.digits = (*self.digits[:place], digit, *self.digits[place + 1 :])
