"""The list of all that is a cabinet's own, which is what a backup holds."""

import contextlib
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from funfair.daemon.config.document import read_document
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.daemon.paths import PICTURES
from funfair.daemon.storage.scores import database

CONFIG = "funfair.toml"
SCORES = database.FILE_NAME
CALIBRATION = "calibration.json"
SOUNDS = "sounds"
RECORDINGS = "recordings"


class Part(NamedTuple):
    name: str
    """Of a file or a folder, in lower case. It may be a pattern, such as *.png."""
    beside_config: bool = False
    """If not, it is in the state folder."""
    files: str | None = None
    """For a folder: `*` takes the files in it, and `**/*` those of its sub-folders too."""
    key: tuple[str, ...] = ()
    """The key by which a config can name a folder elsewhere."""

    def named_folder(self, config: Path) -> Path | None:
        """The folder that the config names, unless that is the usual one."""
        with contextlib.suppress(ConfigError, KeyError, TypeError, ValueError):
            value: Any = read_document(config, (), Mistakes())
            for word in self.key:
                value = value[word]
            if (folder := config.parent / value).resolve() != config.with_name(self.name).resolve():
                return Path(folder)
        return None


PARTS = (
    Part(CONFIG, beside_config=True),
    Part(SCORES),
    Part(CALIBRATION),
    Part("credits.json"),
    Part("overrides.json"),
    Part("games.txt", beside_config=True),
    *(Part(f"*{ending}", beside_config=True) for ending in PICTURES),
    Part("pictures", beside_config=True, files="**/*"),
    Part(SOUNDS, beside_config=True, files="*", key=("devices", "mp3", "folder")),
    Part("games", beside_config=True, files="**/*", key=("games_folder",)),
    Part("languages", beside_config=True, files="*"),
    Part(RECORDINGS, files="*"),
)


def part_of(name: str) -> Part | None:
    """For a file's name in a backup. A hidden file is in no part, nor is a path with `..`."""
    top, *below = words = name.split("/")
    if "\0" in name or any(not word or word.startswith((".", "__pycache__")) for word in words):
        return None
    parts = (part for part in PARTS if bool(part.files) == bool(below))
    return next((part for part in parts if fnmatchcase(top.lower(), part.name)), None)


def top_name(name: str) -> str:
    return name.partition("/")[0]


def place_of(top: str, part: Part, config: Path, state_dir: Path) -> Path:
    if part.name == CONFIG:
        return config
    return (config.parent if part.beside_config else state_dir) / top


def find_files(config: Path | None, state_dir: Path) -> dict[str, Path]:
    """Every file of every part, by its name in a backup."""
    found: dict[str, Path] = {}
    for part in PARTS:
        if part.name == CONFIG:
            found |= {CONFIG: config} if config else {}
        elif config or not part.beside_config:
            home = config.parent if config and part.beside_config else state_dir
            named = part.named_folder(config) if config and part.key else None
            for name, path in _candidates(part, home, named):
                if part_of(name) == part and path.is_file():
                    found[name] = path
    return found


def pictures_left_out(config: Path, found: Collection[Path]) -> list[str]:
    """Those of the config's attract pages that lie where no part looks."""
    with contextlib.suppress(ConfigError, KeyError, TypeError, ValueError, AttributeError):
        pages = read_document(config, (), Mistakes())["attract"]["pages"]
        names = filter(None, (page.get("picture") for page in pages))
        return [name for name in names if config.parent / name not in found]
    return []


def _candidates(part: Part, home: Path, named: Path | None) -> Iterator[tuple[str, Path]]:
    if part.files is None:
        yield from ((path.name, path) for path in _listing(home))
        return
    folder = named if named and named.is_dir() else home / part.name
    if _listing(folder):
        for path in sorted(folder.glob(part.files)):
            yield f"{part.name}/{path.relative_to(folder).as_posix()}", path


def _listing(folder: Path) -> list[Path]:
    """Unlike `glob`, it raises if the folder may not be read."""
    return sorted(folder.iterdir()) if folder.is_dir() else []
