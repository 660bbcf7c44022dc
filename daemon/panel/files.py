"""What the page loads: its own files, and the tracks."""

import asyncio
import functools
import logging
from pathlib import Path

from aiohttp import web

from funfair.daemon.client.line import complaint, connect
from funfair.drivers.sound import synthesiser
from funfair.games.core.sound_files import SoundFileError, read_whole
from funfair.games.kit import Track

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 5.0
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
FOLDER = Path(__file__).with_name("page")
FILES = {
    path.relative_to(FOLDER).as_posix(): path for path in FOLDER.rglob("*") if path.suffix in TYPES
}


async def page_file(request: web.Request) -> web.Response:
    if (path := FILES.get(request.match_info["name"] or "index.html")) is None:
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=TYPES[path.suffix], charset="utf-8")


async def track_file(socket: Path, number: int) -> web.Response:
    """The daemon knows the track, since a game that is a loose file is loaded only there."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), connect(socket) as line:
            reply = await line.call("control.Track", {"number": number})
    except OSError as error:
        raise web.HTTPServiceUnavailable(text="The daemon does not answer.\n") from error
    if why := complaint(reply):
        raise web.HTTPNotFound(text=f"{why}\n")
    # A WAV and not an MP3, whose padding would leave a gap in a track that loops.
    track = reply["parameters"]
    try:
        if file := track.pop("file", None):
            samples = await asyncio.to_thread(read_whole, Path(file))
        else:
            samples = await asyncio.to_thread(_render, Track(**track))
    except SoundFileError as error:
        log.warning("%s", error)
        raise web.HTTPNotFound(text=f"{error}\n") from error
    return web.Response(body=synthesiser.as_wav(samples), content_type="audio/wav")


_render = functools.lru_cache(32)(synthesiser.render)
