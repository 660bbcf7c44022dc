"""`funfair doctor` and `funfair boot-settings`."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import FOLDER, config_mistakes, config_option, socket_option
from funfair.daemon.cli.printing import print_table
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.escaping import printable

if TYPE_CHECKING:
    from funfair.daemon.doctor.problem import Problem


@click.command()
@config_option
@socket_option
def doctor(config: Path | None, socket: Path | None) -> None:
    """Find out why the cabinet does not work, and print the fix."""
    from funfair.daemon.config.advice import advice
    from funfair.daemon.config.loader import Source, load_config
    from funfair.daemon.doctor import live
    from funfair.daemon.doctor.checks import CHECKS
    from funfair.daemon.doctor.machine import Machine
    from funfair.daemon.doctor.problem import Doubt, Problem
    from funfair.daemon.doctor.requirements import Requirements

    try:
        checked = load_config(Source(config or paths.SYSTEM_CONFIG))
    except ConfigError as error:
        # Every other check starts from the wiring.
        fix = "correct that, and run the doctor again"
        _report("Config", [Problem(mistake, fix) for mistake in error.args])
        raise SystemExit(1) from error
    machine, needs = Machine(), Requirements(checked.devices)
    warnings = (warning.partition("; ") for warning in advice(checked))
    found = _report(
        "Config", [Doubt(what, fix or "see docs/wiring.md") for what, _, fix in warnings]
    )
    found += sum(_report(title, check(machine, needs)) for title, check in CHECKS.items())
    found += _report("Devices", live.devices(socket, checked.devices))
    if found:
        click.echo(f"\nProblems found: {found}. Start with the first, which may cause the others.")
        raise SystemExit(1)
    click.echo("\nNo problem found. To try each button, light and sound: funfair selftest")


def _report(title: str, findings: "Iterable[Problem]") -> int:
    """Returns how many of the findings are more than doubts."""
    from funfair.daemon.doctor.problem import Doubt

    found = list(findings)
    problems = [each for each in found if not isinstance(each, Doubt)]
    verdict = click.style("note", "yellow") if found else click.style("ok  ", "green")
    click.echo(f"{click.style('FAIL', 'red', bold=True) if problems else verdict}  {title}")
    for each in found:
        click.echo(f"      {printable(each.what)}\n        fix: {printable(each.fix)}")
    return len(problems)


@click.command("boot-settings")
@config_option
@click.option("--apply", is_flag=True, help="Change the boot files, and keep a backup of each.")
@click.option("--boot-dir", type=FOLDER, help="Where config.txt is, if not in /boot/firmware.")
def boot_settings(config: Path | None, apply: bool, boot_dir: Path | None) -> None:
    """Show the boot settings that the wiring needs."""
    from funfair.daemon.config.loader import load_devices
    from funfair.daemon.doctor import boot_settings as boot
    from funfair.daemon.doctor.config_txt import board_of
    from funfair.daemon.doctor.machine import Machine
    from funfair.daemon.doctor.requirements import Requirements

    with config_mistakes():
        needs = Requirements(load_devices(config or paths.SYSTEM_CONFIG))
    named = {"--config": config, "--boot-dir": boot_dir}
    again = shlex.join([*(f"{flag}={path}" for flag, path in named.items() if path), "--apply"])
    try:
        if not (apply or boot_dir or (boot.BOOT_FOLDER / "config.txt").exists()):
            click.echo(f"There is no {boot.BOOT_FOLDER}/config.txt here. A Pi would need", nl=False)
            changes = boot.from_scratch(needs)
            click.echo(":\n" if changes else " no change.")
            if changes:
                print_table(("File", "Do", "Setting", "Why"), changes)
            return
        # A folder that is named may be on the card of another Pi.
        board = None if boot_dir else board_of(Machine().model)
        plan = boot.plan(needs, boot_dir or boot.BOOT_FOLDER, board)
        if plan.changes:
            print_table(("File", "Do", "Setting", "Why"), plan.changes)
        if plan.doubts:
            _report("Overlays", plan.doubts)
        if plan.clashes:
            clashes = "".join(f"\n  {clash.what}\n    fix: {clash.fix}" for clash in plan.clashes)
            raise boot.BootError(f"nothing was changed, as the wiring cannot work yet:{clashes}")
        if not plan.changes:
            click.echo("The boot files already suit the wiring.")
        elif apply:
            backups = " and ".join(map(str, plan.apply()))
            click.echo(f"\nDone, with a backup in {backups}. To finish: sudo reboot")
        else:
            click.echo(f"\nNothing was changed. To do it: sudo funfair boot-settings {again}")
    except boot.BootError as error:
        raise click.ClickException(str(error)) from error
