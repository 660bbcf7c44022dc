"""The `funfair` command. Each sub-command's module is loaded only when it is asked for."""

import pkgutil
from collections.abc import Mapping
from typing import Any

import click

from funfair.daemon import VERSION

COMMANDS = {
    "run": "run:run",
    "demo": "panel:demo",
    "check": "check:check",
    "card": "card:card",
    "status": "status:status",
    "watch": "status:watch",
    "games": "status:games",
    "scores": "scores:scores",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "select": "control:select",
    "start": "control:start",
    "pause": "control:pause",
    "resume": "control:resume",
    "stop": "control:stop",
    "press": "control:press",
    "volume": "control:volume",
    "language": "control:language",
    "add-credits": "control:add_credits",
    "reload": "control:reload",
    "bring-back": "control:bring_back",
    "open": "control:open_cabinet",
    "close": "control:close_cabinet",
    "screenshot": "control:screenshot",
    "sim": "sim:sim",
    "panel": "panel:panel",
    "mqtt": "venue:mqtt",
    "venue": "venue:venue",
    "doctor": "doctor:doctor",
    "boot-settings": "doctor:boot_settings",
    "selftest": "workshop:selftest",
    "calibrate": "workshop:calibrate",
    "sounds": "sounds:sounds",
    "cards": "cards:cards",
    "new-game": "new_game:new_game",
    "replay": "replay:replay",
    "safe-off": "units:safe_off",
    "matrix-helper": "units:matrix_helper",
}
# The rest need Unix sockets, file locks or signals, which Python on Windows lacks.
PORTABLE = ("card", "check", "new-game", "cards")


def _is_unix() -> bool:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        return False
    return True


def _needs_unix(name: str) -> click.Command:
    """It stands in for a command whose module may not even load on this system."""

    @click.command(
        name, help="Needs Linux or macOS.", context_settings={"ignore_unknown_options": True}
    )
    @click.argument("arguments", nargs=-1, expose_value=False)
    def refuse() -> None:
        raise click.ClickException(
            f"`funfair {name}` needs a Unix system, such as Linux or macOS. On Windows, run it in "
            f"WSL. These commands work here: {', '.join(PORTABLE)}."
        )

    return refuse


class LazyGroup(click.Group):
    def __init__(self, *args: Any, lazy: Mapping[str, str], **options: Any) -> None:
        super().__init__(*args, **options)
        self._lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self._lazy]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._lazy:
            return super().get_command(ctx, cmd_name)
        if cmd_name not in PORTABLE and not _is_unix():
            return _needs_unix(cmd_name)
        command: click.Command = pkgutil.resolve_name(f"{__name__}.{self._lazy[cmd_name]}")
        return command


def remember_socket(context: click.Context, _option: click.Parameter, path: str | None) -> None:
    """A group takes --socket too, and hands it down to its sub-command."""
    if path is not None:
        context.meta["socket"] = path


@click.group(cls=LazyGroup, lazy=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--socket", callback=remember_socket, expose_value=False, hidden=True)
@click.version_option(VERSION, prog_name="funfair")
def main() -> None:
    """A cabinet of physical games on a Raspberry Pi. With no Pi, try `funfair demo`."""
