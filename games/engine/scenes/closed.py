"""The scene of a cabinet that is closed."""

import math

from funfair.games.core.events import Event
from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.closed_sign import ClosedSign
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes.scene import UNCOVERED, Covering, Scene

MOVE_SECONDS = 60.0


class Closed(Scene):
    """It says when it opens, if that is known. It goes dark as a title does, until a press."""

    screen = "closed"

    def begin(self) -> None:
        engine = self.engine
        self._woken_at = self.since
        # A run that never begins still clears the displays, and can be covered.
        self.new_run(engine.game, "show_title").outputs.blank()
        engine.host.listen(())

    def heard(self, event: Event) -> None:
        if event.by_player:
            self._woken_at = self.engine.clock()

    def covering(self, now: float) -> Covering:
        reopening = self.engine.reopening
        dark_at = self._woken_at + self.engine.setup.blank_seconds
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
