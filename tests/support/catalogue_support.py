"""Funfair's own catalogues. `make words-extract`, `words-update` and `words-check` run this.

Name folders, such as games/maze, to work on their catalogues alone. The cabinet's is games/engine.
"""

import sys
from pathlib import Path

from funfair.daemon.panel import words
from funfair.daemon.tools import translations

ROOT = Path(__file__).parents[2]
LANGUAGES = ("de", "fr", "es")
CABINET = "engine"
CABINETS_SOURCES = ("games/engine", "games/kit", "daemon/cabinet", "daemon/panel", "drivers/tv")
SOURCES_ELSEWHERE = {"balloon": ["daemon/tools/deck"]}
GAMES = sorted(path.parent.name for path in ROOT.glob("games/*/game.py"))
HEADER = """# Model-translated. docs/languages.md says how to correct a text.
msgid ""
msgstr "Plural-Forms: nplurals=2; plural=({});\\n"
"""


def messages_of(name):
    folders = CABINETS_SOURCES if name == CABINET else [f"games/{name}"]
    folders = [*folders, *SOURCES_ELSEWHERE.get(name, ())]
    sources = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    found = [message for source in sources for message in translations.messages_in(source)]
    return found + (words.messages() if name == CABINET else [])


def catalogue_of(name, language):
    return ROOT / "games" / name / "languages" / f"{language}.po"


def gaps_of(name):
    messages = messages_of(name)
    for language in LANGUAGES:
        path = catalogue_of(name, language)
        gaps = translations.gaps(path, language, messages) if path.exists() else ["is missing"]
        yield from (f"{path.relative_to(ROOT)}: {gap}" for gap in gaps)


def write(path, language, messages):
    path.parent.mkdir(parents=True, exist_ok=True)
    if language and not path.exists():
        header = HEADER.format("n > 1" if language == "fr" else "n != 1")
        path.write_text(header, encoding="utf-8")
    path.write_text(translations.updated(path, language, messages), encoding="utf-8")


def main(action, *folders):
    names = [Path(folder).name for folder in folders] or [CABINET, *GAMES]
    if action == "check":
        return "\n".join(gap for name in names for gap in gaps_of(name)) or 0
    for name in names:
        messages = messages_of(name)
        if action == "extract":
            write(ROOT / "build" / "words" / f"{name}.pot", "", messages)
        else:
            for language in LANGUAGES:
                write(catalogue_of(name, language), language, messages)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
