"""The scores as CSV, and a backup. Both come through the socket, a piece at a time."""

import asyncio
import base64
import codecs
import contextlib
import json
from collections.abc import AsyncGenerator, Callable
from datetime import date
from pathlib import Path
from typing import Any

from aiohttp import web

from funfair.daemon.client import export
from funfair.daemon.client.line import Line, Reply, complaint, connect
from funfair.games.kit import phrase

MOST_AT_ONCE = 3
MOST_NAMES = 20
PATIENCE_SECONDS = 600.0  # for a piece; the first comes only when the whole backup has been made
STALLED_SECONDS = 60.0  # for the browser to take a piece
BUSY = phrase("Too many downloads are running. Try again in a minute.")
NO_DAEMON = phrase("The cabinet does not answer.")

# It sets the response's headers before it gives its first piece.
Source = Callable[[Line, web.StreamResponse], AsyncGenerator[bytes, None]]


class RefusedError(Exception):
    """The text is for the page."""


async def scores(line: Line, response: web.StreamResponse) -> AsyncGenerator[bytes, None]:
    """The same as `funfair scores --history --csv`."""
    _name(response, "scores", "csv", "text/csv")
    heading, after = codecs.BOM_UTF8 + export.csv_line(export.PLAY_COLUMNS), None
    while True:
        plays = _result(await line.call("control.Plays", {"after": after}))["plays"]
        yield heading + b"".join(map(export.csv_line, export.play_rows(plays)))
        if not plays:
            return
        heading, after = b"", plays[-1]["play_id"]


async def backup(line: Line, response: web.StreamResponse) -> AsyncGenerator[bytes, None]:
    _name(response, "backup", "zip", "application/zip")
    async for reply in line.stream("storage.Backup"):
        piece = _result(reply)
        if "size" in piece:
            names = piece["incomplete"]
            response.content_length = piece["size"]
            response.headers["Funfair-Incomplete"] = json.dumps(
                names[:MOST_NAMES] + ["…"] * (len(names) > MOST_NAMES)
            )
        yield base64.b64decode(piece["data"])
        if not reply.get("continues"):
            return


SOURCES: dict[str, Source] = {"scores": scores, "backup": backup}


class Downloads:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MOST_AT_ONCE)

    async def send(self, request: web.Request, socket: Path) -> web.StreamResponse:
        if self._places.locked():
            raise web.HTTPServiceUnavailable(text=BUSY)
        response, source = web.StreamResponse(), SOURCES[request.match_info["what"]]
        try:
            async with (
                self._places,
                connect(socket) as line,
                contextlib.aclosing(source(line, response)) as pieces,
            ):
                while (piece := await _next(pieces)) is not None:
                    async with asyncio.timeout(STALLED_SECONDS):
                        await response.prepare(request)
                        await response.write(piece)
        except (RefusedError, OSError) as error:
            if not response.prepared:
                why = str(error) if isinstance(error, RefusedError) else NO_DAEMON
                raise web.HTTPServiceUnavailable(text=why) from error
            if request.transport is not None:
                request.transport.abort()  # an orderly end would pass for a whole file
        return response


async def _next(pieces: AsyncGenerator[bytes, None]) -> bytes | None:
    async with asyncio.timeout(PATIENCE_SECONDS):
        return await anext(pieces, None)


def _result(reply: Reply) -> dict[str, Any]:
    if why := complaint(reply):
        raise RefusedError(BUSY if reply["error"].endswith(".LimitExceeded") else why)
    return dict(reply["parameters"])


def _name(response: web.StreamResponse, what: str, ending: str, kind: str) -> None:
    response.content_type = kind
    name = f"funfair-{what}-{date.today()}.{ending}"
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
