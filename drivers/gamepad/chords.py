"""The key chords that lead from the games to the text console, and back."""

import math
from collections.abc import Collection

from funfair.drivers.gamepad.abilities import Spellings

TO_THE_CONSOLE = frozenset(f"key.f{number}" for number in range(1, 7))
TO_THE_GAMES = frozenset(["key.f12"])
NEW_SECONDS = 60.0
IDLE_SECONDS = 600.0
AT_THE_CONSOLE = "the text console is in use; press Ctrl+Alt+F12 to go back to the games"


class Chords:
    """Of one keyboard. Only one that was just plugged in leads to the console.

    A visitor can press any key of the cabinet's own keyboard, but cannot reach its plug.
    """

    def __init__(self, plugged_at: float | None) -> None:
        self._new_until = -math.inf if plugged_at is None else plugged_at + NEW_SECONDS
        self._struck = False

    def is_played(self, pushed: Collection[Spellings], keys: Collection[str]) -> bool:
        """True once Ctrl, Alt and one of `keys` were down together, and all are up again.

        Were the keyboard to change hands sooner, its last owner would never see them come up.
        """
        down = {spellings[0] for spellings in pushed if spellings[0].startswith("key.")}
        needed = ({"key.leftctrl", "key.rightctrl"}, {"key.leftalt", "key.rightalt"}, keys)
        self._struck |= not any(map(down.isdisjoint, needed))
        if down or not self._struck:
            return False
        self._struck = False
        return True

    def is_new(self, now: float) -> bool:
        return now < self._new_until
