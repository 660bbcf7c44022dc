"""The demo: this process serves the panels, and each cabinet's daemon is a child of it."""

import asyncio
import contextlib
import os
import pickle
import socket
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import click

from funfair.daemon import paths
from funfair.daemon.panel.address import Door
from funfair.daemon.panel.server import Panel, told_to_end

Options = dict[str, Any]
RunDaemon = Callable[..., None]
"""It takes the `Options`, and is called in a child process."""

VENUE_NAMES = ("foyer", "hall-east", "hall-west")


def run_demo(
    run: RunDaemon, doors: list[Door], options: Options, mosquitto: str | None = None
) -> int:
    """One cabinet for each door, and with `mosquitto` a venue of them.

    Returns the exit status, once every daemon has ended.
    """
    if mosquitto:
        cabinets = _venue(options)
    else:
        cabinets = {"": options} if len(doors) == 1 else _pair(options)
    return asyncio.run(_run(run, doors, cabinets, mosquitto))


def _places(options: Options, count: int) -> list[Options]:
    """The first has the usual socket and state, so that `funfair status` finds it."""
    socket: Path = options["socket"] or paths.user_socket()
    state: Path = options["state_dir"] or paths.user_state()
    # Each has a folder of its own, since a daemon keeps notes beside its socket.
    return [
        {"socket": socket.parent / folder / socket.name, "state_dir": state / folder}
        for folder in ("", "second", "third")[:count]
    ]


def _venue(options: Options) -> dict[str, Options]:
    return {
        name: {**options, **place, "overrides": (*options["overrides"], f"name={name}")}
        for name, place in zip(VENUE_NAMES, _places(options, len(VENUE_NAMES)), strict=True)
    }


def _pair(options: Options) -> dict[str, Options]:
    ports = _free_udp_ports(2)
    cabinets = {}
    for side, place in enumerate(_places(options, 2)):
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


async def _run(
    run: RunDaemon, doors: list[Door], cabinets: dict[str, Options], mosquitto: str | None
) -> int:
    told = told_to_end()
    daemons = []
    async with contextlib.AsyncExitStack() as stack:
        for door, (name, options) in zip(doors, cabinets.items(), strict=True):
            daemons.append(daemon := await _start_daemon(run, options))
            stack.push_async_callback(_end_daemon, daemon)
            assert daemon.stdout is not None
            if not (ready_on := (await daemon.stdout.readline()).removesuffix(b"\n")):
                break  # it has said why
            panel = Panel(door, Path(os.fsdecode(ready_on)), name)
            await stack.enter_async_context(panel.serving())
        else:
            broker = mosquitto and await stack.enter_async_context(_joined(cabinets, mosquitto))
            _invite(doors, list(cabinets), broker)
            ends = [told.wait(), *(daemon.wait() for daemon in daemons)]
            await asyncio.wait(map(asyncio.create_task, ends), return_when=asyncio.FIRST_COMPLETED)
    status = next((daemon.returncode for daemon in daemons if daemon.returncode), 0)
    if status < 0:
        click.echo(f"The daemon was ended by signal {-status}.", err=True)
    return status if status >= 0 else 128 - status


@contextlib.asynccontextmanager
async def _joined(cabinets: dict[str, Options], mosquitto: str) -> AsyncIterator[str]:
    """A broker, and a bridge to it for each cabinet. Yields its address."""
    from funfair.daemon.demo.local_broker import local_broker
    from funfair.daemon.mqtt.bridge import Bridge

    async with local_broker(mosquitto) as broker, asyncio.TaskGroup() as tasks:
        bridges = [
            tasks.create_task(Bridge(broker, each["socket"], each["state_dir"] / "mqtt").run())
            for each in cabinets.values()
        ]
        yield str(broker)
        for bridge in bridges:
            bridge.cancel()


async def _start_daemon(run: RunDaemon, options: Options) -> Process:
    # In a session of its own, Ctrl-C does not reach it half started, nor Ctrl-Z with a pump on.
    command = (sys.executable, "-P", "-m", "funfair.daemon.demo.tethered")
    daemon = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, start_new_session=True
    )
    assert daemon.stdin is not None
    daemon.stdin.write(pickle.dumps((run, options)))
    return daemon


async def _end_daemon(daemon: Process) -> None:
    assert daemon.stdin is not None
    daemon.stdin.close()
    await daemon.wait()


def _invite(doors: list[Door], names: list[str], broker: str | None) -> None:
    lines = [
        f"  {name or 'Funfair'} is open at {click.style(door.invitation, bold=True)}"
        for door, name in zip(doors, names, strict=True)
    ]
    if broker:
        lines.append(f"  See them all with: funfair venue --broker {broker}")
    click.echo("\n".join(["", *lines, "  Ctrl-C closes it.", ""]))
