"""`funfair sim`: the simulated world, in plain words."""

import json
import math
import time

import click

from funfair.daemon.cli import LazyGroup, remember_socket
from funfair.daemon.cli.options import with_client
from funfair.daemon.client.blocking import Client

DIRECTIONS = {"level": (0, 0), "left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
TAP_SECONDS = 0.12
STICK = click.FloatRange(-1, 1)
NEGATIVE_NUMBERS = {"ignore_unknown_options": True}


@click.group(
    cls=LazyGroup,
    lazy={"card": "sim_cards:card", "boat": "sim_boats:boat", "rival": "sim_boats:rival"},
)
@click.option("--socket", callback=remember_socket, expose_value=False, hidden=True)
def sim() -> None:
    """Control the simulated devices, and give them faults."""


@sim.command()
@click.argument("button")
@click.option(
    "--seconds", type=click.FloatRange(0, 60), default=TAP_SECONDS, help="How long to hold it."
)
@with_client
def press(client: Client, button: str, seconds: float) -> None:
    """Press a simulated button, and let it go."""
    button = button.lower()
    _hold(client, "buttons", {button: True}, seconds, then={button: False})


@sim.command()
@click.argument("direction", nargs=-1, required=True, type=click.Choice(list(DIRECTIONS)))
@click.option("--degrees", type=click.FloatRange(0, 90), default=20, show_default=True)
@with_client
def tilt(client: Client, direction: tuple[str, ...], degrees: float) -> None:
    """Tip the cabinet so that a ball rolls that way: `tilt down right`."""
    x, y = (sum(DIRECTIONS[word][axis] for word in direction) for axis in (0, 1))
    length = math.hypot(x, y)
    angle = math.radians(degrees) if length else 0.0
    share = math.sin(angle) / (length or 1)
    value = {"x": x * share, "y": y * share, "z": math.cos(angle)}
    client.call("sim.Set", device="accelerometer", value=value)


@sim.command()
@click.option("--seconds", type=click.FloatRange(0, 60), default=1.5, show_default=True)
@with_client
def shake(client: Client, seconds: float) -> None:
    """Shake the cabinet."""
    _hold(client, "accelerometer", {"x": 1.8, "y": 1.4, "z": 1}, seconds, then={"z": 1})


@sim.command()
@click.argument("x", type=click.IntRange(0, 319))
@click.argument("y", type=click.IntRange(0, 239))
@with_client
def touch(client: Client, x: int, y: int) -> None:
    """Tap the LCD at a pixel."""
    _hold(client, "touch", {"x": x, "y": y}, TAP_SECONDS, then={})


@sim.command()
@click.argument("lux", type=click.FloatRange(0, 200_000))
@with_client
def light(client: Client, lux: float) -> None:
    """Set the room's light: 50 is dim, 2000 is bright."""
    client.call("sim.Set", device="light", value={"lux": lux})


@sim.command(context_settings=NEGATIVE_NUMBERS)
@click.argument("speed", type=STICK)
@click.argument("turn", type=STICK, default=0)
@click.argument("aux", type=STICK, default=0)
@with_client
def sticks(client: Client, **positions: float) -> None:
    """Set the sticks, each from -1 to 1. Forward and anticlockwise are positive."""
    client.call("sim.Set", device="sticks", value=positions)


@sim.command("set")
@click.argument("device")
@click.argument("values", nargs=-1, required=True, metavar="KEY=VALUE...")
@with_client
def set_inputs(client: Client, device: str, values: tuple[str, ...]) -> None:
    """Set the inputs of any simulated device. Each value is JSON, such as 3 or true."""
    try:
        value = {key: json.loads(text) for key, _, text in (each.partition("=") for each in values)}
    except json.JSONDecodeError as error:
        raise click.UsageError(f"{error.doc!r} is not JSON; write KEY=3 or KEY=true") from error
    client.call("sim.Set", device=device, value=value)


@sim.command()
@click.argument("device")
@with_client
def show(client: Client, device: str) -> None:
    """Print what a simulated device has received."""
    click.echo(json.dumps(client.call("sim.Get", device=device)["value"], ensure_ascii=False))


def _add_fault_command(name: str, kind: str, summary: str) -> None:
    @sim.command(name, help=summary)
    @click.argument("device")
    @with_client
    def command(client: Client, device: str) -> None:
        client.call("sim.Fault", device=device, kind=kind)


_add_fault_command("unplug", "absent", "Unplug a device.")
_add_fault_command("hang", "hang", "Make a device's transfers block.")
_add_fault_command("noise", "noise", "Garble a device's replies.")
_add_fault_command("plug", "none", "Plug a device in again, and end its fault.")


def _hold(client: Client, device: str, value: object, seconds: float, then: object) -> None:
    client.call("sim.Set", device=device, value=value)
    try:
        time.sleep(seconds)
    finally:
        client.call("sim.Set", device=device, value=then)
