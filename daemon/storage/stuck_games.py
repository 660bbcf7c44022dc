"""The games that have frozen the daemon, kept in `stuck-games.json`."""

import logging
import os
from pathlib import Path

from msgspec import Struct

from funfair.daemon.runaway import Culprit
from funfair.daemon.storage.state_file import JsonFile, NewerError

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


class Entry(Struct, frozen=True):
    place: str
    files: dict[str, int]
    """When each of the game's files that were in the call was last changed, in nanoseconds."""
    set_aside: bool


class Stored(Struct, frozen=True):
    version: int
    games: dict[str, Entry] = {}


class StuckGames:
    """Only the main thread uses it. It is written at a start or a reload, and only on a change."""

    def __init__(self, state_dir: Path) -> None:
        self.problem: str | None = None
        self._file = JsonFile(state_dir / "stuck-games.json", Stored(FORMAT_VERSION))
        self._games: dict[str, Entry] = {}
        try:
            self._games = self._file.read().games
        except (OSError, ValueError) as error:
            self._report(error)

    def blame(self, culprit: Culprit) -> None:
        """A game that may only have been unlucky is set aside if it happens again at that line."""
        files = {line.file: _changed_ns(line.file) for line in culprit.lines}
        place, before = str(culprit.lines[-1]), self._games.get(culprit.game)
        log.warning("the last daemon ended inside %s, at %s", culprit.game, place)
        if max(files.values()) <= culprit.noted_ns:  # or it has been mended already
            again = before is not None and before.place == place
            entry = Entry(place, files, culprit.is_certain or again)
            self._keep(self._games | {culprit.game: entry})

    def forgive(self) -> None:
        self._keep({})

    def review(self) -> dict[str, str]:
        """Forget those whose files have changed. Returns what to say of each that is set aside."""
        self._keep(
            {
                name: entry
                for name, entry in self._games.items()
                if all(_changed_ns(file) == then for file, then in entry.files.items())
            }
        )
        return {
            name: f"the game {name} is set aside, because it froze the cabinet at {entry.place}; "
            "mend that file, or choose `bring back` in the staff menu, or run `funfair bring-back`"
            for name, entry in self._games.items()
            if entry.set_aside
        }

    def _keep(self, games: dict[str, Entry]) -> None:
        if games != self._games:
            self._games, self.problem = games, None
            try:
                self._file.write(Stored(FORMAT_VERSION, games))
            except (OSError, NewerError) as error:
                self._report(error)

    def _report(self, error: Exception) -> None:
        self.problem = f"a game that froze may come back at a restart: {self._file.path}: {error}"


def _changed_ns(file: str) -> int:
    try:
        return os.stat(file).st_mtime_ns
    except OSError:
        return 0
