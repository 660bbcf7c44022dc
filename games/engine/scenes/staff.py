"""The scene of the staff menu."""

import math
from collections.abc import Collection, Mapping, Sequence

from funfair.games.engine.lobby.staff import Controls, Menu
from funfair.games.engine.scenes.scene import Covering, Director, Scene, with_more

HOLD_SECONDS = 5.0
PATIENCE_SECONDS = 60.0
TURN_SECONDS = 2.5  # with no `select`, the items come round by themselves


class Staff(Scene):
    screen = "staff"

    def __init__(self, engine: Director, controls: Controls, code: Sequence[str]) -> None:
        super().__init__(engine)
        self._menu = Menu(controls, code)
        self._moved_at = self.since

    def begin(self) -> None:
        self.engine.touched_at = self.since
        self.new_run(self.engine.game, "show_title")
        self.engine.host.listen(())

    def pressed(self, button: str) -> None:
        self._moved_at = self.engine.clock()
        self._menu.press(button)
        if self._menu.closed:
            self.engine.show_title(muted=True)

    @property
    def due(self) -> float:
        turns = "select" not in self.engine.setup.wiring.buttons and not self._menu.locked
        turn_at = self._moved_at + TURN_SECONDS if turns else math.inf
        return min(self.engine.touched_at + PATIENCE_SECONDS, turn_at)

    def time_up(self) -> None:
        if self.engine.clock() >= self.engine.touched_at + PATIENCE_SECONDS:
            self.engine.show_title(muted=True)
        else:
            self.pressed("select")

    def covering(self, now: float) -> Covering:
        return self._menu.picture(now - self._moved_at), now + 0.1

    def details(self) -> bytes:
        picture = self._menu.picture(0)
        return with_more(b"{}", item=picture.heading, value=picture.value)


def entered_at(held_since: Mapping[str, float], wired: Collection[str]) -> float:
    """Two buttons must be held together, or on a cabinet with one, that one for twice as long."""
    buttons = [name for name in ("stop", "select", "start") if name in wired][:2]
    return max(held_since.get(name, math.inf) for name in buttons) + 2 * HOLD_SECONDS / len(buttons)
