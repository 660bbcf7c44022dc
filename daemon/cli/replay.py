"""`funfair replay`."""

import logging
from pathlib import Path

import click

from funfair.daemon.cli.game_option import game_option, games_with
from funfair.daemon.cli.options import FILE, writing
from funfair.daemon.escaping import printable, printable_traceback


@click.command()
@click.argument("file", type=FILE)
@click.option("--gif", type=FILE, help="Also save the play as an animation.")
@game_option
def replay(file: Path, gif: Path | None, games: tuple[Path, ...]) -> None:
    """Run a recording again, and check its outputs.

    The exit status is 1 if the result or the outputs differ, or if the game raises. A changed
    picture is reported, but is no failure.
    """
    from funfair.daemon.tools import replay as replaying
    from funfair.daemon.tools.gif import Camera

    if gif and gif.exists() and file.exists() and gif.samefile(file):
        raise click.UsageError(f"--gif {gif} would overwrite the recording; give another name")
    if gif and gif.suffix.lower() == ".jsonl":
        raise click.UsageError(f"--gif {gif} is named like a recording; end its name with .gif")
    logging.disable()
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    try:
        recording = replaying.read_recording(file, games_with(games))
        cameras = {screen: Camera(recording.seconds) for screen in recording.screens if gif}
        replayed = replaying.replay(recording, cameras)
    except replaying.RecordingError as error:
        raise click.ClickException(printable(f"{file} {error}")) from error

    ending = "the recording is cut off there"
    if (end := recording.end) is not None:
        ending = end.outcome + ("" if end.score is None else f", score {end.score}")
    name = recording.initial.name
    verdict = "the outputs are identical for"
    if replayed.not_compared:
        verdict = "it ends as it did, after" if end else "it plays for"
    click.echo(printable(f"{name}: {verdict} {recording.seconds:.1f} s ({ending})."))
    for note in replayed.not_compared:
        click.echo(note)
    if gif:
        camera = next((cameras[s] for s in ("lcd", "matrix") if not cameras[s].empty), None)
        if camera is None:
            raise click.ClickException("this play drew on no screen, so there is nothing to film")
        with writing(gif):
            camera.save(gif)
    if replayed.error is not None:
        click.echo(printable_traceback(replayed.error), err=True)
        raise click.ClickException(f"the game raised again: {replayed.error!r}")
