"""`funfair card`."""

import tempfile
from pathlib import Path

import click

from funfair.daemon import VERSION, paths
from funfair.daemon.card import layout, prepare
from funfair.daemon.card.layout import CardError
from funfair.daemon.card.owners_files import OwnersFiles, pictures_named, with_line_number
from funfair.daemon.card.report import lines_of
from funfair.daemon.cli.options import config_mistakes, config_option
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.escaping import printable


@click.command()
@click.argument("boot", metavar="DIR", type=click.Path(True, file_okay=False, path_type=Path))
@config_option
@click.option(
    "--backup",
    type=click.Path(True, dir_okay=False, path_type=Path),
    help="Make the card from this backup of another, with its scores.",
)
def card(boot: Path, config: Path | None, backup: Path | None) -> None:
    """Put Funfair on an SD card, so that the Pi sets itself up.

    DIR is the drive called bootfs, on a card that Raspberry Pi Imager has written. Run it again
    with a newer Funfair to upgrade. A config that is on the card stays, unless you name another.
    """
    folder = boot / layout.FOLDER
    try:
        with tempfile.TemporaryDirectory() as scratch:
            prepare.require_boot_partition(boot)
            new = _from_backup(backup, folder, Path(scratch, "backup")) if backup else {}
            owners = OwnersFiles(folder)
            if config is None and layout.CONFIG not in new | owners.files:
                if any(note.lower().startswith(layout.CONFIG) for note in owners.notes):
                    raise CardError(*owners.notes)
                config = paths.packaged_configs()["starter"]
            if config:
                new |= {layout.CONFIG: config, **pictures_named(config)}
            # What is wrong in a backup can be mended only once it is on the card.
            faults = _check(OwnersFiles(folder, new), Path(scratch, "settings"), bool(backup))
            kept = prepare.write_card(boot, new)
    except (CardError, OSError) as error:
        raise click.ClickException("\n".join(map(printable, lines_of(error)))) from error
    for warning in (*owners.notes, *(f"{each}; mend or delete it first" for each in faults)):
        click.echo(f"Warning: {printable(warning)}", err=True)
    for path in kept:
        click.echo(f"What was there before is in {path}")
    click.echo(f"Funfair {VERSION} is on the card, and {folder / layout.CONFIG} is valid.")
    click.echo("Eject the card, put it in the Pi, and switch on. It needs the internet this once.")


def _from_backup(backup: Path, folder: Path, scratch: Path) -> dict[str, Path]:
    from funfair.daemon.storage.backup import BackupError, unpack_backup
    from funfair.daemon.storage.contents import top_name

    if (folder / layout.REPORT).exists():
        raise CardError(
            "a backup is restored only at a card's first start, and this card has had that; copy "
            f"its folder {layout.FOLDER} to your computer, and write the card afresh"
        )
    try:
        parts = unpack_backup(backup, scratch)
    except BackupError as error:
        raise CardError(str(error)) from error
    files = OwnersFiles(scratch).files
    owners = {name: path for name, path in files.items() if parts[top_name(name)].beside_config}
    return owners | {layout.BACKUP: backup}


def _check(owners: OwnersFiles, settings: Path, may_have_faults: bool) -> list[str]:
    """Check the files as the Pi will have them, before any is written. Returns the faults."""
    from funfair.daemon.card.check import examine

    owners.copy(owners.files, settings)
    config = settings / layout.CONFIG
    mistakes, faults, _ = examine(config)
    with config_mistakes():
        if mistakes or (faults and not may_have_faults):
            raise ConfigError(*(with_line_number(line, config) for line in mistakes + faults))
    return faults
