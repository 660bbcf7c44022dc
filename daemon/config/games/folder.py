"""Finds the games in files and folders as people hand them in, and gives each a name."""

import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.games.catalogue import BUILT_IN, LONGEST_NAME, Catalogue
from funfair.daemon.config.games.file import GameFile, GameFileError, NoGameError
from funfair.daemon.escaping import printable
from funfair.daemon.runaway import IMPORT_SECONDS

LOADING_SECONDS = 3.0  # for --game: less than an import gets, since the author is waiting
DEEPEST = 2  # a zip file often unpacks to Anna/Anna/snake.py
_NO_GAMES = re.compile(
    r"\..*|__.*|build|dist|venv|tests?|(test_.*|.*_test|conftest|setup)\.py", re.IGNORECASE
)
_CURES = {".py.txt": "take .txt off its name", ".zip": "unpack it"}


def require_readable(given: Sequence[Path]) -> None:
    """Raises `ConfigError` if a path of `--game` is missing, unreadable or not a .py file."""
    for path in given:
        try:
            if not path.is_dir():
                path.open("rb").close()
                if path.suffix.lower() != ".py":
                    raise ConfigError(f"{path}: a game's file ends in .py; rename the file")
        except OSError as error:
            raise ConfigError(f"{path}: cannot be read: {error.strerror}") from error


def add_games(catalogue: Catalogue, given: Sequence[Path], folder: Path | None) -> None:
    """`given` are the paths of `--game`, and `folder` is the config's `games_folder`."""
    seen: set[Path] = set()
    for place in (*given, *filter(None, [folder])):
        files = [each for each in _find(place, catalogue.notes) if each.path.resolve() not in seen]
        seen.update(each.path.resolve() for each in files)
        helpers = {helper for file in files for helper in file.helpers()}
        for file in files:
            is_given = place in given
            try:
                if why := catalogue.set_aside.get(file.name):
                    raise GameFileError(why)
                game = file.load(LOADING_SECONDS if is_given else IMPORT_SECONDS)
            except GameFileError as error:
                # A helper's mistake is told by the game that imports it.
                is_helper = file.path in helpers or isinstance(error, NoGameError)
                if not (is_helper and place.is_dir()) and _takes_name(file, catalogue, is_given):
                    catalogue.games.pop(file.name, None)
                    catalogue.skipped[file.name] = str(error)
            else:
                if _takes_name(file, catalogue, is_given):
                    catalogue.put(file.name, game)
    titles = Counter(game.title.casefold() for game in catalogue.games.values())
    for name, game in catalogue.games.items():
        if name in catalogue.files and titles[game.title.casefold()] > 1:
            game._owners_title = f"{game.title} ({name})"


def fingerprint(given: Iterable[Path]) -> list[tuple[str, object]]:
    """Each file's name as a game, with what changes when it is saved."""
    return [(file.name, file.fingerprint()) for place in given for file in _find(place, [])]


def _takes_name(file: GameFile, catalogue: Catalogue, is_given: bool) -> bool:
    """A file takes the place of a package's game, but not that of another file."""
    if first := catalogue.files.get(file.name):
        clash = f"is left out, since {first.label} is the game {file.name} already; rename one"
        catalogue.notes.append(file.named(clash))
        return False
    catalogue.files[file.name] = file
    if is_given:
        catalogue.given.append(file.name)
    return True


def _find(place: Path, notes: list[str]) -> Iterator[GameFile]:
    if place.suffix.lower() == ".py" and not place.is_dir():
        yield GameFile(place.absolute(), _name_of(place.stem), place.name)
        return
    for path in _walk(place, DEEPEST, notes):
        below = path.relative_to(place)
        if path.suffix.lower() == ".py":
            words = path.stem
            if len(below.parts) > 1 and _bare(below.parts[0]) != _bare(words):
                words = f"{below.parts[0]}-{words}"
            yield GameFile(path.absolute(), _name_of(words), str(below))
        elif not path.with_suffix("").exists():
            cures = (cure for end, cure in _CURES.items() if path.name.lower().endswith(end))
            notes += (printable(f"{below} is not used; {cure}") for cure in cures)


def _walk(folder: Path, depth: int, notes: list[str]) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (_name_of(path.stem), path.name))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        notes.append(printable(f"the games in {folder} cannot be read: {cause}"))
        return
    for path in paths:
        if _NO_GAMES.fullmatch(path.name):
            continue
        if not os.path.isdir(path):
            yield path
        elif depth and not os.path.exists(path / "pyvenv.cfg"):
            yield from _walk(path, depth - 1, notes)


def _name_of(words: str) -> str:
    """Scores are stored under the name, so no other file in the folder may change it."""
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", words) if not unicodedata.combining(each)
    ).casefold()
    name = letters
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        name = re.sub(r"[^a-z0-9_]+", "-", name).strip("-")
    if name in BUILT_IN:
        name = f"my-{name}"
    if not name[:1].isalpha():
        name = f"game-{name}"
    if len(name) > LONGEST_NAME or re.search(r"[^\W\x00-\x7f]", letters):
        # Letters are lost, so a checksum keeps such names apart.
        name = f"{name[: LONGEST_NAME - 7].rstrip('-')}-{zlib.crc32(os.fsencode(letters)) >> 8:06x}"
    return name


def _bare(words: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", words).casefold())
