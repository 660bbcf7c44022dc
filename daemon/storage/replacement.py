"""Replaces files in several folders, all or none, whenever the process or the power goes.

1. The new files are copied to a hidden folder beside their places, and synced.
2. The list of renames is written in one of those folders.
3. A marker that names the list is put in the state folder. From now on, the work will be finished.
4. The renames are made and synced one by one. One that was made already is skipped.
5. The marker is removed, and then the hidden folders.
"""

import contextlib
import logging
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from funfair.daemon.storage.files import make_folder, replace_file, sync

log = logging.getLogger(__name__)

MARKER = ".funfair-unfinished"  # funfair.service looks for it too
INCOMING = ".funfair-new"


class UnfinishedError(Exception):
    """Some files are old and some new. The text says what to do."""


class _Plan(msgspec.Struct):
    version: int
    renames: list[tuple[bytes, bytes]]  # bytes, since a path need not be UTF-8
    incoming: list[bytes]


def replace_all(state_dir: Path, new: Mapping[Path, Path], aside: Mapping[Path, Path]) -> None:
    """Rename each place in `aside` to its value, then copy the file or folder in `new` to each.

    Whatever is at one of the new places must be in `aside`. The caller has `sole_use` of the state
    folder, and has called `finish`. After an `OSError`, all is as it was.
    """
    incoming = sorted({place.parent / INCOMING for place in new} or {state_dir / INCOMING})
    renames = [*aside.items(), *((place.parent / INCOMING / place.name, place) for place in new)]
    plan = _Plan(1, [(_full(a), _full(b)) for a, b in renames], list(map(_full, incoming)))
    # Root trusts only a list of its own, so that goes outside the daemon's folder if it can.
    listed = min(incoming, key=lambda each: each.parent == state_dir) / ".renames.json"
    try:
        _remove(incoming)  # left by one that was cut off before its marker
        for folder in incoming:
            _make_folder_like_parent(folder)
        for place, source in new.items():
            _copy(source, place)
        for target in aside.values():
            _make_folder_like_parent(target.parent)
        replace_file(listed, msgspec.json.encode(plan))
        replace_file(state_dir / MARKER, _full(listed))
    except BaseException:
        _end(plan, state_dir)
        raise
    _carry_out(plan, state_dir)


def is_unfinished(state_dir: Path) -> bool:
    return os.path.lexists(state_dir / MARKER)


def finish(state_dir: Path) -> bool:
    """Finish a replacement that was cut off, or else undo it. Returns whether there was one."""
    if not is_unfinished(state_dir):
        _remove([state_dir / INCOMING])
        return False
    try:
        with open((state_dir / MARKER).read_bytes(), "rb") as file:
            if os.fstat(file.fileno()).st_uid not in (0, os.geteuid()):
                raise ValueError("it was begun by another user, who must be the one to finish it")
            plan = msgspec.json.decode(file.read(), type=_Plan)
        if plan.version != 1:
            raise ValueError("it was begun by a newer Funfair")
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise _unfinished(state_dir, error) from error
    try:
        _carry_out(plan, state_dir)
        log.warning("a restore was cut off, and has now been finished")
    except OSError as error:
        log.error("a restore was cut off, and has been undone: %s", error)
    return True


def _carry_out(plan: _Plan, state_dir: Path) -> None:
    try:
        _rename(plan.renames)
    except BaseException:
        try:
            _rename((target, source) for source, target in reversed(plan.renames))
        except OSError as error:
            raise _unfinished(state_dir, error) from error
        _end(plan, state_dir)
        raise
    _end(plan, state_dir)


def _rename(renames: Iterable[tuple[bytes, bytes]]) -> None:
    for names in renames:
        source, target = (Path(os.fsdecode(name)) for name in names)
        if os.path.lexists(source) and not os.path.lexists(target):
            source.rename(target)
        for folder in {target.parent, source.parent}:
            sync(folder)


def _end(plan: _Plan, state_dir: Path) -> None:
    if is_unfinished(state_dir):
        try:
            (state_dir / MARKER).unlink(missing_ok=True)
            sync(state_dir)
        except OSError as error:
            raise _unfinished(state_dir, error) from error
    _remove(map(os.fsdecode, plan.incoming))


def _unfinished(state_dir: Path, error: Exception) -> UnfinishedError:
    return UnfinishedError(
        f"a restore has stopped half-way: {error}; "
        f"run `sudo funfair restore --finish --state-dir {state_dir}`"
    )


def _copy(source: Path, place: Path) -> None:
    """To the disk that the place is on, so that a full disk is found out before any change."""
    draft = place.parent / INCOMING / place.name
    (shutil.copytree if source.is_dir() else shutil.copyfile)(source, draft)
    # A config may hold a password, so a file keeps the permissions of the one that it replaces.
    model = place if place.is_file() and draft.is_file() else place.parent
    for path in (draft, *draft.rglob("*")):
        mode = 0o755 if path.is_dir() else model.stat().st_mode if model == place else 0o644
        _set_permissions(path, mode & 0o777, model)
        sync(path)
    sync(draft.parent)


def _make_folder_like_parent(folder: Path) -> None:
    if not folder.exists():
        make_folder(folder)
        _set_permissions(folder, 0o755, folder.parent)


def _set_permissions(path: Path, mode: int, model: Path) -> None:
    """Under sudo it goes to the model's owner, or the daemon could not write to its own scores."""
    with contextlib.suppress(PermissionError):  # FAT has neither modes nor owners
        path.chmod(mode)
        if os.geteuid() == 0:
            os.chown(path, model.stat().st_uid, model.stat().st_gid)


def _remove(folders: Iterable[Path | str]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _full(path: Path) -> bytes:
    return os.fsencode(path.absolute())
