"""The demo: this process serves the panels, and each cabinet's daemon is a child of it."""

import asyncio
import contextlib
import os
import pickle
import socket
import sys
from asyncio.subprocess import PIPE, Process
from pathlib import Path
from typing import Any

import click

from funfair.daemon import paths
from funfair.daemon.panel.address import Door
from funfair.daemon.panel.server import Panel, told_to_end

Options = dict[str, Any]
"""Those of `run_daemon`."""


def run_demo(doors: list[Door], options: Options) -> int:
    """One cabinet for each door. Returns the exit status, once every daemon has ended."""
    cabinets = {"": options} if len(doors) == 1 else _pair(options)
    return asyncio.run(_run(doors, cabinets))


def _pair(options: Options) -> dict[str, Options]:
    """The first has the usual socket and state, so that `funfair status` finds it."""
    first_socket: Path = options["socket"] or paths.user_socket()
    first_state: Path = options["state_dir"] or paths.user_state()
    places = [
        {"socket": first_socket, "state_dir": first_state},
        # In a folder of its own, since a daemon keeps notes beside its socket.
        {
            "socket": first_socket.parent / "second" / first_socket.name,
            "state_dir": first_state / "second",
        },
    ]
    ports = _free_udp_ports(2)
    cabinets = {}
    for side, place in enumerate(places):
        joined = (
            f"devices.network.listen=127.0.0.1:{ports[side]}",
            f"devices.network.peer=127.0.0.1:{ports[1 - side]}",
            "games.mastermind.opponent=network",
            "games.simon.opponent=network",
        )
        overrides = (*joined, *options["overrides"])
        cabinets[f"Cabinet {side + 1}"] = {**options, **place, "overrides": overrides}
    return cabinets


def _free_udp_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as stack:
        probes = [stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(count)]
        for probe in probes:
            probe.bind(("127.0.0.1", 0))
        return [probe.getsockname()[1] for probe in probes]


async def _run(doors: list[Door], cabinets: dict[str, Options]) -> int:
    told = told_to_end()
    daemons = []
    async with contextlib.AsyncExitStack() as stack:
        for door, (name, options) in zip(doors, cabinets.items(), strict=True):
            daemons.append(daemon := await _start_daemon(options))
            stack.push_async_callback(_end_daemon, daemon)
            assert daemon.stdout is not None
            if not (ready_on := (await daemon.stdout.readline()).removesuffix(b"\n")):
                break  # it has said why
            panel = Panel(door, Path(os.fsdecode(ready_on)), name)
            await stack.enter_async_context(panel.serving())
        else:
            _invite(doors, list(cabinets))
            ends = [told.wait(), *(daemon.wait() for daemon in daemons)]
            await asyncio.wait(map(asyncio.create_task, ends), return_when=asyncio.FIRST_COMPLETED)
    status = next((daemon.returncode for daemon in daemons if daemon.returncode), 0)
    if status < 0:
        click.echo(f"The daemon was ended by signal {-status}.", err=True)
    return status if status >= 0 else 128 - status


async def _start_daemon(options: Options) -> Process:
    # In a session of its own, Ctrl-C does not reach it half started, nor Ctrl-Z with a pump on.
    command = (sys.executable, "-P", "-m", "funfair.daemon.panel.tethered")
    daemon = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, start_new_session=True
    )
    assert daemon.stdin is not None
    daemon.stdin.write(pickle.dumps(options))
    return daemon


async def _end_daemon(daemon: Process) -> None:
    assert daemon.stdin is not None
    daemon.stdin.close()
    await daemon.wait()


def _invite(doors: list[Door], names: list[str]) -> None:
    lines = [
        f"  {name or 'Funfair'} is open at {click.style(door.invitation, bold=True)}"
        for door, name in zip(doors, names, strict=True)
    ]
    click.echo("\n".join(["", *lines, "  Ctrl-C closes it.", ""]))
