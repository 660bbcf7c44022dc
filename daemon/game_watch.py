"""Notices each save of a game that `--game` names."""

import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path

import watchfiles

from funfair.daemon.config.games.folder import fingerprint

LOOK_MILLISECONDS = 250


class GameWatch:
    def __init__(self, paths: Sequence[Path], reload: Callable[[list[str]], Future[None]]) -> None:
        """Make it before the games are loaded, so that no save is missed.

        `reload` is given the names of the games that were saved.
        """
        self._paths = paths
        self._reload = reload
        self._seen = fingerprint(paths)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="game file", daemon=True)
        logging.getLogger("watchfiles").setLevel(logging.WARNING)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _watch(self) -> None:
        reloading: Future[None] | None = None
        # A file's folder, since an editor may save by renaming another file over it.
        for _ in watchfiles.watch(
            *{path if path.is_dir() else path.resolve().parent for path in self._paths},
            watch_filter=None,
            recursive=False,
            debounce=LOOK_MILLISECONDS,
            rust_timeout=LOOK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=self._closing,
        ):
            is_free = reloading is None or reloading.done()
            if is_free and (now := fingerprint(self._paths)) != self._seen:
                saved = [name for name, content in now if (name, content) not in self._seen]
                self._seen, reloading = now, self._reload(saved)
