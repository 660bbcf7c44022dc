"""The parts of a fairground booth. The owner names each one in the config.

Name it in your `Needs`, and get it with `stage.device("bell", booth.Coil)`.
"""

from funfair.games.core import checks as check
from funfair.games.core.ports import LoadPort


class Coil(LoadPort):
    """A solenoid, which rings a bell or kicks a ball. It works only during a play."""

    def pulse(self, seconds: float) -> None:
        """The owner's limits shorten a pulse that is too long, and drop one that comes too soon."""
        check.number(seconds, "a pulse's length in seconds", 0)
        self._start("pulse", seconds)
