"""`funfair panel` and `funfair demo`."""

import os
import secrets
from pathlib import Path
from typing import Any

import click

from funfair.daemon.cli.options import socket_option
from funfair.daemon.cli.run import daemon_options
from funfair.daemon.panel.address import LOCAL_NAMES, TOKEN_VARIABLE, USUAL_PORT, AddressError, Door

PORT = click.IntRange(0, 65535)
host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="The address to listen on."
)


@click.command()
@socket_option
@host_option
@click.option("--port", type=PORT, default=USUAL_PORT, show_default=True)
def panel(socket: Path | None, host: str, port: int) -> None:
    """Serve a page that shows and works the running cabinet.

    On any address but 127.0.0.1 it needs a token, in FUNFAIR_PANEL_TOKEN.
    """
    try:
        door = Door.open(host, [port], os.environ.get(TOKEN_VARIABLE))
    except AddressError as error:
        raise click.ClickException(str(error)) from error

    from funfair.daemon.panel.server import run_panel

    run_panel(door, socket, on_ready=lambda: click.echo(f"The panel is at {door.url}"))


@click.command()
@daemon_options
@host_option
@click.option("--port", type=PORT, help=f"Left out, {USUAL_PORT} or the next that is free.")
@click.option("--pair", is_flag=True, help="Two cabinets, which play each other.")
def demo(host: str, port: int | None, pair: bool, **options: Any) -> None:
    """Play the simulated cabinet in a browser."""
    if pair and options["real"]:
        raise click.UsageError("two cabinets cannot share a real device; leave out --real")
    token = os.environ.get(TOKEN_VARIABLE)
    if not token and host not in LOCAL_NAMES:
        token = secrets.token_urlsafe(12)
    onwards = [*range(USUAL_PORT, USUAL_PORT + 10), 0]
    try:
        doors = [Door.open(host, onwards if port is None else [port], token)]
        if pair:
            doors.append(Door.open(host, [min(doors[0].port + 1, 65535), 0], token))
    except AddressError as error:
        raise click.ClickException(str(error)) from error

    from funfair.daemon.panel.demo import run_demo

    raise SystemExit(run_demo(doors, options))
