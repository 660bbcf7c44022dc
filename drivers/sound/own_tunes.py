"""An owner's own tunes: files whose names begin with a track's three digits, as on an MP3 card."""

import re
from collections.abc import Iterator
from pathlib import Path

from funfair.games.core.sound_files import SoundFileError, read_blocks

FULL_SCALE = 32768


def _files(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise SoundFileError(f"{folder} cannot be read: {error.strerror}") from error


def _number(file: Path) -> int | None:
    return int(match[0]) if (match := re.match(r"[0-9]{3}", file.name)) else None


def find_tune(folder: Path, number: int) -> Path | None:
    """Of two files with one number, the first in the alphabet counts."""
    return next((file for file in _files(folder) if _number(file) == number), None)


def decode(file: Path) -> Iterator[float]:
    """At least one sample, from -1 to 1. The file is read as they are asked for."""
    return (sample / FULL_SCALE for block in read_blocks(file) for sample in block)


def faults(folder: Path) -> Iterator[str]:
    """Why any file in the folder will not be heard."""
    try:
        files = _files(folder)
    except SoundFileError as error:
        yield str(error)
        return
    firsts: dict[int, Path] = {}
    for file in files:
        if (number := _number(file)) is None:
            yield f"{file} is not played: its name must begin with a track's three digits"
        elif (first := firsts.setdefault(number, file)) != file:
            yield f"{file} is not played: {first.name} has the same number"
        else:
            try:
                next(decode(file))
            except SoundFileError as error:
                yield str(error)
