"""A Mosquitto of the demo's own, which only this machine can reach."""

import asyncio
import contextlib
import os
import shutil
import socket
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator

from funfair.daemon.mqtt.broker import Broker, BrokerError

# It is a server, so it is often not on a user's PATH.
SERVER_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin")
# The end of stdin ends it, so it does not outlive even a demo that is killed. Given a port and no
# config, Mosquitto listens on loopback alone.
TETHERED = '"$0" -p "$1" & read _; kill $!; wait'
START_SECONDS = 20


def find_mosquitto() -> str | None:
    return shutil.which("mosquitto", path=os.pathsep.join([*os.get_exec_path(), *SERVER_FOLDERS]))


@contextlib.asynccontextmanager
async def local_broker(mosquitto: str) -> AsyncIterator[Broker]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        broker = Broker(*probe.getsockname())
    command = ("sh", "-c", TETHERED, mosquitto, str(broker.port))
    shell = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stderr=DEVNULL, start_new_session=True
    )
    assert shell.stdin is not None
    try:
        await _until_listening(broker)
        yield broker
    finally:
        shell.stdin.close()
        await shell.wait()


async def _until_listening(broker: Broker) -> None:
    for _ in range(START_SECONDS * 20):
        with contextlib.suppress(OSError), socket.create_connection((broker.host, broker.port)):
            return
        await asyncio.sleep(0.05)
    raise BrokerError(f"Mosquitto did not start; try `mosquitto -p {broker.port}` to see why")
