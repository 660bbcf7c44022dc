"""Options that several commands take."""

import contextlib
import functools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from funfair.daemon import paths
from funfair.daemon.config.errors import EXIT_STATUS, ConfigError
from funfair.daemon.escaping import printable

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
FOLDER = click.Path(file_okay=False, readable=False, path_type=Path)


def _chosen_socket(
    context: click.Context, _option: click.Parameter, path: Path | None
) -> Path | None:
    chosen = path or context.meta.get("socket") or os.environ.get("FUNFAIR_SOCKET")
    return Path(chosen) if chosen else None


def _chosen_config(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> Path | None:
    """A file of that name comes before a packaged config, and a folder does not."""
    if name is None:
        return None
    if re.fullmatch(r"[\w-]+", name) and not os.path.isfile(name):
        packaged = paths.packaged_configs()
        if name.lower() in packaged:
            return packaged[name.lower()]
        if not os.path.exists(name):
            with config_mistakes():
                from funfair.games.core.checks import suggest  # `safe-off` must start fast

                raise ConfigError.at(
                    name, f"no such file, and no such packaged config; {suggest(name, packaged)}"
                )
    return Path(name)


socket_option = click.option(
    "--socket", type=FILE, callback=_chosen_socket, help="The control socket (or FUNFAIR_SOCKET)."
)
config_option = click.option(
    "--config",
    type=click.Path(readable=False),
    metavar="FILE",
    callback=_chosen_config,
    help="The config file, or the name of a packaged one, such as starter.",
)
set_option = click.option(
    "--set", "overrides", multiple=True, metavar="KEY=VALUE", help="Override a key of the config."
)


def with_client(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command --socket, and a connected client as its first argument."""

    @socket_option
    @functools.wraps(command)
    def connected(socket: Path | None, **arguments: Any) -> None:
        from funfair.daemon.client.blocking import Client, ClientError  # `run` needs neither

        try:
            with Client(socket) as client:
                command(client, **arguments)
        except ClientError as error:
            lines = str(error).split("\n") if error.name.endswith("BadConfig") else [error]
            failure = click.ClickException("\n".join(map(printable, lines)))
            if error.name.endswith("BadConfig"):
                failure.exit_code = EXIT_STATUS  # type: ignore[misc,unused-ignore]
            raise failure from error

    return connected


@contextlib.contextmanager
def config_mistakes() -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        for mistake in error.args:
            click.echo(printable(mistake), err=True)
        raise SystemExit(EXIT_STATUS) from error


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise click.ClickException(f"cannot write {path}: {error.strerror or error}") from error
