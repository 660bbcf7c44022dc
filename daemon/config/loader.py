"""Reads the config file, and checks all of it before anything is touched."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from funfair.daemon.config.conversion import as_table, build, choose, read_keys
from funfair.daemon.config.devices import Devices, read_devices, read_types
from funfair.daemon.config.document import read_document
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.daemon.config.games.catalogue import Catalogue, installed_games
from funfair.daemon.config.games.offers import add_presets, line_up, read_games, stand_ins_for
from funfair.daemon.config.games.play_limits import take_limits
from funfair.daemon.config.top_level import TopLevel
from funfair.daemon.config.wiring import check_wiring
from funfair.daemon.paths import SYSTEM_CONFIG, SYSTEM_GAMES
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.games.core.events import BUTTONS
from funfair.games.engine import Setup
from funfair.games.engine.kinds import BUILT_IN
from funfair.games.kit import Wiring

# TOML puts a key that is added at the end of the file into the last table.
_ABOVE = dict.fromkeys(TopLevel.__struct_fields__, "move it to the top, above the first [table]")


class Source(NamedTuple):
    """Where a config comes from, so that a reload reads it the same way."""

    path: Path
    overrides: Sequence[str] = ()
    simulate: bool = False
    real: Sequence[str] = ()
    games: Sequence[Path] = ()
    """The files and folders of `--game`."""
    for_the_service: bool = False
    """It is a copy of the service's config, with the folder of games beside it."""
    set_aside: Mapping[str, str] = {}
    """The games to leave out because they froze a daemon, each with what to say."""


class Config(NamedTuple):
    top: TopLevel
    devices: dict[str, DeviceSettings]
    claims: list[tuple[str, Claim]]
    setup: Setup
    warnings: list[str]
    catalogue: Catalogue
    languages_folder: Path
    """The owner's translations are there, if there are any."""


def load_config(source: Source, stand_ins: bool = False) -> Config:
    """Raises a `ConfigError` with every mistake that the file has.

    With `stand_ins`, a broken file that `--game` names keeps its place and shows its mistake.
    """
    if source.games:
        from funfair.daemon.config.games.folder import require_readable

        require_readable(source.games)
    mistakes = Mistakes()
    with mistakes.noted():
        document = read_document(source.path, source.overrides, mistakes)
        config = _interpret(document, source, stand_ins, mistakes)
    mistakes.raise_if_any(f"{source.path}: ")
    return config


def load_devices(path: Path) -> dict[str, DeviceSettings]:
    """The wiring alone. This runs no game, so root may do it."""
    mistakes = Mistakes()
    with mistakes.noted():
        tables = _tables(read_document(path, (), mistakes), "devices", mistakes)
        devices = read_devices(tables, read_types(tables, mistakes), {}, mistakes, _ABOVE)
        check_wiring(devices.settings, devices.flawed, devices.types)
    mistakes.raise_if_any(f"{path}: ")
    return devices.settings


