"""A connection to the control socket, for asyncio."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

LARGEST_REPLY = 4 * 1024 * 1024

Reply = dict[str, Any]


class Line:
    """Methods are named without their "org.funfair.". A daemon that has gone raises `OSError`."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def call(self, method: str, parameters: dict[str, Any]) -> Reply:
        self._send({"method": f"org.funfair.{method}", "parameters": parameters})
        return await self._receive()

    async def stream(self, method: str) -> AsyncIterator[Reply]:
        self._send({"method": f"org.funfair.{method}", "more": True})
        while True:
            yield await self._receive()

    def _send(self, call: dict[str, Any]) -> None:
        self._writer.write(json.dumps(call).encode() + b"\0")

    async def _receive(self) -> Reply:
        try:
            reply: Reply = json.loads((await self._reader.readuntil(b"\0"))[:-1])
        except asyncio.IncompleteReadError as error:
            raise ConnectionResetError("it has stopped") from error
        return reply


@contextlib.asynccontextmanager
async def connect(path: Path) -> AsyncIterator[Line]:
    reader, writer = await asyncio.open_unix_connection(path, limit=LARGEST_REPLY)
    try:
        yield Line(reader, writer)
    finally:
        writer.close()


def complaint(reply: Reply) -> str | None:
    """The reply's error in words, if it is one."""
    if "error" not in reply:
        return None
    details = reply["parameters"]
    return str(
        details.get("message") or f"{reply['error']}: {', '.join(map(str, details.values()))}"
    )
