"""`--game`, which names a game's file or a folder of games."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import config_mistakes
from funfair.daemon.escaping import printable

if TYPE_CHECKING:
    from funfair.daemon.config.games.catalogue import Catalogue

game_option = click.option(
    "--game",
    "games",
    type=click.Path(readable=False, path_type=Path),
    multiple=True,
    envvar="FUNFAIR_GAME_FILE",
    help="A game's .py file, or a folder of games. It may be repeated.",
)


def games_with(given: Sequence[Path]) -> "Catalogue":
    """For a command that reads no config. With no `--game`, it has the service's usual folder."""
    from funfair.daemon.config.games.catalogue import installed_games
    from funfair.daemon.config.games.folder import add_games, require_readable

    catalogue = installed_games().copy()
    usual = paths.SYSTEM_GAMES if os.path.isdir(paths.SYSTEM_GAMES) and not given else None
    with config_mistakes():
        require_readable(given)
    add_games(catalogue, given, usual)
    for name, file in catalogue.files.items():
        if mistake := catalogue.skipped.get(name):
            if file.path in map(Path.absolute, given):
                raise click.ClickException(printable(mistake))
            click.echo(f"Warning: {printable(mistake)}", err=True)
    return catalogue
