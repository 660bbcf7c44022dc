"""`funfair panel` and `funfair demo`."""

import os
import secrets
from pathlib import Path
from typing import Any

import click

from funfair.daemon.cli.options import socket_option
from funfair.daemon.cli.run import daemon_options, run_daemon
from funfair.daemon.cli.venue import require_paho
from funfair.daemon.demo.local_broker import find_mosquitto
from funfair.daemon.mqtt.broker import BrokerError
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
    """Serve the panel, a web page that shows and controls the running cabinet.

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
@click.option("--port", type=PORT, help=f"By default {USUAL_PORT}, or the next that is free.")
@click.option("--pair", is_flag=True, help="Run two cabinets that play each other.")
@click.option("--venue", is_flag=True, help="Run three that share scores. Needs Mosquitto.")
def demo(host: str, port: int | None, pair: bool, venue: bool, **options: Any) -> None:
    """Play the simulated cabinet in a browser."""
    from funfair.daemon.demo.demo import VENUE_NAMES, run_demo

    if pair and venue:
        raise click.UsageError("choose --pair or --venue")
    if (pair or venue) and options["real"]:
        raise click.UsageError("two cabinets cannot share a real device; leave out --real")
    mosquitto = _mosquitto() if venue else None
    token = os.environ.get(TOKEN_VARIABLE)
    if not token and host not in LOCAL_NAMES:
        token = secrets.token_urlsafe(12)
    onwards = [*range(USUAL_PORT, USUAL_PORT + 10), 0]
    try:
        doors = [Door.open(host, onwards if port is None else [port], token)]
        while len(doors) < (len(VENUE_NAMES) if venue else 1 + pair):
            doors.append(Door.open(host, [min(doors[-1].port + 1, 65535), 0], token))
        raise SystemExit(run_demo(run_daemon, doors, options, mosquitto))
    except (AddressError, BrokerError) as error:
        raise click.ClickException(str(error)) from error


def _mosquitto() -> str:
    require_paho()
    if not (found := find_mosquitto()):
        raise click.ClickException(
            "a venue needs Mosquitto; run `sudo apt install mosquitto` or `brew install mosquitto`"
        )
    return found
