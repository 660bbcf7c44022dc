"""Notices each save of the file that `--game` names."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future

import watchfiles

from funfair.daemon.config.game_file import GameFile

LOOK_MILLISECONDS = 250


class GameWatch:
    def __init__(self, file: GameFile, reload: Callable[[], Future[None]]) -> None:
        self._file = file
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
            if (self._reloading is None or self._reloading.done()) and self._file.has_changed:
                self._reloading = self._reload()
