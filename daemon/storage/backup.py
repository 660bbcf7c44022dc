"""A cabinet's config and state as one ZIP file. docs/scores.md has the format."""

import contextlib
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from funfair.daemon import VERSION
from funfair.daemon.storage.files import move_into_place
from funfair.daemon.storage.scores import database

FORMAT = "funfair-backup"
FORMAT_VERSION = 1
MANIFEST = "backup.json"
CONFIG = "funfair.toml"
SCORES = database.FILE_NAME
SOUNDS = "sounds"  # the folder of an owner's own tunes, beside the config
STATE = (SCORES, "calibration.json", "overrides.json")
LARGEST_BYTES = 4 * 2**30
LARGEST_MANIFEST_BYTES = 2**20

_PAGES_AT_ONCE = 1024  # between two lots, the daemon can save a play
_SOUND = re.compile(rf"{SOUNDS}/[^./\0][^/\0]*")  # so neither ".." nor a hidden file
# What the zipfile module raises, depending on which byte is wrong.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)


class BackupError(Exception):
    pass


class _Header(msgspec.Struct):
    format: str
    version: int


class _Manifest(_Header):
    funfair: str
    files: list[str]


def write_backup(target: Path, config: Path | None, state_dir: Path) -> list[str]:
    """Returns the names of what it holds. An earlier backup stays until the new one is whole."""
    if not target.parent.is_dir():
        raise BackupError(f"there is no folder {target.parent}")
    if target.exists() and not _may_be_replaced(target):
        raise BackupError(f"{target} is there already, and is not a backup; choose another name")
    sources = {name: state_dir / name for name in STATE if (state_dir / name).is_file()}
    if config:
        sources = {CONFIG: config, **sources, **dict(_sounds(config.parent))}
    if not sources:
        raise BackupError(f"there is nothing to back up in {state_dir}; try --state-dir")
    if sum(path.stat().st_size for path in sources.values()) > LARGEST_BYTES:
        raise BackupError(f"a backup holds {LARGEST_BYTES // 2**30} GiB at most")
    with tempfile.TemporaryDirectory(prefix=".funfair-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        if SCORES in sources:
            sources[SCORES] = _copy_scores(sources[SCORES], Path(folder, SCORES))
        # A Pi whose clock has not been set may date a file before 1980, which ZIP cannot.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            manifest = _Manifest(FORMAT, FORMAT_VERSION, VERSION, list(sources))
            archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
            for name, path in sources.items():
                archive.write(path, name)
        move_into_place(draft, target)
    return _top_names(list(sources))


def unpack_backup(file: Path, folder: Path) -> list[str]:
    """Check all of it, into an empty folder. Returns the names of what is now there."""
    with file.open("rb") as opened:
        try:
            with zipfile.ZipFile(opened) as archive:
                names = _checked_names(archive)
                for name in names:
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(name) as packed, (folder / name).open("wb") as unpacked:
                        shutil.copyfileobj(packed, unpacked)
            if SCORES in names:
                _check_scores(folder / SCORES)
        except (*_DAMAGE, msgspec.MsgspecError, sqlite3.Error) as error:
            raise BackupError(f"{file} is damaged, or is not a Funfair backup: {error}") from error
    return _top_names(names)


def _may_be_replaced(path: Path) -> bool:
    with contextlib.suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return path.is_file() and path.stat().st_size == 0


def _sounds(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.glob(f"{SOUNDS}/*")):
        if path.is_file() and _SOUND.fullmatch(name := f"{SOUNDS}/{path.name}"):
            yield name, path


def _top_names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(name.partition("/")[0] for name in names))


def _copy_scores(source: Path, copy: Path) -> Path:
    """SQLite starts again if a play is saved meanwhile, so the copy is of one moment."""
    try:
        with (
            contextlib.closing(_open_scores(source)) as original,
            contextlib.closing(sqlite3.connect(copy)) as duplicate,
        ):
            original.execute("PRAGMA user_version")  # gives up on a lock, which `backup` never does
            original.backup(duplicate, pages=_PAGES_AT_ONCE)
        _check_scores(copy)
    except sqlite3.Error as error:
        raise BackupError(f"cannot back up {source}: {error}") from error
    return copy


def _check_scores(path: Path) -> None:
    with contextlib.closing(_open_scores(path)) as connection:
        database.check_version(connection)
        database.check_integrity(connection)


def _open_scores(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)


def _checked_names(archive: zipfile.ZipFile) -> list[str]:
    members = archive.infolist()
    if MANIFEST not in archive.namelist():
        raise ValueError(f"it has no {MANIFEST}")
    if any(
        member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
    ):
        raise ValueError("it is packed in an unknown way")
    if any(member.header_offset < 0 for member in members):
        raise ValueError("its list of files is wrong")
    if sum(member.file_size for member in members) > LARGEST_BYTES:
        raise ValueError(f"it holds over {LARGEST_BYTES // 2**30} GiB")
    with archive.open(MANIFEST) as packed:
        text = packed.read(LARGEST_MANIFEST_BYTES)
    header = msgspec.json.decode(text, type=_Header)
    if header.format != FORMAT:
        raise ValueError(f"its {MANIFEST} is another program's")
    if header.version > FORMAT_VERSION:
        raise BackupError(
            f"the backup is of format {header.version}; upgrade Funfair to restore it"
        )
    names = msgspec.json.decode(text, type=_Manifest).files
    if not names:
        raise ValueError("it is empty")
    for name in names:
        if not (name in (CONFIG, *STATE) or _SOUND.fullmatch(name)):
            raise ValueError(f"it holds {name!r}")
    return names
