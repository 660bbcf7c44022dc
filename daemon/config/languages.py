"""Gives the cabinet, and each game, a translator for each of the config's `languages`."""

from pathlib import Path

from funfair.daemon.config.errors import ConfigError
from funfair.games.engine import Setup
from funfair.games.engine.catalogues import CABINETS, Catalogues


def translated(setup: Setup, languages: list[str], folder: Path) -> tuple[Setup, list[str]]:
    """`folder` has the owner's catalogues. Also returns what is wrong with any catalogue."""
    catalogues = Catalogues(folder)
    places = [(None, ""), *((offer.game, name) for name, offer in setup.games.items())]
    for language in languages:
        is_english = language.partition("_")[0] == "en"
        if not (is_english or any(catalogues.files(language, *place) for place in places)):
            known = ", ".join(sorted({"en", *(path.stem for path in CABINETS.glob("*.po"))}))
            cure = f"choose from {known}, or write {folder / language}.po"
            raise ConfigError.at("languages", f"there is no translation for {language}; {cure}")
    return catalogues.translated(setup, languages), catalogues.mistakes
