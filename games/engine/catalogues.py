"""Finds and reads the catalogues of translations, for the daemon and for `Bench`.

This is the only part of the engine that reads files. It does so before any play begins.
"""

import gettext
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from funfair.games.engine.host import Setup
from funfair.games.kit import SMALL, Game, Translator

FOLDER = "languages"
CABINETS = Path(__file__).with_name(FOLDER)


class _NotFound(gettext.NullTranslations):
    """The last of a chain. Without it, gettext would answer with the English."""

    def gettext(self, message: str) -> str:
        return ""

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return ""


class Catalogues:
    """Reads each file once. What is wrong with a file is noted in `mistakes`, and is not raised."""

    def __init__(self, owners_folder: Path | None = None) -> None:
        self.mistakes: list[str] = []
        self._owners_folder = owners_folder
        self._read: dict[Path, gettext.NullTranslations] = {}

    def files(
        self, language: str, game: type[Game[Any]] | None = None, name: str = ""
    ) -> list[Path]:
        """The cabinet's, or a game's, in the order in which they are asked. de_AT rests on de."""
        prefixes = []
        if folder := self._owners_folder:
            prefixes += [(folder, f"{name}.")] * bool(name) + [(folder, "")]
        for source in map(Path, game._source_files if game else ()):
            prefixes += [(source.parent, f"{source.stem}."), (source.with_name(FOLDER), "")]
        codes = dict.fromkeys((language, language.partition("_")[0]))
        prefixes.append((CABINETS, ""))
        paths = (folder / f"{prefix}{code}.po" for code in codes for folder, prefix in prefixes)
        return [path for path in dict.fromkeys(paths) if self._exists(path)]

    def translated(self, setup: Setup, languages: Sequence[str]) -> Setup:
        """Give the cabinet, and each game, a translator for each of these languages."""
        games = {
            name: offer._replace(
                translators={each: self.translator(each, offer.game, name) for each in languages}
            )
            for name, offer in setup.games.items()
        }
        translators = {each: self.translator(each) for each in languages}
        return setup._replace(games=games, translators=translators)

    def translator(
        self, language: str, game: type[Game[Any]] | None = None, name: str = ""
    ) -> Translator:
        chain = [self._catalogue(path, language) for path in self.files(language, game, name)]
        return Translator._using(language, lambda message, count: _look_up(chain, message, count))

    def _exists(self, path: Path) -> bool:
        try:
            return path.is_file()
        except OSError as error:
            if (mistake := f"{path.parent}: cannot be read: {error.strerror}") not in self.mistakes:
                self.mistakes.append(mistake)
            return False

    def _catalogue(self, path: Path, language: str) -> gettext.NullTranslations:
        if path not in self._read:
            catalogue: gettext.NullTranslations = _NotFound()
            mistakes: Iterable[str]
            try:
                data, mistakes = _compiled(path, language)
                catalogue = gettext.GNUTranslations(io.BytesIO(data))
                catalogue.add_fallback(_NotFound())
            except Exception as error:  # Babel and gettext raise many kinds for a damaged file
                mistakes = [f"is not used, as {getattr(error, 'strerror', None) or error}"]
            self.mistakes += (f"{path}: {mistake}" for mistake in mistakes)
            self._read[path] = catalogue
        return self._read[path]


def undrawable(path: Path, language: str) -> Iterator[str]:
    """A sign that the English has too is taken to be for the page, which can show any."""
    from funfair.games.engine import po_files

    for entry in po_files.read(path, language):
        english, text = ("".join(po_files.forms(each)) for each in (entry.id, entry.string))
        if english and (missing := [each for each in SMALL.missing(text) if each not in english]):
            yield f"line {entry.lineno}: the screens cannot draw {' '.join(missing)}"


def _compiled(path: Path, language: str) -> tuple[bytes, list[str]]:
    """The build puts the checksum of its source in a `.mo` file's name, so none can be stale."""
    if any(path.parent.glob("*.mo")):
        built = path.with_suffix(f".{zlib.crc32(path.read_bytes()):08x}.mo")
        if built.is_file():
            return built.read_bytes(), []
    from funfair.games.engine import po_files  # Babel is slow to import

    return po_files.compiled(path, language)


def _look_up(chain: Sequence[gettext.NullTranslations], message: str, count: int | None) -> str:
    for catalogue in chain if message else ():  # the empty message stands for a file's header
        try:
            text = (
                catalogue.gettext(message)
                if count is None
                else catalogue.ngettext(message, message, round(count))
            )
        except ArithmeticError:  # in the file's rule for plurals
            continue
        if text:
            return text
    return ""
