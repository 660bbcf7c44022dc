"""The scene of a cabinet that is closed."""

import math

from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.closed_sign import ClosedSign
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes.scene import UNCOVERED, Covering, Scene

MOVE_SECONDS = 60.0
LIT_SECONDS = 300.0  # even a cabinet that never blanks is dark through the night


class Closed(Scene):
    """It says when it opens, if that is known. After a while it goes dark, until a press."""

    screen = "closed"

    def begin(self) -> None:
        engine = self.engine
        engine.touched_at = self.since
        # A run that never begins still clears the displays, and can be covered.
        self.new_run(engine.game, "show_title").outputs.blank()
        engine.host.listen(())

    def covering(self, now: float) -> Covering:
        reopening = self.engine.reopening
        dark_at = self.engine.touched_at + min(LIT_SECONDS, self.engine.setup.blank_seconds)
        if reopening is None or now >= dark_at:
            return UNCOVERED
        step = math.floor((now - self.since) / MOVE_SECONDS + 1e-6)
        moves_at = self.since + (step + 1) * MOVE_SECONDS
        return ClosedSign(reopening.phrases, step), min(dark_at, moves_at)

    def caption(self, cover: Cover | None, details: Details) -> str:
        if (reopening := self.engine.reopening) is None:
            return captions.CLOSED
        return f"{captions.CLOSED} {' '.join(reopening.phrases).capitalize()}."

    def details(self) -> bytes:
        return b"{}"
