"""The commands that systemd's units run."""

import socket as sockets
from pathlib import Path

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import socket_option
from funfair.daemon.safe_off import drive_low, note_path, read_chips, read_note, stop_chips


@click.command("safe-off")
@socket_option
def safe_off(socket: Path | None) -> None:
    """Drive the loads and the buzzer low, and release the servos."""
    if socket is None:
        by_system = note_path(paths.SYSTEM_SOCKET).exists()
        socket = paths.SYSTEM_SOCKET if by_system else paths.user_socket()
    try:
        try:
            pins = read_note(socket)
            all_low = not pins or drive_low(pins, click.echo)
        finally:
            chips = read_chips(socket)
            all_stopped = not chips or stop_chips(chips, click.echo)
        if not (pins or chips):
            click.echo("safe-off: the daemon drove no real pump, valve or buzzer")
        if not (all_low and all_stopped):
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
