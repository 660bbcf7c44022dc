"""The commands that systemd's units run."""

import socket as sockets
from pathlib import Path

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import socket_option
from funfair.daemon.safe_off import drive_low, note_path, read_note


@click.command("safe-off")
@socket_option
def safe_off(socket: Path | None) -> None:
    """Drive the pump, valve and buzzer low, and nothing more."""
    if socket is None:
        by_system = note_path(paths.SYSTEM_SOCKET).exists()
        socket = paths.SYSTEM_SOCKET if by_system else paths.user_socket()
    try:
        if not (pins := read_note(socket)):
            click.echo("safe-off: the daemon drove no real pump, valve or buzzer")
            return
        if not drive_low(pins, click.echo):
            raise SystemExit(1)
    except Exception as error:  # whatever went wrong, the pump may be running
        raise click.ClickException(f"safe-off failed; cut the 12 V supply: {error}") from error


@click.command("matrix-helper", hidden=True)
def matrix_helper() -> None:
    """Run the matrix library for the connection that systemd passes in."""
    from systemd.daemon import listen_fds

    from funfair.drivers.matrix.helper import serve

    if len(descriptors := listen_fds()) != 1:
        raise click.ClickException("only funfair-matrix.socket can start this")
    raise SystemExit(serve(sockets.socket(fileno=descriptors[0])))
