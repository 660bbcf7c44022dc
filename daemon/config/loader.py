"""Reads the config file, and checks all of it before anything is touched."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from funfair.daemon.config.catalogue import installed_games, set_aside
from funfair.daemon.config.conversion import as_table, build, choose, read_keys, read_table
from funfair.daemon.config.devices import Devices, read_devices, read_types
from funfair.daemon.config.document import read_document
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.daemon.config.top_level import TopLevel
from funfair.daemon.config.wiring import check_wiring
from funfair.daemon.runaway import watched
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.games.engine import Setup
from funfair.games.engine.blame import blame
from funfair.games.engine.kinds import BUILT_IN
from funfair.games.engine.offer import Offer, offer
from funfair.games.kit import Wiring

# TOML puts a key that is added at the end of the file into the last table.
_ABOVE = dict.fromkeys(TopLevel.__struct_fields__, "move it to the top, above the first [table]")


class Source(NamedTuple):
    """Where a config comes from, so that a reload reads it the same way."""

    path: Path
    overrides: Sequence[str] = ()
    simulate: bool = False
    real: Sequence[str] = ()


class Config(NamedTuple):
    top: TopLevel
    devices: dict[str, DeviceSettings]
    claims: list[tuple[str, Claim]]
    setup: Setup
    warnings: list[str]


def load_config(source: Source) -> Config:
    """Raises a `ConfigError` with every mistake that the file has."""
    mistakes = Mistakes()
    with mistakes.noted():
        config = _interpret(
            read_document(source.path, source.overrides, mistakes), source, mistakes
        )
    if mistakes:
        raise ConfigError(*(f"{source.path}: {mistake}" for mistake in dict.fromkeys(mistakes)))
    return config


def _interpret(document: dict[str, Any], source: Source, mistakes: Mistakes) -> Config:
    if not document:
        raise ConfigError("has no settings; start from a packaged config, such as starter.toml")
    catalogue = installed_games()
    device_tables = _tables(document, "devices", None, mistakes)
    types = read_types(device_tables, mistakes)
    game_tables = _tables(document, "games", [*catalogue.games, *catalogue.skipped], mistakes)
    all_named = not mistakes
    hints = {name: f"did you mean [games.{name}]?" for name in catalogue.games}
    hints |= {name: f"did you mean [devices.{name}]?" for name in BUILT_IN}
    top_keys = read_keys(document, TopLevel, "", mistakes, hints, also=("devices", "games"))
    all_named = all_named and document.keys().isdisjoint(BUILT_IN)
    top = TopLevel()
    with mistakes.noted():
        top = build(TopLevel, top_keys, "")

    simulated = _simulated(source, device_tables, mistakes)
    devices = read_devices(device_tables, types, simulated, mistakes, _ABOVE)
    claims = []
    with mistakes.noted():
        claims = check_wiring(devices.settings, devices.flawed, devices.types)
    wiring = _wiring_of(devices)
    games, skipped = _read_games(game_tables, wiring, mistakes)
    if not all_named or "buttons" in devices.flawed:
        # What a game seems to lack may be only misspelt, and that has been said already.
        games = {name: game._replace(lacking=()) for name, game in games.items()}
    games, first = _line_up(top, games, skipped, mistakes)
    top = msgspec.structs.replace(top, game=top.game and first)
    warnings = [*devices.skipped.values(), *skipped.values()]
    setup, folder = top.setup(games, first, wiring), source.path.parent / "languages"
    if top.language_codes != ["en"] or folder.exists():
        from funfair.daemon.config.languages import translated

        setup, bad_translations = translated(setup, top.language_codes, folder)
        warnings += bad_translations
    return Config(top, devices.settings, claims, setup, warnings)


def _tables(
    document: dict[str, Any], key: str, valid: Collection[str] | None, mistakes: Mistakes
) -> dict[str, dict[str, Any]]:
    """Take the tables such as [devices.NAME] out of the document. With None, any name will do."""
    tables = {}
    with mistakes.noted():
        for name, table in as_table(document.pop(key, {}), key).items():
            with mistakes.noted():
                name = name if valid is None else choose(name, valid, key, key.removesuffix("s"))
                tables[name] = as_table(table, f"{key}.{name}")
    return tables


def _simulated(source: Source, devices: Collection[str], mistakes: Mistakes) -> dict[str, bool]:
    """The devices that `--sim` and `--real` decide about."""
    simulated = dict.fromkeys(devices if source.simulate else (), True)
    for name in source.real:
        with mistakes.noted():
            simulated[choose(name, devices, "--real", "device in the config named")] = False
    return simulated


def _wiring_of(devices: Devices) -> Wiring:
    settings = devices.settings
    return Wiring(
        devices=frozenset(devices.types),
        buttons=frozenset(getattr(settings.get("buttons"), "names", ())),
        matrix_size=getattr(settings.get("matrix"), "size", (64, 64)),
        digit_count=getattr(settings.get("digits"), "count", 4),
        types=tuple((name, kind) for name, kind in devices.types.items() if name != kind),
        strip_lengths=tuple(
            (name, getattr(settings.get(name), "count", 1))
            for name, kind in devices.types.items()
            if kind == "strip"
        ),
    )


def _read_games(
    tables: dict[str, dict[str, Any]], wiring: Wiring, mistakes: Mistakes
) -> tuple[dict[str, Offer], dict[str, str]]:
    """Also returns why each game that is left out was skipped."""
    catalogue = installed_games()
    games, skipped = {}, dict(catalogue.skipped)
    for name, game in catalogue.games.items():
        part = "Settings"
        try:
            with watched(name):
                settings, table = game.Settings(), tables.get(name, {})
                with mistakes.noted():
                    settings = read_table(table, game.Settings, f"games.{name}", _ABOVE)
                part = "needs()"
                games[name] = offer(game, settings, wiring, game._offered_unasked or name in tables)
        except BaseException as error:  # another package's code may even call sys.exit
            words = blame(error, game.__module__)
            skipped[name] = f"the game {name} was skipped: its {part} failed: {words}"
    return games, skipped


def _line_up(
    top: TopLevel, games: dict[str, Offer], skipped: dict[str, str], mistakes: Mistakes
) -> tuple[dict[str, Offer], str]:
    """The games in the order of `select`, and the one that comes up at power-on."""
    broken = skipped.keys() - games.keys()

    def runnable(name: str, key: str) -> str:
        if name.lower() in broken:
            raise ConfigError.at(key, skipped[name.lower()])
        name = choose(name, games, key, "game")
        if lacking := games[name].lacking:
            cause = f"{name} needs what the wiring lacks: {', '.join(lacking)}"
            raise ConfigError.at(
                key, f"{cause}; take it off this list" if key == "offer" else cause
            )
        return name

    offered = []
    for name in top.offer or ():
        if name.lower() not in broken:
            with mistakes.noted():
                offered.append(runnable(name, "offer"))
    # If no game can run, the error is about the one that lacks the least.
    unasked = (name for name, game in games.items() if game.on_select)
    nearest = min(unasked, key=lambda name: len(games[name].lacking), default="maze")
    first = [*offered, nearest][0]
    if top.game is not None and top.game.lower() not in broken & set_aside.keys():
        first = top.game
    with mistakes.noted():
        first = runnable(first, "game")
    on_select = offered
    if top.offer is None:
        on_select = [name for name, game in games.items() if game.on_select or name == first]
    in_order = dict.fromkeys([*offered, *games])
    return {name: games[name]._replace(on_select=name in on_select) for name in in_order}, first
