"""Looks for what an owner should know about the file of plays."""

from collections.abc import Callable

from funfair.daemon.storage.scores.database import StorageError
from funfair.daemon.storage.scores.file import ScoreFile
from funfair.daemon.storage.scores.plays import count_plays
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority

PLAYS_AT_ONCE = 2000


def damage_problem(file: ScoreFile) -> str | None:
    """It lasts as long as the damaged file is there, so that a restart does not hide it."""
    aside = sorted(map(str, file.path.parent.glob(f"{file.path.name}.damaged-*")))
    problem = (
        f"the scores were damaged, and have begun again; the old ones are in {', '.join(aside)}. "
        "Move that away, and run `funfair reload`"
    )
    return problem if aside else None


class CellCheck:
    """Reads every play, a few at a time, so that saving a new one never waits for long."""

    def __init__(
        self,
        file: ScoreFile,
        disk: Gatekeeper,
        on_verdict: Callable[[str | None], object],
        on_error: Callable[[], object],
    ) -> None:
        self.cancelled = False
        self._file = file
        self._disk = disk
        self._on_verdict = on_verdict
        self._on_error = on_error
        self._count = 0
        self._first: int | None = None
        self._go_on_from(-(2**63))

    def _go_on_from(self, play_id: int) -> None:
        self._disk.post(lambda: self._check(play_id), Priority.BULK)

    def _check(self, play_id: int) -> None:
        if self.cancelled:
            return
        try:
            spoilt, next_id = self._file.read(lambda: self._file.spoilt(play_id, PLAYS_AT_ONCE))
        except StorageError:
            self._on_error()
            return
        self._count += len(spoilt)
        if self._first is None:
            self._first = min(spoilt, default=None)
        if next_id is not None:
            self._go_on_from(next_id)
            return
        problem = (
            f"{self._file.path} has {count_plays(self._count)} with a cell that makes no sense, "
            f"from play_id {self._first} on; mend or delete those rows, and run `funfair reload`"
        )
        self._on_verdict(problem if self._count else None)
