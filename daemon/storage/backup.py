"""A cabinet's config and state as one ZIP file. docs/scores.md has the format."""

import contextlib
import os
import shutil
import sqlite3
import sys
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import msgspec

from funfair.daemon import VERSION
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.storage.contents import (
    CALIBRATION,
    RECORDINGS,
    SCORES,
    Part,
    find_files,
    part_of,
    pictures_left_out,
    top_name,
)
from funfair.daemon.storage.files import move_into_place, scratch_folder
from funfair.daemon.storage.redaction import redact
from funfair.daemon.storage.replacement import is_unfinished
from funfair.daemon.storage.scores import database
from funfair.daemon.storage.scores.plays import count_plays
from funfair.daemon.storage.state_file import JsonFile

FORMAT = "funfair-backup"
FORMAT_VERSION = 2  # 1 held neither recordings nor games.txt
MANIFEST = "backup.json"
LARGEST_BYTES = 4 * 2**30
LARGEST_MANIFEST_BYTES = 2**20
MOST_NOTES = 100

_PAGES_AT_ONCE = 1024  # between two lots, the daemon can save a play
# What the zipfile module raises, depending on which byte is wrong.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)


class BackupError(Exception):
    pass


class _Header(msgspec.Struct):
    format: str
    version: int


class _AnyState(msgspec.Struct):
    version: int


class _Manifest(_Header):
    funfair: str
    files: list[str]
    notes: list[str] = []
    """What whoever restores it must be told."""


class Written(NamedTuple):
    names: list[str]
    notes: list[str]
    incomplete: list[str]
    """The files that it lacks, in whole or in part."""


def write_backup(
    target: Path, config: Path | None, state_dir: Path, redacted: bool = False
) -> Written:
    """An earlier backup stays until the new one is whole, and for good if it holds more.

    One that is `redacted` has no passwords, tokens or recordings.
    """
    if not target.parent.is_dir():
        raise BackupError(f"there is no folder {target.parent}")
    if is_unfinished(state_dir):
        raise BackupError("a restore has not finished; run `sudo funfair restore --finish`")
    sources, notes = find_files(config, state_dir), []
    if not sources:
        raise BackupError(f"there is nothing to back up in {state_dir}; try --state-dir")
    if not config:
        notes.append("it holds no config; name one with --config")
    incomplete = pictures_left_out(config, sources.values()) if config else []
    for name in incomplete:
        notes.append(f"it lacks {name}; put that beside the config, or in pictures/ there")
    too_large = f"a backup holds {LARGEST_BYTES // 2**30} GiB at most"
    if _size(sources) > LARGEST_BYTES:
        sources = {name: path for name, path in sources.items() if top_name(name) != RECORDINGS}
        notes.append(f"it holds no recordings, because {too_large}")
    if _size(sources) > LARGEST_BYTES:
        raise BackupError(too_large)
    with scratch_folder(target.parent) as folder:
        for_restorer: list[str] = []
        if redacted:
            try:
                sources, withheld, for_restorer = redact(sources, folder)
            except ConfigError as error:  # its text quotes the config, so it is not passed on
                raise BackupError(f"{config} cannot be read; `funfair check` says why") from error
            incomplete += withheld
        if SCORES in sources:
            sources[SCORES] = _copy_scores(sources[SCORES], folder / SCORES)
        if target.exists() and not (target.is_file() and target.stat().st_size == 0):
            _check_nothing_is_lost(target, sources, folder / "earlier")
        names = _pack(sources, folder / "draft", for_restorer[:MOST_NOTES])
        move_into_place(folder / "draft", target)
    return Written(list(dict.fromkeys(map(top_name, names))), notes, incomplete)


def unpack_backup(file: Path, folder: Path) -> dict[str, Part]:
    """Check all of it, into an empty folder. Returns what is now there, by name."""
    with file.open("rb") as opened:
        try:
            with zipfile.ZipFile(opened) as archive:
                members = _checked_members(archive)
                for name, member in members.items():
                    _extract(archive, member, folder / name)
            if SCORES in members:
                _check_scores(folder / SCORES)
        except (*_DAMAGE, msgspec.MsgspecError, sqlite3.Error) as error:
            raise BackupError(f"{file} is damaged, or is not a Funfair backup: {error}") from error
    return {top_name(name): part for name in members if (part := part_of(name))}


def notes_in(file: Path) -> list[str]:
    """For a backup that `unpack_backup` has found good."""
    with (
        zipfile.ZipFile(file) as archive,
        archive.open(_members_by_name(archive)[MANIFEST]) as text,
    ):
        return msgspec.json.decode(text.read(LARGEST_MANIFEST_BYTES), type=_Manifest).notes


def _size(sources: dict[str, Path]) -> int:
    total = 0
    for path in sources.values():
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_size
    return total


