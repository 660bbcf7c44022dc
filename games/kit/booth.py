"""The parts of a fairground booth. The owner names each one in the config.

Name it in your `Needs`, and get it with `stage.device("bell", booth.Coil)`.
"""

import functools
from collections.abc import Sequence

from funfair.games.core import checks as check
from funfair.games.core.pixels import Pixels
from funfair.games.core.ports import Display, LoadPort, Port
from funfair.games.kit.colours import Colour


class Coil(LoadPort):
    """A solenoid, which rings a bell or kicks a ball. It works only during a play."""

    def pulse(self, seconds: float) -> None:
        """Switch it on briefly. The owner's limits may shorten the pulse, or drop it."""
        check.number(seconds, "a pulse's length in seconds", 0)
        self._start("pulse", seconds)


class Servo(Port):
    """A servo. It holds still in a pause, and goes to rest when the game leaves the screen."""

    _rests_afterwards = True

    def move(self, degrees: float) -> None:
        """0 and 180 are the two ends that the owner has set. An angle past an end stops there."""
        check.number(degrees, "a servo's angle in degrees")
        self._send("move", min(max(degrees, 0), 180))

    def rest(self) -> None:
        """Go to the owner's `rest_degrees`."""
        self._send("rest")


class Strip(Display):
    """A strip of coloured LEDs. The cabinet lights it until the game calls `show` or `clear`."""

    @property
    def length(self) -> int:
        """How many LEDs it has. A strip that the cabinet lacks has 60."""
        return self._sink.size_of(self._name)[0]

    def show(self, colours: Sequence[Colour]) -> None:
        """One colour for each LED. A list of another length is stretched or shrunk to fit."""
        frame = Pixels(colours)
        if not frame:
            self.clear()
            return
        if len(frame) != self.length:
            frame = Pixels(map(frame.__getitem__, _stretched(len(frame), self.length)))
        self._sink.display(self._name, (frame,))


@functools.lru_cache(maxsize=16)
def _stretched(given: int, wanted: int) -> list[int]:
    """For each LED, the index of the colour that falls on its middle."""
    return [(2 * led + 1) * given // (2 * wanted) for led in range(wanted)]
