"""`funfair sim boat` and `funfair sim rival`: the pond behind the simulated radio."""

from typing import Any

import click

from funfair.daemon.cli.options import with_client
from funfair.daemon.client.blocking import Client

TEAM = click.IntRange(1, 99)
COLUMNS, ROWS = 40, 12
ARROWS = "→↗↑↖←↙↓↘"


@click.command()
@click.argument("numbers", nargs=-1, type=TEAM)
@click.option("--loss-percent", type=click.FloatRange(0, 100), help="The share of packets to lose.")
@click.option(
    "--mutiny-seconds", type=click.FloatRange(1, 600), help="How long a mutiny takes to succeed."
)
@with_client
def boat(client: Client, numbers: tuple[int, ...], **conditions: float | None) -> None:
    """Show the pond and its boats. With NUMBERS, put just those boats on it."""
    value: dict[str, object] = {
        key: given for key, given in conditions.items() if given is not None
    }
    if numbers:
        value["boats"] = numbers
    client.call("sim.Set", device="radio", value=value)
    boats = client.call("sim.Get", device="radio")["value"]["boats"]
    click.echo("\n".join([*_chart(boats), *map(_describe, boats)]))


@click.command()
@click.argument("team", type=TEAM, default=9)
@click.option("--leave", is_flag=True, help="Send the rival home.")
@with_client
def rival(client: Client, team: int, leave: bool) -> None:
    """Add a rival coach, who races you for each free boat. TEAM is 9 unless given."""
    client.call("sim.Set", device="radio", value={"rival": None if leave else team})


def _chart(boats: list[dict[str, Any]]) -> list[str]:
    water = [[" "] * COLUMNS for _ in range(ROWS)]
    for each in boats:
        mark = f"{each['number']}{ARROWS[round(each['heading_degrees'] / 45) % 8]}"
        column = round(each["x"] * (COLUMNS - len(mark)))
        water[round(each["y"] * (ROWS - 1))][column : column + len(mark)] = mark
    return [f"╭{'─' * COLUMNS}╮", *(f"│{''.join(row)}│" for row in water), f"╰{'─' * COLUMNS}╯"]


def _describe(boat: dict[str, Any]) -> str:
    if boat["state"] == "available":
        return f"boat {boat['number']}: available"
    doing = "mutiny against" if boat["state"] == "mutiny" else "commanded by"
    return (
        f"boat {boat['number']}: {doing} coach {boat['coach']} ({boat['team_colour']}), "
        f"speed {boat['speed']:.0%}, morale {boat['morale']}"
    )
