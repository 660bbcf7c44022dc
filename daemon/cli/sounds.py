"""`funfair sounds`."""

import re
from pathlib import Path

import click

from funfair.daemon.cli.game_option import game_option, games_with
from funfair.daemon.cli.options import FOLDER, writing


@click.command()
@click.argument("folder", metavar="DIR", type=FOLDER)
@game_option
def sounds(folder: Path, games: tuple[Path, ...]) -> None:
    """Write the games' tracks to the MP3 module's card.

    A track that is on the card already stays, so you can put your own in its place.
    """
    from rich.progress import track as with_progress

    from funfair.daemon.storage.files import replace_file
    from funfair.daemon.tools.mp3 import encode_mp3
    from funfair.drivers.sound.yx5300 import place_on_card

    tracks = games_with(games).tracks
    places: dict[tuple[int, int], int] = {}
    for number in sorted(tracks):
        if (first := places.setdefault(place_on_card(number), number)) != number:
            raise click.ClickException(
                f"by chance, {tracks[first].name} and {tracks[number].name} have the same place "
                "on the card; make any small change to one of them"
            )
    missing = {}
    with writing(folder):
        for (subfolder, file), number in places.items():
            target = folder / f"{subfolder:02}"
            # The module goes by a name's first three digits alone.
            if not any(target.glob(f"{file:03}*.[mM][pP]3")):
                name = re.sub(r"[^a-z0-9]+", "-", tracks[number].name.lower())[:40]
                missing[target / f"{file:03}-{name}.mp3"] = tracks[number]
        for path in with_progress(missing, "Synthesising", transient=True):
            replace_file(path, encode_mp3(missing[path]))
    kept = len(tracks) - len(missing)
    click.echo(f"Wrote {len(missing)} tracks to {folder}" + f", and kept {kept}" * bool(kept) + ".")
