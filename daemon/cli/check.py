"""`funfair check`."""

import json
from pathlib import Path

import click

from funfair.daemon import paths
from funfair.daemon.cli.game_option import game_option
from funfair.daemon.cli.options import FILE, config_mistakes, config_option, set_option, writing
from funfair.daemon.cli.printing import print_table
from funfair.daemon.escaping import printable
from funfair.drivers.core.pins import HEADER


@click.command()
@config_option
@set_option
@game_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for a script.")
@click.option("--picture", type=FILE, metavar="FILE.svg", help="Also draw the header's wires.")
def check(
    config: Path | None,
    overrides: tuple[str, ...],
    games: tuple[Path, ...],
    as_json: bool,
    picture: Path | None,
) -> None:
    """Check a config, and print its wiring."""
    from funfair.daemon.config.advice import advice
    from funfair.daemon.config.loader import Source, load_config

    if picture and picture.suffix.lower() != ".svg":
        raise click.BadParameter("the name must end in .svg", param_hint="--picture")
    path = config or paths.SYSTEM_CONFIG
    with config_mistakes():
        checked = load_config(Source(path, overrides, games=games))
    warnings = [*checked.warnings, *advice(checked)]
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)
    if picture:
        from funfair.daemon.tools.wiring_picture import draw

        with writing(picture):
            picture.write_bytes(draw(path.name, checked.devices, checked.claims))
    first = checked.setup.first_game
    playable = [
        name
        for name, game in checked.setup.games.items()
        if not game.lacking and (game.on_select or name == first)
    ]
    wiring = [
        (device, claim.shared_as or claim.key, str(claim.resource), _header_pin(claim.gpio))
        for device, claim in checked.claims
    ]
    if as_json:
        rows = [
            dict(zip(("device", "use", "resource", "header_pin"), row, strict=True))
            for row in wiring
        ]
        summary = {"game": first, "games": playable, "warnings": warnings}
        click.echo(json.dumps({**summary, "devices": list(checked.devices), "wiring": rows}))
        return
    print_table(("Device", "Use", "Takes", "Header pin"), wiring)
    click.echo(f"\nThe config is valid. It starts with {first}, ", nl=False)
    click.echo(f"and can play {', '.join(playable)}.")


def _header_pin(gpio: int | None) -> int | None:
    return None if gpio is None else HEADER[gpio]
