"""The commands that steer a running cabinet."""

import base64
import re
from pathlib import Path

import click

from funfair.daemon.cli.options import FILE, with_client, writing
from funfair.daemon.client.blocking import Client


def _plain(method: str, summary: str) -> click.Command:
    @click.command(re.sub(r"\B(?=[A-Z])", "-", method).lower(), help=summary)
    @with_client
    def command(client: Client) -> None:
        client.call(f"control.{method}")

    return command


pause = _plain("Pause", "Pause the game.")
resume = _plain("Resume", "Go on after a pause.")
stop = _plain("Stop", "End the game, and stop the pump, the coils and all sound.")
open_cabinet = _plain("Open", "Open the cabinet now, until the end of its next opening hours.")
bring_back = _plain("BringBack", "Bring back the games that were set aside for freezing.")
reload = _plain("Reload", "Read the config again. If it has a mistake, nothing changes.")


@click.command()
@click.option("--player", metavar="NAME", help="Store the score under this name.")
@click.option(
    "--seed", type=click.IntRange(-(2**53), 2**53), help="The same seed gives the same puzzle."
)
@with_client
def start(client: Client, player: str | None, seed: int | None) -> None:
    """Start the chosen game."""
    if player is not None and not (0 < len(player) <= 24 and player.isprintable()):
        raise click.BadParameter("a name is 1 to 24 characters on one line", param_hint="--player")
    client.call("control.Start", player=player, seed=seed)


@click.command("close")
@click.option("--until", metavar="DATE", help="The day on which it opens again, as in 2027-01-06.")
@with_client
def close_cabinet(client: Client, until: str | None) -> None:
    """Close the cabinet now, until its next opening hours or until a date."""
    client.call("control.Close", until=until)


@click.command()
@click.argument("game")
@with_client
def select(client: Client, game: str) -> None:
    """Choose the game."""
    client.call("control.Select", game=game)


@click.command()
@click.argument("button")
@click.option("--seconds", type=click.FloatRange(0, 10), help="How long to hold it.")
@with_client
def press(client: Client, button: str, seconds: float | None) -> None:
    """Press a button."""
    client.call("control.Press", button=button, seconds=seconds)


@click.command()
@click.argument("level", type=click.IntRange(0, 30))
@with_client
def volume(client: Client, level: int) -> None:
    """Set the volume, from 0 to 30."""
    client.call("control.SetVolume", volume=level)


@click.command()
@click.argument("code", required=False)
@with_client
def language(client: Client, code: str | None) -> None:
    """Switch to one of the config's languages, such as de. With no CODE, print the present one."""
    status = client.call("control.Status")
    if code is None:
        click.echo(status["language"])
    elif code.replace("-", "_").lower() in map(str.lower, status["languages"]):
        client.call("control.SetLanguage", language=code)
    else:
        known = ", ".join(status["languages"])
        raise click.ClickException(f"{code!r} is not among the config's languages: {known}")


@click.command("add-credits")
@click.argument("count", type=click.IntRange(1, 1000), default=1)
@with_client
def add_credits(client: Client, count: int) -> None:
    """Add credits, on a cabinet that takes coins."""
    client.call("control.AddCredits", count=count)


@click.command()
@click.argument("file", type=FILE)
@click.option("--display", type=click.Choice(["matrix", "lcd"]), help="By default, the matrix.")
@with_client
def screenshot(client: Client, file: Path, display: str | None) -> None:
    """Save what a screen shows, as a PNG."""
    if display is None:
        devices = {device["name"] for device in client.call("control.Status")["devices"]}
        display = "lcd" if "lcd" in devices and "matrix" not in devices else "matrix"
    png = base64.b64decode(client.call("control.Screenshot", display=display)["png"])
    with writing(file):
        file.write_bytes(png)
