"""Opening the SQLite file of plays: its formats, its transactions, and damage."""

import contextlib
import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from funfair.daemon.storage.files import make_folder, move_into_place, set_aside

log = logging.getLogger(__name__)

T = TypeVar("T")

FILE_NAME = "scores.sqlite3"
FORMAT_VERSION = 2
LOCK_WAIT_SECONDS = 1.0
_STEPS_BETWEEN_LOOKS = 100_000  # of SQLite's virtual machine; a few milliseconds
_FORMAT_1 = (
    """CREATE TABLE IF NOT EXISTS plays (
    play_id INTEGER PRIMARY KEY,
    game TEXT NOT NULL,
    outcome TEXT NOT NULL,
    score INTEGER,
    ended_at TEXT NOT NULL,
    seconds REAL NOT NULL,
    ranked INTEGER NOT NULL
)""",
    "CREATE INDEX IF NOT EXISTS ranking ON plays (game, score) WHERE ranked",
)
_FORMAT_2 = (
    "ALTER TABLE plays ADD COLUMN player TEXT",
    "CREATE INDEX IF NOT EXISTS days ON plays (ended_at)",
    """CREATE TABLE IF NOT EXISTS clearings (
    game TEXT,
    today_only INTEGER NOT NULL,
    last_play_id INTEGER NOT NULL
)""",
)


class StorageError(Exception):
    """The file cannot be used for now: it is locked, say, or the disk is full or read-only."""


def check_version(connection: sqlite3.Connection) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT_VERSION:
        raise sqlite3.OperationalError(f"the scores are from a newer Funfair (format {version})")


def check_integrity(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(" ".join(verdict.split()))


class ScoreDatabase:
    """One thread uses it. An older format is read as it is, and upgraded by the first write."""

    def __init__(self, path: Path, on_damage: Callable[[], object] = lambda: None) -> None:
        self.path = path
        self._on_damage = on_damage
        self._inode = 0
        self._connection: sqlite3.Connection | None = None
        self._openings = 0

    def read(self, action: Callable[[], T]) -> T:
        """Run `action`, which may `query`, as one transaction."""
        return self._attempt(lambda: self._transaction("BEGIN", action))

    def write(self, action: Callable[[], object]) -> None:
        """Like `read`. All of the changes are on the disk when it returns, or none."""

        def upgrade_and_act() -> None:
            self._upgrade()
            action()

        self._attempt(lambda: self._transaction("BEGIN IMMEDIATE", upgrade_and_act))

    def query(self, sql: str, **values: object) -> list[sqlite3.Row]:
        return self._connect().execute(sql, values).fetchall()

    @property
    def format(self) -> int:
        """Told by the columns, because an SQL dump leaves the version number out."""
        columns = {column[1] for column in self.query("PRAGMA table_info(plays)")}
        return 2 if "player" in columns else 1 if columns else 0

    @property
    def edition(self) -> tuple[int, int]:
        """It changes whenever another program may have changed the file."""
        return self._openings, self.query("PRAGMA data_version")[0][0]

    def check(self, give_way: Callable[[], bool]) -> bool:
        """Look at every page, within `read`. Returns False if it gave way before the end."""
        connection = self._connect()
        connection.set_progress_handler(give_way, _STEPS_BETWEEN_LOOKS)
        try:
            check_integrity(connection)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            return False
        finally:
            connection.set_progress_handler(None, 0)
        return True

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()

    def _attempt(self, action: Callable[[], T]) -> T:
        try:
            if self._connection and not (
                self.path.exists() and self.path.stat().st_ino == self._inode
            ):
                self.close()  # the owner has removed it, or put another in its place
            return self._starting_afresh_if_damaged(action)
        except (sqlite3.Error, OSError) as error:
            self.close()
            raise StorageError(f"{self.path}: {error}") from error

    def _starting_afresh_if_damaged(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # its subclasses are not about damage
                raise
            self.close()
            log.error("%s is damaged (%s), and is now %s", self.path, error, set_aside(self.path))
            self._on_damage()
            return action()

    def _transaction(self, begin: str, action: Callable[[], T]) -> T:
        with self._connect() as connection:
            connection.execute(begin)
            return action()

    def _upgrade(self) -> None:
        if self.format < FORMAT_VERSION:
            for step in _FORMAT_2:
                self.query(step)
        if self.query("PRAGMA user_version")[0][0] != FORMAT_VERSION:
            self.query(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _connect(self) -> sqlite3.Connection:
        if self._connection is not None:
            return self._connection
        if not self.path.exists():
            self._create()
        connection = sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
        connection.text_factory = lambda data: data.decode(errors="replace")
        self._connection = connection
        self._inode = self.path.stat().st_ino
        self._openings += 1
        # A rollback journal, unlike WAL, can be read on a read-only disk. EXTRA syncs the folder
        # too, so that a commit outlives a power cut.
        connection.execute("PRAGMA synchronous = EXTRA")
        connection.execute("PRAGMA cache_size = -128")
        check_version(connection)
        if self.format == 0:
            raise sqlite3.DatabaseError("it is empty, or has no table of plays")
        return connection

    def _create(self) -> None:
        """Under another name at first, so that an empty file is always a sign of damage."""
        make_folder((path := self.path.resolve()).parent)
        draft = path.with_name(f"{path.name}.new")
        draft.unlink(missing_ok=True)
        steps = (*_FORMAT_1, *_FORMAT_2, f"PRAGMA user_version = {FORMAT_VERSION}")
        with contextlib.closing(sqlite3.connect(draft)) as connection:
            connection.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {';'.join(steps)}; COMMIT")
        for ending in ("-journal", "-wal", "-shm"):  # SQLite would apply these to the new file
            if (left := path.with_name(path.name + ending)).exists():
                set_aside(left)
        move_into_place(draft, path)
