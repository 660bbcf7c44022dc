"""`funfair run`."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from funfair.daemon import paths
from funfair.daemon.cli.game_option import game_option
from funfair.daemon.cli.options import (
    FOLDER,
    config_mistakes,
    config_option,
    set_option,
    socket_option,
)


def daemon_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options of `run_daemon`, apart from --sim."""
    for option in (
        game_option,
        click.option("--seed", type=int, help="Make the games' luck repeatable."),
        click.option("--state-dir", type=FOLDER, help="The folder for scores and other state."),
        socket_option,
        click.option("--real", multiple=True, metavar="DEVICE", help="Keep this device real."),
        set_option,
        config_option,
    ):
        command = option(command)
    return command


def run_daemon(
    *,
    config: Path | None,
    overrides: tuple[str, ...],
    sim: bool,
    real: tuple[str, ...],
    socket: Path | None,
    state_dir: Path | None,
    seed: int | None,
    games: tuple[Path, ...] = (),
    on_ready: Callable[[Path], object] = lambda _socket: None,
) -> None:
    gc.disable()  # starting makes next to no garbage; the service turns it on again when ready
    from funfair.daemon.config.loader import Source
    from funfair.daemon.control.listener import SocketError
    from funfair.daemon.service import BrokenError, Service

    system = paths.runs_for_the_system(sim)
    config = config or (paths.whole_cabinet_config() if sim else paths.SYSTEM_CONFIG)
    socket_path = socket or (paths.SYSTEM_SOCKET if system else paths.user_socket())
    state_dir = state_dir or (paths.SYSTEM_STATE if system else paths.user_state())
    try:
        with config_mistakes():
            source = Source(config, overrides, sim, real, games)
            service = Service(source, socket_path, state_dir, seed)
    except SocketError as error:
        raise click.ClickException(str(error)) from error
    try:
        service.run(lambda: on_ready(socket_path))
    except BrokenError as error:
        raise click.ClickException(str(error)) from error


@click.command()
@daemon_options
@click.option("--sim", is_flag=True, help="Simulate every device but those named by --real.")
def run(**options: Any) -> None:
    """Run the daemon."""
    run_daemon(**options)
