"""The scene of the staff menu, and the hold that opens it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from funfair.games.engine.lobby import captions
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.host import LobbyHost
from funfair.games.engine.lobby.staff import Menu
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes.scene import Covering, EngineView, Scene, with_more
from funfair.games.kit import Track

PATIENCE_SECONDS = 60.0
TURN_SECONDS = 2.5  # with no `select`, the items come round by themselves


class Staff(Scene):
    screen = "staff"

    def __init__(self, engine: EngineView, lobby: LobbyHost, code: Sequence[str]) -> None:
        super().__init__(engine)
        self._lobby = lobby
        self._code = code
        self._moved_at = self.since

    def begin(self) -> None:
        engine = self.engine
        engine.touched_at = self.since
        stage = self.new_run(engine.game, "show_title")
        tracks = engine.setup.games[engine.game].game.tracks
        tune = next((track.number for track in tracks if isinstance(track, Track)), 1)
        self._menu = Menu(self._lobby, self._code, stage, tune)
        engine.host.listen(())

    def pressed(self, button: str) -> None:
        self._moved_at = self.engine.clock()
        self._menu.press(button, self._moved_at)
        if self._menu.closed:
            self.engine.show_title(muted=True)

    @property
    def due(self) -> float:
        if (test := self._menu.button_test).running:
            return test.ends_at
        turns = "select" not in self.engine.setup.wiring.buttons and not self._menu.locked
        turn_at = self._moved_at + TURN_SECONDS if turns else math.inf
        return min(self.engine.touched_at + PATIENCE_SECONDS, turn_at)

    def time_up(self) -> None:
        now = self.engine.clock()
        if self._menu.button_test.running:
            self._moved_at = now
            self._menu.button_test.give_up()
        elif now >= self.engine.touched_at + PATIENCE_SECONDS:
            self.engine.show_title(muted=True)
        else:
            self.pressed("select")

    def covering(self, now: float) -> Covering:
        return self._menu.picture(now - self._moved_at), now + 0.1

    def caption(self, cover: Cover | None, details: Details) -> str:
        return captions.staff(self._menu.picture(0))

    def details(self) -> bytes:
        picture = self._menu.picture(0)
        return with_more(b"{}", item=self._menu.item, value=picture.value)


class _Press(NamedTuple):
    at: float
    game: str
    wanted_game: str


class OpeningHold:
    """Watches the buttons that open the menu, and undoes what pressing them has done."""

    def __init__(self, engine: EngineView) -> None:
        self._engine = engine
        self._buttons, self._seconds = engine.setup.staff_hold
        self._down: dict[str, _Press] = {}  # in the order of pressing

    def pressed(self, button: str) -> None:
        if button in self._buttons:
            engine = self._engine
            self._down[button] = _Press(engine.clock(), engine.game, engine.wanted_game)

    def released(self, button: str) -> None:
        self._down.pop(button, None)

    def takes(self, button: str) -> bool:
        """The button has joined `stop`, and so means nothing else. A jammed `stop` takes none."""
        stop, press = self._down.get("stop"), self._down.get(button)
        return stop is not None and press is not None and press.at < stop.at + self._seconds

    @property
    def due(self) -> float:
        if not self._down or len(self._down) < len(self._buttons):
            return math.inf
        return max(press.at for press in self._down.values()) + self._seconds

    def open_menu(self) -> None:
        engine = self._engine
        first, *_ = self._down.values()
        self._down.clear()
        if engine.lobby is not None:
            engine.stop()  # the first button may have started a game, or chosen another
            engine.game, engine.wanted_game = first.game, first.wanted_game
            engine.enter(Staff(engine, engine.lobby, engine.setup.staff_code or ()))