def _pack(sources: dict[str, Path], file: Path, notes: list[str]) -> list[str]:
    # A Pi whose clock has not been set may date a file before 1980, which ZIP cannot.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in sources.items():
            try:
                archive.write(path, name.encode(errors="replace").decode())
            except FileNotFoundError:
                if top_name(name) != RECORDINGS:  # the daemon deletes the oldest of those
                    raise
        manifest = _Manifest(FORMAT, FORMAT_VERSION, VERSION, archive.namelist(), notes)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest.files


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as packed, path.open("wb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    return path


def _check_nothing_is_lost(target: Path, sources: dict[str, Path], folder: Path) -> None:
    """The earlier backup may be the only good copy of what has since been damaged."""
    try:
        with zipfile.ZipFile(target) as archive:
            members, earlier = _checked_members(archive), {}
            for name in members.keys() & {SCORES, CALIBRATION}:
                with contextlib.suppress(*_DAMAGE):  # then it has nothing to lose
                    earlier[name] = _extract(archive, members[name], folder / name)
    except (*_DAMAGE, msgspec.MsgspecError) as error:
        raise BackupError(
            f"{target} is there already, and is not a backup; choose another name"
        ) from error
    lost = []
    if SCORES in earlier and (count := _plays_only_in(earlier[SCORES], sources.get(SCORES))):
        lost.append(count_plays(count))
    if _is_legible(earlier.get(CALIBRATION)) and not _is_legible(sources.get(CALIBRATION)):
        lost.append("a calibration")
    if lost:
        raise BackupError(
            f"{target} holds {' and '.join(lost)} that this cabinet no longer has; "
            "restore it, or back up to another name"
        )


def _plays_only_in(earlier: Path, later: Path | None) -> int:
    """The time is compared too, since scores that begin again use the same numbers."""
    sql = "SELECT count(*) FROM main.plays AS old"
    with contextlib.closing(_open_scores(earlier)) as db:
        if later:
            db.execute("ATTACH ? AS later", [os.fsencode(later.absolute())])
            sql += (
                " WHERE NOT EXISTS (SELECT 1 FROM later.plays"
                " WHERE play_id = old.play_id AND ended_at IS old.ended_at)"
            )
        with contextlib.suppress(sqlite3.DatabaseError):  # an earlier release backed up empty files
            return int(db.execute(sql).fetchone()[0])
    return 0


def _is_legible(path: Path | None) -> bool:
    with contextlib.suppress(ValueError):
        return path is not None and bool(JsonFile(path, _AnyState(sys.maxsize)).read())
    return False


def _copy_scores(source: Path, copy: Path) -> Path:
    """SQLite starts again if a play is saved meanwhile, so the copy is of one moment."""
    try:
        with (
            contextlib.closing(_open_scores(source)) as original,
            contextlib.closing(sqlite3.connect(copy)) as duplicate,
        ):
            original.execute("PRAGMA user_version")  # gives up on a lock, which `backup` never does
            original.backup(duplicate, pages=_PAGES_AT_ONCE)
            # This fails for an empty file, which has no table of plays.
            duplicate.execute("SELECT play_id, ended_at FROM plays LIMIT 0")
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


def _members_by_name(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """A backup that was unpacked and zipped again has its files a folder down, among others."""
    members = {}
    for member in archive.infolist():
        name = member.filename
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()  # macOS writes UTF-8 without saying so
        members[_plain(name)] = member
    manifests = [name for name in members if name.rpartition("/")[2] == MANIFEST]
    if len(manifests) != 1 and MANIFEST not in manifests:
        raise ValueError(f"it has {'more than one' if manifests else 'no'} {MANIFEST}")
    top = min(manifests, key=len).removesuffix(MANIFEST)
    return {name[len(top) :]: member for name, member in members.items() if name.startswith(top)}


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _checked_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members, by_name = archive.infolist(), _members_by_name(archive)
    if any(
        member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
    ):
        raise ValueError("it is packed in an unknown way")
    if any(member.header_offset < 0 for member in members):
        raise ValueError("its list of files is wrong")
    if sum(member.file_size for member in members) > LARGEST_BYTES:
        raise ValueError(f"it holds over {LARGEST_BYTES // 2**30} GiB")
    with archive.open(by_name[MANIFEST]) as packed:
        text = packed.read(LARGEST_MANIFEST_BYTES)
    header = msgspec.json.decode(text, type=_Header)
    if header.format != FORMAT:
        raise ValueError(f"its {MANIFEST} is another program's")
    if header.version > FORMAT_VERSION:
        raise BackupError(f"the backup is of format {header.version}; upgrade Funfair to use it")
    names = msgspec.json.decode(text, type=_Manifest).files
    if not names:
        raise ValueError("it is empty")
    for name in names:
        if not part_of(name):
            raise ValueError(f"it holds {name!r}")
        if _plain(name) not in by_name:
            raise ValueError(f"it lacks {name!r}")
    return {name: by_name[_plain(name)] for name in names}
