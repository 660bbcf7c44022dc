"""The commands that systemd's units run."""

import socket as sockets
from pathlib import Path

import click

from funfair.daemon import paths
from funfair.daemon.cli.options import socket_option
from funfair.daemon.safe_off import PINS, run


@click.command("safe-off")
@socket_option
def safe_off(socket: Path | None) -> None:
    """Drive the loads and the buzzer low, and release the servos."""
    if socket is None:
        by_system = Path(f"{paths.SYSTEM_SOCKET}{PINS}").exists()
        socket = paths.SYSTEM_SOCKET if by_system else paths.user_socket()
    run(socket)


@click.command("matrix-helper", hidden=True)
def matrix_helper() -> None:
    """Run the matrix library for the connection that systemd passes in."""
    from systemd.daemon import listen_fds

    from funfair.drivers.matrix.helper import serve

    if len(descriptors := listen_fds()) != 1:
        raise click.ClickException("only funfair-matrix.socket can start this")
    raise SystemExit(serve(sockets.socket(fileno=descriptors[0])))
