"""`funfair backup` and `funfair restore`."""

import contextlib
import signal
from collections.abc import Iterator
from pathlib import Path

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import FILE, FOLDER, socket_option
from funfair.daemon.client.blocking import Client, ClientError
from funfair.daemon.escaping import printable
from funfair.daemon.storage.backup import BackupError, write_backup
from funfair.daemon.storage.contents import CONFIG
from funfair.daemon.storage.replacement import UnfinishedError
from funfair.daemon.storage.restore import finish_restore, restore_backup, restore_settings

state_option = click.option(
    "--state-dir", type=FOLDER, help="The folder of scores and calibration."
)
config_option = click.option("--config", type=FILE, help="The config file.")


@click.command()
@click.argument("file", type=FILE)
@state_option
@config_option
@socket_option
def backup(file: Path, state_dir: Path | None, config: Path | None, socket: Path | None) -> None:
    """Save the config, games, scores, calibration, tunes and recordings in one file.

    It is safe during play. Without --state-dir, it asks the running daemon where its files are.
    """
    with _explained("no backup was written"):
        if state_dir is None and (in_use := _ask_daemon(socket)):
            state_dir, config = in_use[0], config or in_use[1]
        state_dir = state_dir or _usual_state_dir()
        if config is None and _usual_config(state_dir).exists():
            config = _usual_config(state_dir)
        names, notes, _ = write_backup(file, config, state_dir)
    click.echo(f"Wrote {file}, with {', '.join(names)}, from {state_dir}.")
    _warn(notes)


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--finish", is_flag=True, help="Only finish a restore that was cut off.")
@click.option(
    "--settings-only",
    is_flag=True,
    help="Take only the config, games, pictures and tunes, to make a second cabinet.",
)
@click.option("--name", help="With --settings-only, the name of this cabinet.")
@state_option
@config_option
def restore(
    file: Path | None,
    finish: bool,
    settings_only: bool,
    name: str | None,
    state_dir: Path | None,
    config: Path | None,
) -> None:
    """Bring back a backup, and set aside what it replaces.

    Stop the daemon first.
    """
    if finish == (file is not None):
        raise click.UsageError("name a backup, or else say --finish")
    if name is not None and not settings_only:
        raise click.UsageError("--name goes with --settings-only")
    state_dir = state_dir or _usual_state_dir()
    with _explained("nothing was restored"):
        if file is None:
            if not finish_restore(state_dir):
                click.echo("No restore was cut off.")
            return
        config = config or _usual_config(state_dir)
        if settings_only:
            restored = restore_settings(file, config, state_dir, name)
        else:
            restored = restore_backup(file, config, state_dir)
    for path in restored.placed:
        click.echo(f"Restored {path}")
    for path in restored.set_aside:
        click.echo(f"What was there before is in {path}")
    if settings_only:
        click.echo("Left out: scores, recordings, credits, calibration, and what staff had set.")
    _warn(restored.notes)
    if state_dir == paths.SYSTEM_STATE:
        click.echo("To finish: funfair check && sudo systemctl start funfair")


def _warn(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"Warning: {printable(note)}.", err=True)


def _ask_daemon(socket: Path | None) -> tuple[Path, Path] | None:
    """Its state folder and its config, or None if none is running and none was named."""
    try:
        client = Client(socket)
    except ClientError:
        if socket is None:
            return None
        raise
    with client:
        reply = client.call("storage.Paths")
        for problem in client.call("control.Status")["problems"]:
            click.echo(f"Warning: {printable(problem)}", err=True)
    return Path(reply["state_dir"]), Path(reply["config"])


def _usual_state_dir() -> Path:
    installed = paths.SYSTEM_CONFIG.exists() or paths.SYSTEM_STATE.exists()
    return paths.SYSTEM_STATE if installed else paths.user_state()


def _usual_config(state_dir: Path) -> Path:
    """Trying a backup out in another folder leaves the service's config alone."""
    is_the_services = state_dir.resolve() == paths.SYSTEM_STATE.resolve()
    return paths.SYSTEM_CONFIG if is_the_services else state_dir / CONFIG


@contextlib.contextmanager
def _explained(consequence: str) -> Iterator[None]:
    # On TERM, as on Ctrl-C, the work is undone and its hidden files are removed.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except UnfinishedError as error:
        raise click.ClickException(printable(str(error))) from error
    except OSError as error:
        cause = ": ".join(map(str, filter(None, [error.filename, error.strerror or error])))
        advice = "; try it with sudo" * isinstance(error, PermissionError)
        raise click.ClickException(printable(f"{consequence}: {cause}{advice}")) from error
    except (BackupError, ClientError) as error:
        raise click.ClickException(printable(f"{consequence}: {error}")) from error
    finally:
        signal.signal(signal.SIGTERM, earlier)
