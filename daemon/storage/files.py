"""Writing to an SD card that may lose power at any moment."""

import contextlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

_SCRATCH = ".funfair-"  # tempfile adds eight characters


def replace_file(path: Path, data: bytes) -> None:
    """Afterwards the file is the old one or the new one, whenever the power goes."""
    make_folder(path.parent)
    draft = path.with_name(f"{path.name}.new")
    try:
        draft.write_bytes(data)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    """With any missing parents, and so that it outlives a power cut."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


def move_into_place(draft: Path, path: Path) -> None:
    sync(draft)
    draft.replace(path)
    sync(path)  # on FAT, the name leads to the old file's freed clusters until this is done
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
        make_folder(state_dir)
        _lock(os.open(state_dir, os.O_RDONLY), shared=True)
        _remove_abandoned_scratch(state_dir)


@contextlib.contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Raises `BlockingIOError` if another uses the folder. A daemon that starts meanwhile waits."""
    with _opened(folder) as descriptor:
        _lock(descriptor, shared=False)
        yield


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder. If this process is killed, the next to ask for one there removes it."""
    _remove_abandoned_scratch(parent)
    with (
        tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=parent) as name,
        _opened(Path(name)) as descriptor,
    ):
        with contextlib.suppress(OSError):  # some network shares have no locks
            _lock(descriptor, shared=True)
        yield Path(name)


def _remove_abandoned_scratch(parent: Path) -> None:
    for folder in parent.glob(f"{_SCRATCH}????????"):
        with contextlib.suppress(OSError), sole_use(folder):
            shutil.rmtree(folder)


def _lock(descriptor: int, shared: bool) -> None:
    import fcntl  # Windows lacks it, and must be able to import this module

    fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
