"""Buttons that a client holds down. Each hold is a lease, so a client that dies holds nothing."""

from concurrent.futures import Future
from typing import Literal

from funfair.daemon.cabinet.game_thread import GameThread
from funfair.drivers.buses.gatekeeper import Timer
from funfair.games.engine import Engine
from funfair.games.kit import Press, Release

LEASE_SECONDS = 2.0

Action = Literal["press", "keep", "release"]


class RemoteButtons:
    def __init__(self, game: GameThread) -> None:
        self._game = game
        self._leases: dict[str, Timer] = {}  # only the game thread uses it

    def move(self, button: str, action: Action) -> Future[None]:
        ask = self._game.request if action == "press" else self._game.command
        return ask(lambda engine: self._move(engine, button, action))

    def _move(self, engine: Engine, button: str, action: Action) -> None:
        if lease := self._leases.pop(button, None):
            lease.cancel()
        elif action == "press":
            engine.handle(Press(button))
        else:
            return  # a "keep" that comes too late must not be a second press
        if action == "release":
            engine.handle(Release(button))
        else:
            timer = self._game.thread.call_later(LEASE_SECONDS, lambda: self._lapse(button))
            self._leases[button] = timer

    def _lapse(self, button: str) -> None:
        del self._leases[button]
        self._game.post_event(Release(button))
