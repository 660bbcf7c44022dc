"""The games of one config: their tables and presets, and the order in which they are offered."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from funfair.daemon.config.conversion import choose, read_table
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.daemon.config.games.catalogue import (
    Catalogue,
    check_name,
    preset_of,
    watched_unless_ours,
)
from funfair.daemon.config.top_level import TopLevel
from funfair.daemon.escaping import printable
from funfair.games.engine.blame import blame
from funfair.games.engine.offer import Offer, offer
from funfair.games.kit import GameSettings, Wiring

LONGEST_TITLE = 60

Tables = dict[str, dict[str, Any]]


class LineUp(NamedTuple):
    games: dict[str, Offer]
    """In the order of `select`."""
    first: str
    """The one that comes up at power-on."""


def add_presets(catalogue: Catalogue, tables: Tables, mistakes: Mistakes) -> Tables:
    """Returns each game's own settings. A preset's begin as those of the game it is based on."""
    known = [*catalogue.games, *catalogue.skipped]
    presets = [name for name, table in tables.items() if "based_on" in table]
    settings: Tables = {}
    titles = {}
    for name, table in sorted(tables.items(), key=lambda item: item[0] in presets):
        with mistakes.noted():
            own = dict(table)
            if name in presets:
                base = _base_of(name, own.pop("based_on"), known, presets)
                if name in catalogue.set_aside or base in catalogue.skipped:
                    why = catalogue.set_aside.get(name, f"{name} is left out, since {base} is")
                    catalogue.skipped[name] = why
                    continue
                titles[name] = base, _title(own.pop("title", name), f"games.{name}.title")
                own = settings.get(base, {}) | own
            else:
                name = choose(name, [*known, *presets], "games", "game")
            settings[name] = own
    for name, (base, title) in titles.items():
        catalogue.games[name] = preset_of(catalogue.games[base], base, title)
    for name in presets:  # or each use of its name would be called a mistake too
        if name not in catalogue.games:
            catalogue.skipped.setdefault(name, f"{name} has a mistake")
    return settings


def _base_of(name: str, base: object, known: Sequence[str], presets: Sequence[str]) -> str:
    key = f"games.{name}.based_on"
    try:
        if name in known:
            raise ValueError(f"there is a game called {name} already")
        check_name(name)
    except ValueError as error:
        raise ConfigError.at(key, f"{error}; give the preset another name") from error
    if str(base).lower() in presets and str(base).lower() not in known:
        raise ConfigError.at(key, f"{base} is a preset too; name the game that it is based on")
    return choose(base, known, key, "game")


def _title(value: object, key: str) -> str:
    title = " ".join(value.split()) if isinstance(value, str) else ""
    if not (printable(title) == title and 0 < len(title) <= LONGEST_TITLE):
        raise ConfigError.at(key, f"must be text in quotes, of 1 to {LONGEST_TITLE} characters")
    return title


def read_games(
    catalogue: Catalogue,
    tables: Tables,
    wiring: Wiring,
    mistakes: Mistakes,
    hints: Mapping[str, str],
) -> dict[str, Offer]:
    """A game that fails here is added to those that the catalogue has skipped."""
    games = {}
    for name, game in catalogue.games.items():
        file, part = catalogue.files.get(game._based_on or name), "Settings"
        # A new version of a file may lack a setting, and that must cost only its own game.
        noted = contextlib.nullcontext() if file else mistakes.noted()
        try:
            with watched_unless_ours(name, game.__module__):
                settings, table = game.Settings(), tables.get(name, {})
                with noted:
                    settings = read_table(table, game.Settings, f"games.{name}", hints)
                part = "needs()"
                games[name] = offer(game, settings, wiring, game._offered_unasked or name in tables)
        except BaseException as error:  # another package's code may even call sys.exit
            is_configs = isinstance(error, ConfigError)
            words = "; ".join(error.args) if is_configs else blame(error, game.__module__)
            skipped = f"the game {name} was skipped: its {part} failed: {words}"
            catalogue.skipped[name] = file.named(words) if file else skipped
        if file and name in games and games[name].lacking:
            catalogue.skipped[name] = file.named(_lacks(name, games.pop(name)))
    return games


def stand_ins_for(given: Sequence[Path], catalogue: Catalogue, wiring: Wiring) -> dict[str, Offer]:
    """A game that shows the mistake, for each broken file that `--game` names by itself."""
    paths = {path.absolute() for path in given}
    return {
        name: offer(file.stand_in(catalogue.skipped[name]), GameSettings(), wiring)
        for name, file in catalogue.files.items()
        if name in catalogue.skipped and file.path in paths
    }


def line_up(
    top: TopLevel, games: dict[str, Offer], catalogue: Catalogue, mistakes: Mistakes
) -> LineUp:
    """A game that failed to load is passed over, also where `game` or `offer` names it."""

    def runnable(names: Sequence[str], key: str) -> list[str]:
        found = []
        for written in names:
            with mistakes.noted():
                name = choose(written, [*games, *catalogue.skipped], key, "game")
                if name in games and games[name].lacking:
                    cure = "; take it off this list" * (key == "offer")
                    raise ConfigError.at(key, _lacks(name, games[name]) + cure)
                if name in games:
                    found.append(name)
        return found

    offered = runnable(top.offer or (), "offer")
    given = [name for name in catalogue.given if name in games]
    wanted = [] if top.game is None else [top.game]
    if given and (top.game or "").lower() not in given:
        wanted = given[:1]
    if not (chosen := [*runnable(wanted, "game"), *offered]):
        # If no game can run, the error is about the one that lacks the least.
        unasked = (name for name, game in games.items() if game.on_select)
        chosen = [min(unasked, key=lambda name: len(games[name].lacking), default="maze")]
        if not (mistakes or runnable(chosen, "game")):
            mistakes.extend(catalogue.skipped.values())  # one of them may be the game that is meant
    on_select = [*offered, *given]
    if top.offer is None:
        on_select += [name for name, game in games.items() if game.on_select or name == chosen[0]]
    in_order = dict.fromkeys([*offered, *games])
    ordered = {name: games[name]._replace(on_select=name in on_select) for name in in_order}
    return LineUp(ordered, chosen[0])


def _lacks(name: str, game: Offer) -> str:
    lacking = (each + game.hints.get(each, "") for each in game.lacking)
    return f"{name} needs what the wiring lacks: {', '.join(lacking)}"
