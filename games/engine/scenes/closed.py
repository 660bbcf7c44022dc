"""The scene of a cabinet that is closed."""

import math

from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.closed_sign import ClosedSign
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes.scene import UNCOVERED, Covering, Scene

MOVE_SECONDS = 60.0
LANGUAGE_SECONDS = 5.0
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
        says = list(self.engine.setup.translators.values())
        turn = math.floor((now - self.since) / LANGUAGE_SECONDS + 1e-6)
        turns_at = self.since + (turn + 1) * LANGUAGE_SECONDS if says[1:] else math.inf
        say = says[turn % len(says)]
        return ClosedSign(reopening.phrases(say), step, say=say), min(dark_at, moves_at, turns_at)

    def caption(self, cover: Cover | None, details: Details) -> str:
        say, reopening = self.engine.say, self.engine.reopening
        opens = captions.sentence(" ".join(reopening.phrases(say))) if reopening else ""
        return captions.joined(say(captions.CLOSED), opens)

    def details(self) -> bytes:
        return b"{}"
