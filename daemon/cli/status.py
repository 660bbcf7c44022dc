"""The commands that only look: status, watch and games."""

import contextlib
import json
from datetime import datetime, timedelta
from typing import Any

import click

from funfair.daemon.cli.options import with_client
from funfair.daemon.cli.printing import print_table
from funfair.daemon.client.blocking import Client
from funfair.daemon.client.health import troubles
from funfair.daemon.escaping import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")


@click.command()
@click.option("--check", is_flag=True, help="Print one line, and exit with 1 if anything is wrong.")
@json_option
@with_client
def status(client: Client, check: bool, as_json: bool) -> None:
    """Show the game, the devices and the live figures."""
    reply = client.call("control.Status")
    wrong = troubles(reply)
    if as_json:
        click.echo(json.dumps(reply))
    elif check:
        click.echo(printable("; ".join(wrong)) or "All is well.")
    else:
        _print_status(reply)
    if check and wrong:
        raise SystemExit(1)


def _print_status(reply: dict[str, Any]) -> None:
    figures, result = reply["performance"], reply["last_result"]
    latency = figures["input_latency_ms"]
    errors = [f"{bus['errors']} on {bus['name']}" for bus in figures["buses"] if bus["errors"]]
    opens = reply.get("opens_at")
    rows = [
        ("Game", _headline(reply)),
        ("Opens", opens and f"{datetime.fromisoformat(opens).astimezone():%A %Y-%m-%d %H:%M}"),
        ("Details", _details(reply)),
        ("Last result", result and _result(result)),
        ("Credits", reply.get("credits")),
        ("Coins taken", reply.get("coins")),
        ("Volume", reply["volume"]),
        (
            "Frames",
            "{frame_rate_hz:g} a second; {late_frames} of {frames} late".format(**figures),
        ),
        ("Input latency", None if latency is None else f"{latency:g} ms"),
        ("Bus errors", ", ".join(errors) or "none"),
        ("Funfair", f"{reply['version']}, up {timedelta(seconds=int(reply['uptime_seconds']))}"),
        *(("Problem", problem) for problem in reply["problems"]),
    ]
    print_table(("", ""), (row for row in rows if row[1] not in (None, "")))
    click.echo()
    print_table(
        ("Device", "State", "", ""),
        (
            (each["name"], each["state"], "simulated" * each["simulated"], each["detail"])
            for each in reply["devices"]
        ),
    )


@click.command()
@json_option
@with_client
def watch(client: Client, as_json: bool) -> None:
    """Print a line at each change, until Ctrl-C."""
    with contextlib.suppress(KeyboardInterrupt):
        for reply in client.stream("control.Watch"):
            down = [f"({d['name']} is down)" for d in reply["devices"] if d["state"] == "down"]
            line = "  ".join([_headline(reply), _details(reply), *down])
            click.echo(json.dumps(reply) if as_json else printable(line))


@click.command()
@json_option
@with_client
def games(client: Client, as_json: bool) -> None:
    """List the games, and whether each can run."""
    reply = client.call("control.ListGames")
    if as_json:
        click.echo(json.dumps(reply))
        return
    rows = (
        (game["name"], game["title"], game["best"], _readiness(game)) for game in reply["games"]
    )
    print_table(("Name", "Title", "Best", ""), rows)


def _headline(reply: dict[str, Any]) -> str:
    because = reply["paused_because"] or ("closed" if reply.get("open") is False else None)
    return f"{reply['game']}, {reply['phase']}" + (f" ({because})" if because else "")


def _details(reply: dict[str, Any]) -> str:
    known = ((key, value) for key, value in reply["details"].items() if value is not None)
    return " ".join(f"{key}={json.dumps(value, separators=(',', ':'))}" for key, value in known)


def _result(result: dict[str, Any]) -> str:
    score = "" if result["score"] is None else f", score {result['score']}"
    player = f", by {result['player']}" if result["player"] else ""
    return f"{result['game']}, {result['outcome']}{score}{player}"


def _readiness(game: dict[str, Any]) -> str:
    if game["lacking"]:
        return f"needs {', '.join(game['lacking'])}"
    if game["down"]:
        return f"waits for {', '.join(game['down'])}"
    return "ready" if game["offered"] else "ready, but not offered"
