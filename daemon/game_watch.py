"""Looks after the game that `--game` names: it notices each save, and ends an endless loop."""

import logging
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future

import watchfiles

from funfair.daemon.config.game_file import MODULE, GameFile
from funfair.daemon.runaway import interrupt
from funfair.drivers.buses.gatekeeper import Gatekeeper

LOOK_MILLISECONDS = 250
RUNAWAY_SECONDS = 1.0  # sooner than the supervisor gives the daemon up


class GameWatch:
    def __init__(
        self, file: GameFile, game_thread: Gatekeeper, reload: Callable[[], Future[None]]
    ) -> None:
        self._file = file
        self._game_thread = game_thread
        self._reload = reload
        self._closing = threading.Event()
        self._reloading: Future[None] | None = None
        self._thread = threading.Thread(target=self._watch, name="game file", daemon=True)
        logging.getLogger("watchfiles").setLevel(logging.WARNING)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _watch(self) -> None:
        # The folder, since an editor may save by renaming another file over this one.
        for _ in watchfiles.watch(
            self._file.path.resolve().parent,
            watch_filter=None,
            recursive=False,
            debounce=LOOK_MILLISECONDS,
            rust_timeout=LOOK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._closing,
        ):
            if self._game_thread.busy_seconds > RUNAWAY_SECONDS:
                self._end_runaway()
            if (self._reloading is None or self._reloading.done()) and self._file.has_changed:
                self._reloading = self._reload()

    def _end_runaway(self) -> None:
        for thread in threading.enumerate():
            if thread.name == self._game_thread.name and thread.ident is not None:
                stack = traceback.walk_stack(sys._current_frames()[thread.ident])
                if any(frame.f_globals.get("__name__") == MODULE for frame, _ in stack):
                    interrupt(thread.ident)
