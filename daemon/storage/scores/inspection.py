"""Looks for what an owner should know about the file of plays."""

from collections.abc import Callable

from funfair.daemon.storage.scores.database import StorageError
from funfair.daemon.storage.scores.file import ScoreFile
from funfair.daemon.storage.scores.plays import count_plays
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority

PLAYS_AT_ONCE = 2000
PAUSE_SECONDS = 2.0


def damage_problem(file: ScoreFile) -> str | None:
    """It lasts as long as the damaged file is there, so that a restart does not hide it."""
    aside = sorted(map(str, file.path.parent.glob(f"{file.path.name}.damaged-*")))
    problem = (
        f"the scores were damaged, and have begun again; the old ones are in {', '.join(aside)}. "
        "Move that away, and run `funfair reload`"
    )
    return problem if aside else None


class Inspection:
    """Checks the file's pages for damage, and then each play's cells.

    With many plays that takes seconds, so it gives way whenever there is a play to save.
    """

    def __init__(
        self,
        file: ScoreFile,
        disk: Gatekeeper,
        on_verdict: Callable[[str | None], object],
        on_error: Callable[[], object],
    ) -> None:
        self._cancelled = self._is_in_the_way = False
        self._file = file
        self._disk = disk
        self._on_verdict = on_verdict
        self._on_error = on_error
        self._count = 0
        self._first: int | None = None
        self._check_pages_soon()

    def give_way(self) -> None:
        """Any thread may call this, after it has queued a job for the disk."""
        self._is_in_the_way = True

    def cancel(self) -> None:
        self._cancelled = self._is_in_the_way = True

    def _check_pages_soon(self) -> None:
        self._disk.post(self._check_pages, Priority.BULK)

    def _check_pages(self) -> None:
        self._is_in_the_way = False
        if self._cancelled:
            return
        try:
            is_done = self._file.read(lambda: self._file.check(lambda: self._is_in_the_way))
        except StorageError:
            self._on_error()
            return
        if is_done:
            self._go_on_from(-(2**63))
        else:
            self._disk.call_later(PAUSE_SECONDS, self._check_pages_soon)

    def _go_on_from(self, play_id: int) -> None:
        self._disk.post(lambda: self._check(play_id), Priority.BULK)

    def _check(self, play_id: int) -> None:
        if self._cancelled:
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