def _interpret(
    document: dict[str, Any], source: Source, stand_ins: bool, mistakes: Mistakes
) -> Config:
    if not document:
        raise ConfigError("has no settings; start from a packaged config, such as starter.toml")
    catalogue = _catalogue(source, document.get("games_folder"))
    device_tables = _tables(document, "devices", mistakes)
    types = read_types(device_tables, mistakes)
    game_tables = add_presets(catalogue, _tables(document, "games", mistakes), mistakes)
    all_named = not mistakes
    hints = {name: f"did you mean [games.{name}]?" for name in catalogue.games}
    hints |= {name: f"did you mean [devices.{name}]?" for name in BUILT_IN}
    top_keys = read_keys(document, TopLevel, "", mistakes, hints, also=("devices", "games"))
    all_named = all_named and document.keys().isdisjoint(BUILT_IN)
    top = TopLevel()
    with mistakes.noted():
        top = build(TopLevel, top_keys, "")

    if top.credits:
        from funfair.daemon.config import coins

        coins.mark_as_a_sensor(top.credits.button, device_tables.get("buttons", {}))
    simulated = _simulated(source, device_tables, mistakes)
    devices = read_devices(device_tables, types, simulated, mistakes, _ABOVE)
    claims = []
    with mistakes.noted():
        claims = check_wiring(devices.settings, devices.flawed, devices.types)
    wiring = _wiring_of(devices)
    if top.credits and "buttons" not in devices.flawed:
        with mistakes.noted():
            wiring = coins.without_the_coin_button(wiring, top.credits.button)
    limits = take_limits(game_tables, catalogue.games, top.max_play_seconds, mistakes)
    games = read_games(catalogue, game_tables, wiring, mistakes, _ABOVE)
    games = {name: game._replace(max_play_seconds=limits[name]) for name, game in games.items()}
    if stand_ins:
        games |= stand_ins_for(source.games, catalogue, wiring)
    if not all_named or "buttons" in devices.flawed:
        # What a game seems to lack may be only misspelt, and that has been said already.
        games = {name: game._replace(lacking=()) for name, game in games.items()}
    games, first = line_up(top, games, catalogue, mistakes)
    top = msgspec.structs.replace(top, game=first if top.game or catalogue.given else None)
    warnings = [*devices.skipped.values(), *catalogue.skipped.values(), *catalogue.notes]
    setup, folder = top.setup(games, first, wiring), source.path.parent / "languages"
    if top.language_codes != ["en"] or folder.exists():
        from funfair.daemon.config.languages import translated

        setup, bad_translations = translated(setup, top.language_codes, folder)
        warnings += bad_translations
    if top.attract and top.attract.pages:
        from funfair.daemon.config.pages import read_pages

        setup = setup._replace(pages=read_pages(top, source.path.parent, wiring, mistakes))
    return Config(top, devices.settings, claims, setup, warnings, catalogue, folder)


def _catalogue(source: Source, named: object) -> Catalogue:
    """The installed games, with those of `--game` and of the key `games_folder`."""
    home = source.path.absolute().parent
    folder = home / os.path.expanduser(named) if isinstance(named, str) and named else None
    # The installer may put the service's files below another root.
    is_the_services = source.path.absolute().parts[-3:] == SYSTEM_CONFIG.parts[-3:]
    if (is_the_services or source.for_the_service) and (named is None or folder == SYSTEM_GAMES):
        folder = home / SYSTEM_GAMES.name if os.path.exists(home / SYSTEM_GAMES.name) else None
    catalogue = installed_games(*source.set_aside.items()).copy()
    if folder or source.games:
        from funfair.daemon.config.games.folder import add_games

        add_games(catalogue, source.games, folder)
    return catalogue


def _tables(document: dict[str, Any], key: str, mistakes: Mistakes) -> dict[str, dict[str, Any]]:
    """Take the tables such as [devices.NAME] out of the document."""
    tables = {}
    with mistakes.noted():
        for name, table in as_table(document.pop(key, {}), key).items():
            with mistakes.noted():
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
    buttons = getattr(settings.get("buttons"), "names", ())
    return Wiring(
        devices=frozenset(devices.types),
        buttons=frozenset(buttons),
        matrix_size=getattr(settings.get("matrix"), "size", (64, 64)),
        digit_count=getattr(settings.get("digits"), "count", 4),
        types=tuple((name, kind) for name, kind in devices.types.items() if name != kind),
        extra_buttons=tuple(name for name in buttons if name not in BUTTONS),
        lamps=tuple(getattr(settings.get("leds"), "names", ())),
        sensors=tuple(getattr(settings.get("buttons"), "sensors", ())),
        strip_lengths=tuple(
            (name, getattr(settings.get(name), "count", 1))
            for name, kind in devices.types.items()
            if kind == "strip"
        ),
    )
