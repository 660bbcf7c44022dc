"""`funfair mqtt` and `funfair venue`."""

import asyncio
import contextlib
import functools
import importlib.util
import json
import logging
import os
import signal
import sys
from collections.abc import Callable, Coroutine
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import FILE, FOLDER, socket_option
from funfair.daemon.cli.printing import print_table
from funfair.daemon.mqtt.broker import PASSWORD_VARIABLE, Broker, BrokerError

Command = Callable[..., None]


def require_paho() -> None:
    if not (importlib.util.find_spec("paho") and importlib.util.find_spec("paho.mqtt.enums")):
        raise click.ClickException("this needs paho-mqtt 2; run `pip install 'paho-mqtt>=2'`")


def with_broker(command: Command) -> Command:
    """Give the command the broker's options, and a `Broker` as its first argument."""

    def option(name: str, **more: Any) -> Callable[[Command], Command]:
        variable = f"FUNFAIR_MQTT_{name.upper().replace('-', '_')}"
        return click.option(f"--{name}", envvar=variable, show_envvar=True, **more)

    @option("broker", required=True, metavar="HOST:PORT")
    @option("user", help=f"The user name. Put its password in {PASSWORD_VARIABLE}.")
    @option("tls", is_flag=True, help="Use TLS, as port 8883 does anyway.")
    @option("ca-file", type=FILE, help="Use TLS, and trust this certificate alone.")
    @functools.wraps(command)
    def joined(broker: str, user: str | None, tls: bool, ca_file: Path | None, **rest: Any) -> None:
        password = os.environ.get(PASSWORD_VARIABLE)
        if user and password is None and sys.stdin.isatty():
            password = click.prompt("Password", hide_input=True, err=True)
        try:
            found = Broker.at(broker, tls, ca_file, user, password)
        except BrokerError as error:
            raise click.UsageError(str(error)) from error
        require_paho()
        command(found, **rest)

    return joined


@click.command()
@with_broker
@socket_option
@click.option("--state-dir", type=FOLDER, help="Where to note which plays have been sent.")
def mqtt(broker: Broker, socket: Path | None, state_dir: Path | None) -> None:
    """Join the running cabinet to an MQTT broker, a venue and Home Assistant."""
    from funfair.daemon.mqtt.bridge import Bridge

    stamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    logging.basicConfig(level=logging.INFO, format=f"{stamp}%(message)s", datefmt="%H:%M:%S")
    bridge = Bridge(broker, socket, state_dir or paths.user_state() / "mqtt")
    asyncio.run(_until_signalled(bridge.run()))


async def _until_signalled(work: Coroutine[None, None, None]) -> None:
    task = asyncio.create_task(work)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        await task


@click.command()
@with_broker
@click.option("--today", is_flag=True, help="Show today's boards.")
@click.option("--forget", "gone", metavar="NAME", help="Remove a cabinet that has gone for good.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")
def venue(broker: Broker, today: bool, gone: str | None, as_json: bool) -> None:
    """List every cabinet on a broker, its health, and the venue's boards."""
    from funfair.daemon.mqtt.survey import forget, survey

    try:
        if gone is not None:
            asyncio.run(forget(broker, gone))
            return
        found = asyncio.run(survey(broker, today))
    except BrokerError as error:
        raise click.ClickException(str(error)) from error
    if as_json:
        click.echo(json.dumps(found))
    elif found["cabinets"]:
        _print_venue(found)
    else:
        click.echo(f"No cabinet has joined the broker at {broker}.")


def _print_venue(found: dict[str, Any]) -> None:
    print_table(
        ("Cabinet", "Health", "Game", "Plays today", ""), map(_cabinet_row, found["cabinets"])
    )
    click.echo()
    rows = [
        (each["game"], each["score"], each["player"], each["cabinet"], _local(each["ended_at"]))
        for each in found["scores"]
    ]
    if rows:
        print_table(("Game", "Score", "Player", "Cabinet", "When"), rows)
    else:
        click.echo("No scores yet.")


def _cabinet_row(cabinet: dict[str, Any]) -> tuple[object, ...]:
    problems = "; ".join(cabinet["problems"])
    if not cabinet["online"]:
        return cabinet["name"], "offline", None, None, problems and f"last heard: {problems}"
    doing = cabinet["phase"] if cabinet["open"] or cabinet["phase"] == "playing" else "closed"
    game = cabinet["game"] and f"{cabinet['game']}, {doing}"
    return cabinet["name"], "problem" if problems else "ok", game, cabinet["plays_today"], problems


def _local(utc: str) -> str:
    try:
        return f"{datetime.fromisoformat(utc).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):  # another cabinet's clock may say anything
        return utc
