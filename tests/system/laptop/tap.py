"""The owner's game: it is over at once, with a score that beats the last."""

import contextlib
from pathlib import Path

from funfair.games.kit import Game, Needs

# Only a process outside the sandbox can leave this mark, and the checks look for it.
if Path("/payload/guest").exists():
    with contextlib.suppress(OSError):
        Path("/var/tmp/game-was-not-sandboxed").touch()


class Tap(Game):
    title = "Tap"
    how_to_play = "Press start."

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("matrix",))

    def start(self):
        self.stage.after(0.2, lambda: self.stage.finish("finished", (self.stage.best or 0) + 1))
