"""Scores as the game thread sees them: it never waits for the disk."""

import functools
import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from datetime import UTC, date, datetime
from pathlib import Path

from funfair.daemon.storage.scores.changes import (
    AddedPlay,
    Blanking,
    Change,
    Clearing,
    RestoredBest,
    Signature,
)
from funfair.daemon.storage.scores.database import FILE_NAME, StorageError
from funfair.daemon.storage.scores.file import ScoreFile
from funfair.daemon.storage.scores.inspection import Inspection, damage_problem
from funfair.daemon.storage.scores.plays import (
    BOARD_PLACES,
    LONGEST_NAME,
    RESTORED,
    Boards,
    Period,
    Play,
    count_plays,
    timestamp,
)
from funfair.drivers.buses.gatekeeper import Gatekeeper, Timer

log = logging.getLogger(__name__)

MOST_UNWRITTEN = 10_000
MOST_SIGNABLE = 16
PAGE_PLAYS = 1000
READ_WAIT_SECONDS = 15.0  # as long as a client of the socket waits
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 30.0


class Scores:
    """The boards are what the file held, with the unwritten changes on top.

    Any thread may call the public methods. The work behind each future runs on `disk`, as does
    `on_read`, which is called whenever the boards have been read from the file.
    """

    def __init__(
        self,
        state_dir: Path,
        disk: Gatekeeper,
        wall: Callable[[], float],
        lowest_wins: Mapping[str, bool],
        on_read: Callable[[], object] = lambda: None,
    ) -> None:
        self._file = ScoreFile(state_dir / FILE_NAME, on_damage=self.sync)
        self._disk = disk
        self._wall = wall
        self._lowest_wins = lowest_wins
        self._on_read = on_read
        self._lock = threading.RLock()  # never held while the disk is used
        self._boards = Boards(lowest_wins, date.fromtimestamp(wall()))
        self._changes = 0
        self._unwritten: list[Change] = []  # only the disk's thread takes from it
        self._signable: deque[AddedPlay] = deque(maxlen=MOST_SIGNABLE)
        self._day_read: date | None = None
        self._games_read: Mapping[str, bool] = {}
        self._edition_read: object = None
        self._problems: dict[str, str | None] = dict.fromkeys(("file", "lost", "damage", "cells"))
        self._lost = 0
        self._inspection: Inspection | None = None
        self._retry: Timer | None = None
        self._retry_seconds = FIRST_RETRY_SECONDS

    @property
    def problems(self) -> list[str]:
        return [problem for problem in self._problems.values() if problem]

    @property
    def write_problem(self) -> str | None:
        return self._problems["file"]

    @property
    def changes(self) -> int:
        """Rises with each play, name, clearing and new day."""
        with self._lock:
            self._current_boards()
            return self._changes

    @property
    def bests(self) -> dict[str, int]:
        with self._lock:
            return self._boards.bests

    def board(self, game: str, today: bool) -> Sequence[Play]:
        """The top ten, the best first."""
        with self._lock:
            return self._current_boards().plays.get((game, today), ())

    def plays_today(self) -> int:
        with self._lock:
            return self._current_boards().plays_today

    def add(
        self, game: str, outcome: str, score: int | None, seconds: float, player: str | None = None
    ) -> AddedPlay:
        with self._lock:
            added = AddedPlay(self._new_play(game, outcome, score, seconds, player))
            self._signable.append(added)
            added.commit = self._change(added)
        return added

    def sign(self, play_id: int, player: str | None) -> Future[bool]:
        """Name one of the latest plays, by the number that it has or that it had at first."""
        with self._lock:
            for added in reversed(self._signable):
                if play_id in (added.play_id, added.first_id):
                    added.player = _tidy_name(player)
                    return self._change(Signature(added))
        raise LookupError(f"play {play_id} is not one of the last {MOST_SIGNABLE}")

    def blank(self, player: str) -> Future[int]:
        """Take a name off every play. The future says off how many, or raises `StorageError`."""
        blanking = Blanking(player.strip())

        def count() -> int:
            if not written.result():
                raise StorageError(self.write_problem)
            return blanking.plays_changed

        with self._lock:
            written = self._change(blanking)
            for added in self._signable:  # the last result is one of these
                if blanking.matches(added.player):
                    added.player = None
        return self._disk.submit(count, timeout=math.inf)

    def adopt(self, bests: Mapping[str, int]) -> None:
        """Take over those bests from the EEPROM that beat the file's."""
        with self._lock:
            for game, score in bests.items():
                play = self._new_play(game, RESTORED, score, 0, None)
                if game in self._lowest_wins and self._boards.is_new_best(play):
                    self._change(RestoredBest(AddedPlay(play), self._lowest_wins[game]))

    def clear(self, game: str | None) -> Future[bool]:
        """Empty both boards of one game, or of all. The history stays."""
        return self._change(Clearing(game, today_only=False))

    def clear_today(self, game: str | None = None) -> Future[bool]:
        return self._change(Clearing(game, today_only=True))

    def sync(self) -> Future[bool]:
        """Write what waits, and read what is new. The future says whether that worked."""
        synced = self._disk.submit(self._sync, timeout=math.inf)
        if self._unwritten and (inspection := self._inspection):
            inspection.give_way()
        return synced

    def ranking(self, game: str | None, limit: int, today: bool = False) -> Future[list[Play]]:
        games = [name for name in list(self._lowest_wins) if game in (None, name)]

        def rank() -> list[Play]:
            boards = self._file.read(lambda: self._read_boards(games, limit))
            for change in self._unwritten.copy():
                change.show(boards)
            return [play for name in games for play in boards.plays.get((name, today), ())]

        return self._disk.submit(rank, timeout=READ_WAIT_SECONDS)

    def history(self, game: str | None, limit: int) -> Future[list[Play]]:
        """The newest first."""

        def latest() -> list[Play]:
            stored = self._file.read(lambda: self._file.latest(game, limit))
            return [*reversed(self._unwritten_plays(game)), *stored][:limit]

        return self._disk.submit(latest, timeout=READ_WAIT_SECONDS)

    def page(
        self, game: str | None, period: Period | None, after: int | None
    ) -> Future[list[Play]]:
        """The next plays by number. After the last of them, a page is empty."""

        def read() -> list[Play]:
            stored = self._file.read(lambda: self._file.page(game, period, after, PAGE_PLAYS))
            unwritten = (
                play
                for play in self._unwritten_plays(game)
                if (after is None or play.play_id > after)
                and (period is None or period.holds(play.ended_at))
            )
            return [*stored, *unwritten][:PAGE_PLAYS]

        return self._disk.submit(read, timeout=READ_WAIT_SECONDS)

    def close(self) -> None:
        def finish() -> None:
            if not self._sync() and (plays := self._unwritten_plays(None)):
                log.error("%s could not be saved before the end", count_plays(len(plays)))
            self._stop_inspecting()
            self._file.close()

        self._disk.post(finish)
        self._stop_inspecting()

    def _new_play(
        self, game: str, outcome: str, score: int | None, seconds: float, player: str | None
    ) -> Play:
        ended_at = timestamp(datetime.fromtimestamp(self._wall(), UTC))
        play_id, name = self._boards.last_id + 1, _tidy_name(player)
        return Play(play_id, game, _storable(outcome), score, ended_at, round(seconds, 1), name)

    def _current_boards(self) -> Boards:
        if (day := date.fromtimestamp(self._wall())) != self._boards.day:
            self._boards.begin_day(day)
            self._changes += 1
            self.sync()  # if the clock was set, the file may have plays of this day
        return self._boards

    def _change(self, change: Change) -> Future[bool]:
        with self._lock:
            change.show(self._current_boards())
            self._unwritten.append(change)
            self._changes += 1
        return self.sync()

    def _unwritten_plays(self, game: str | None) -> list[Play]:
        plays = (each.play for each in self._unwritten.copy() if isinstance(each, AddedPlay))
        return [play for play in plays if game in (None, play.game)]

    def _sync(self) -> bool:
        if self._retry is not None:
            self._retry.cancel()
        try:
            # First, since a read-only disk allows no more. A reload may have brought new games.
            if self._day_read != self._boards.day or self._games_read != self._lowest_wins:
                self._read()
            self._write()
            if self._edition_read != self._file.read(lambda: self._file.edition):
                self._read()
        except StorageError as error:
            self._report("file", f"scores are not being saved: {error}")
            self._drop_excess()
            self._retry = self._disk.call_later(self._retry_seconds, self._sync)
            self._retry_seconds = min(2 * self._retry_seconds, LONGEST_RETRY_SECONDS)
            return False
        self._retry_seconds = FIRST_RETRY_SECONDS
        self._report("file", None)
        self._report("damage", damage_problem(self._file))
        return True

    def _write(self) -> None:
        def write_each() -> None:
            for change in changes:
                change.write(self._file)

        if changes := self._unwritten.copy():
            self._file.write(write_each)
            del self._unwritten[: len(changes)]
        for change in changes:
            if isinstance(change, AddedPlay):
                change.stored = True

    def _read(self) -> None:
        games = dict(self._lowest_wins)
        boards, edition = self._file.read(
            lambda: (self._read_boards(list(games), BOARD_PLACES), self._file.edition)
        )
        shown = self._unwritten.copy()
        for change in shown:
            change.show(boards)
        with self._lock:
            for change in self._unwritten[len(shown) :]:
                change.show(boards)
            self._boards = boards
            self._changes += 1
        if edition != self._edition_read:
            self._inspect()
        self._day_read, self._games_read, self._edition_read = boards.day, games, edition
        self._on_read()

    def _read_boards(self, games: Sequence[str], places: int) -> Boards:
        boards = Boards(self._lowest_wins, date.fromtimestamp(self._wall()), places)
        boards.last_id = self._file.last_id()
        boards.plays_today = self._file.count(boards.today)
        for game in games:
            for day in (None, boards.today):
                plays = self._file.ranking(game, self._lowest_wins[game], places, day)
                boards.plays[game, day is not None] = tuple(plays)
        return boards

    def _drop_excess(self) -> None:
        """The oldest plays go, but none that is on a board."""
        with self._lock:
            waiting = [each for each in self._unwritten if isinstance(each, AddedPlay)]
            if (excess := len(waiting) - MOST_UNWRITTEN) <= 0:
                return
            kept = {play.play_id for plays in self._boards.plays.values() for play in plays}
            lost = set([each for each in waiting if each.play_id not in kept][:excess])
            self._unwritten = [
                change
                for change in self._unwritten
                if not (isinstance(change, AddedPlay) and change in lost)
                and not (isinstance(change, Signature) and change.added in lost)
            ]
        self._lost += len(lost)
        cause = f"no more than {MOST_UNWRITTEN:,} can wait to be saved"
        self._report("lost", f"the history has lost {count_plays(self._lost)}: {cause}")

    def _inspect(self) -> None:
        self._stop_inspecting()
        report = functools.partial(self._report, "cells")
        self._inspection = Inspection(self._file, self._disk, report, on_error=self.sync)

    def _stop_inspecting(self) -> None:
        if self._inspection is not None:
            self._inspection.cancel()

    def _report(self, topic: str, problem: str | None) -> None:
        if problem and problem != self._problems[topic]:
            log.error("%s", problem)
        self._problems[topic] = problem


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _tidy_name(player: str | None) -> str | None:
    return _storable(player or "").strip()[:LONGEST_NAME].strip() or None
