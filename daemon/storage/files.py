"""Writing to an SD card that may lose power at any moment."""

import contextlib
import fcntl
import itertools
import os
from collections.abc import Iterator
from pathlib import Path


def replace_file(path: Path, data: bytes) -> None:
    """Afterwards the file is the old one or the new one, whenever the power goes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_bytes(data)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    """Wait until a file's contents, or a folder's names, are on the disk."""
    with _opened(path) as descriptor:
        os.fsync(descriptor)


def unused_name(path: Path) -> Path:
    """The path with -1 after it, or else -2, and so on."""
    names = (path.with_name(f"{path.name}-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def set_aside(path: Path) -> Path:
    """Rename a damaged file, so that it can still be rescued."""
    return path.rename(unused_name(path.with_name(f"{path.name}.damaged")))


def mark_in_use(state_dir: Path) -> None:
    """Keep `funfair restore` out of the folder until this process ends."""
    with contextlib.suppress(OSError):  # the scores report a folder that cannot be used
        state_dir.mkdir(parents=True, exist_ok=True)
        fcntl.flock(os.open(state_dir, os.O_RDONLY), fcntl.LOCK_SH)


@contextlib.contextmanager
def sole_use(state_dir: Path) -> Iterator[None]:
    """Raises `BlockingIOError` if a daemon uses the folder. One that starts meanwhile waits."""
    with _opened(state_dir) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
