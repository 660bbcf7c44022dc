"""The owner's files on the card, as any laptop leaves them, and their copy on the Pi."""

import contextlib
import hashlib
import re
import shutil
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from funfair.daemon.card import layout
from funfair.daemon.card.layout import CONFIG, GAMES, CardError
from funfair.daemon.paths import PICTURES

SOUNDS = "sounds"
LANGUAGES = "languages"
_LONGEST_VALUE_LINES = 100
_OURS = (layout.PRODUCT, layout.README.lower(), layout.REPORT, layout.BACKUP, layout.COPIES)
# What file managers and editors leave behind, and our own files while they are being written.
_LITTER = re.compile(
    r"\..*|.*~|.*\.(new|old(-\d+)?|bak)|__macosx|__pycache__|thumbs\.db|desktop\.ini", re.I
)


class OwnersFiles:
    """`files` gives each by the name that it will have beside the Pi's config.

    FAT keeps times to two seconds, in no time zone, and a Pi has no clock. So files are only ever
    compared by their contents.
    """

    def __init__(self, folder: Path, added: Mapping[str, Path] = {}) -> None:
        """`added` are files that are not on the card yet."""
        self.files: dict[str, Path] = {}
        self.notes: list[str] = []
        found = {
            unicodedata.normalize("NFC", path.relative_to(folder).as_posix()): path
            for path in (_walk(folder) if folder.is_dir() else ())
        }
        found = {name: path for name, path in found.items() if name.lower() not in added} | {
            **added
        }
        config = next((path for name, path in found.items() if name.lower() == CONFIG), None)
        # A laptop finds Logo.PNG where the config says logo.png, and the Pi must too.
        spellings = {text.lower(): text for text in _texts(_document(config))}
        for name, path in found.items():
            if name.lower().partition("/")[0] in _OURS:
                continue
            if note := _why_not_taken(name):
                self.notes.append(note)
            else:
                self.files[spellings.get(name.lower()) or _usual_spelling(name)] = path

    def require_config(self) -> None:
        if CONFIG not in self.files:
            raise CardError(f"{CONFIG} is missing")

    def digests(self) -> dict[str, str]:
        return {name: digest(path) for name, path in self.files.items()}

    def copy(self, names: Iterable[str], folder: Path) -> None:
        """Make these names in `folder` as they are on the card, which may mean deleting them."""
        # Deletions come first, since a file may take a folder's name.
        for name in sorted(names, key=self.files.__contains__):
            place = folder / name
            if name in self.files:
                place.parent.mkdir(parents=True, exist_ok=True)
                if place.is_symlink():  # it may lead to the file that is in use
                    place.unlink()
                shutil.copyfile(self.files[name], place)
                continue
            place.unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # up to the first that is not empty
                for parent in PurePosixPath(name).parents[:-2]:
                    (folder / parent).rmdir()


def pictures_named(config: Path) -> dict[str, Path]:
    """Those that lie beside it or below it."""
    paths = {name: config.parent / name for name in _texts(_document(config))}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file() and not Path(name).anchor and ".." not in Path(name).parts
    }


def digest(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def with_line_number(mistake: str, config: Path) -> str:
    """`funfair check` names the key of a mistake, and someone in Notepad needs its line."""
    match = re.fullmatch(rf"{re.escape(CONFIG)}: (([\w.-]+)(?:\[.*?)?: .*)", mistake)
    if not (match and config.is_file()):
        return mistake
    lines = config.read_text("utf-8-sig", "replace").split("\n")
    keys = match[2].lower().split(".")
    deepest, row = 0, 0
    for number, line in enumerate(lines, 1):
        if any(key in line.lower() for key in keys):
            depth = _depth(_read_as_far_as(number, lines), keys)
            if depth > deepest:
                deepest, row = depth, number
    return f"{CONFIG}, line {row}: {match[1]}" if row else mistake


def _read_as_far_as(number: int, lines: list[str]) -> dict[str, Any]:
    """A value that begins on that line may end on a later one."""
    for end in range(number, number + _LONGEST_VALUE_LINES):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            return tomllib.loads("\n".join(lines[:end]))
    return {}


def _depth(table: Any, keys: list[str]) -> int:
    """How many of the keys lead into the table."""
    if isinstance(table, list):
        return max((_depth(each, keys) for each in table), default=0)
    items = table.items() if keys and isinstance(table, dict) else ()
    found = (value for name, value in items if name.lower() == keys[0])
    return max((1 + _depth(value, keys[1:]) for value in found), default=0)


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not _LITTER.fullmatch(path.name):
            yield from _walk(path) if path.is_dir() else [path]


def _why_not_taken(name: str) -> str | None:
    lower = name.lower()
    if lower.endswith((".toml.txt", ".py.txt", ".po.txt", ".toml.rtf")):
        return (
            f"{name} is not used, because your editor added {name[-4:]} to its name; "
            f"rename it to {PurePosixPath(name).stem}, with file name extensions shown"
        )
    if lower == CONFIG or lower.endswith(PICTURES) or "/" in name:
        return None
    return f"{name} is not used: only {CONFIG}, pictures and folders are"


def _usual_spelling(name: str) -> str:
    top, slash, rest = name.partition("/")
    if top.lower() in (CONFIG, SOUNDS):
        return name.lower()
    if top.lower() == LANGUAGES:
        return LANGUAGES + slash + rest
    if top.lower() == GAMES:
        return GAMES + slash + re.sub(r"(?i)\.py$", ".py", rest)
    return name


def _document(config: Path | None) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError, RecursionError):  # the check will say why
        return tomllib.loads(config.read_text("utf-8-sig")) if config else {}
    return {}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str) and value.lower().endswith(PICTURES):
        yield unicodedata.normalize("NFC", value)
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
