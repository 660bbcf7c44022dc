"""Small JSON files with a version, such as the calibration and the overrides."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from funfair.daemon.storage.disk import Disk
from funfair.daemon.storage.files import replace_file, set_aside

log = logging.getLogger(__name__)

S = TypeVar("S", bound=msgspec.Struct)

LARGEST_BYTES = 2**20


class DamagedError(ValueError):
    pass


class NewerError(ValueError):
    pass


class JsonFile(Generic[S]):
    """`empty` is what a missing file stands for. It has the version that this release writes."""

    def __init__(self, path: Path, empty: S, version_key: str = "version") -> None:
        self.path = path
        self._empty = empty
        self._version_key = version_key

    def read(self) -> S:
        """Raises `DamagedError`, `NewerError` or `OSError`."""
        if not self.path.exists():
            return self._empty
        if not self.path.is_file() or self.path.stat().st_size > LARGEST_BYTES:
            raise DamagedError(f"it is not a file of {LARGEST_BYTES // 2**20} MiB or less")
        try:
            fields = msgspec.json.decode(self.path.read_text("utf-8-sig"), type=dict[str, Any])
            version = fields.get(self._version_key)
            if type(version) is not int or version < 1:
                raise ValueError(f"its `{self._version_key}` is missing or wrong")
            if version <= getattr(self._empty, self._version_key):
                return msgspec.convert(fields, type(self._empty))
        except (ValueError, RecursionError, msgspec.MsgspecError) as error:
            raise DamagedError(str(error)) from error
        raise NewerError(f"it is from a newer Funfair (format {version})")

    def write(self, value: S) -> None:
        """A file that cannot be read is set aside first. Raises `NewerError` or `OSError`."""
        try:
            self.read()
        except (DamagedError, OSError):
            log.warning("%s is damaged, and is now %s", self.path, set_aside(self.path))
        replace_file(self.path, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


class StateFile(Generic[S]):
    """A frozen value that outlives a restart. Any thread may read `stored`, or change it.

    It is written on `disk`, again and again until that works. Meanwhile `problem` says what is
    wrong, and begins with `what`.
    """

    def __init__(self, path: Path, empty: S, disk: Disk, what: str) -> None:
        self.stored = self._written = empty
        self.problem: str | None = None
        self._file = JsonFile(path, empty)
        self._disk = disk
        self._what = what
        self._lock = threading.Lock()
        self._is_in_use = False
        self.read_again()

    def read_again(self) -> None:
        """For a file that could not be read, and that its owner may have mended or deleted."""
        with self._lock:
            if self._is_in_use:
                return
            try:
                self.stored = self._written = self._file.read()
            except (OSError, ValueError) as error:
                self._report("was not restored", error)
            else:
                self._is_in_use, self.problem = True, None

    def change(self, **values: Any) -> None:
        self.update(lambda stored: msgspec.structs.replace(stored, **values))

    def update(self, new_from_old: Callable[[S], S]) -> None:
        """For a change that depends on the old value. No other change can come in between."""
        with self._lock:
            old, self.stored = self.stored, new_from_old(self.stored)
            if old == self.stored:
                return
            self._is_in_use = True
        if not self._disk.post(self._write):
            self._disk.retry(self._write)

    def _write(self) -> None:
        stored = self.stored
        if stored == self._written and not self.problem:
            return
        try:
            self._file.write(stored)
        except (OSError, NewerError) as error:
            self._report("will not outlive a restart", error)
            self._disk.retry(self._write)
        else:
            self._written, self.problem = stored, None

    def _report(self, fate: str, error: Exception) -> None:
        before, self.problem = self.problem, f"{self._what} {fate}: {self._file.path}: {error}"
        if self.problem != before:
            log.warning("%s", self.problem)
