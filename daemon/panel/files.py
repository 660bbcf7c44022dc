"""What the page loads: its own files, and the tracks."""

import asyncio
import functools
import io
import wave
from pathlib import Path

from aiohttp import web

from funfair.daemon.client.line import complaint, connect
from funfair.drivers.sound import synthesiser
from funfair.games.kit import Track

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
    """The daemon has the notes, since a game that is a loose file is known only there."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), connect(socket) as line:
            reply = await line.call("control.Track", {"number": number})
    except OSError as error:
        raise web.HTTPServiceUnavailable(text="The daemon does not answer.\n") from error
    if why := complaint(reply):
        raise web.HTTPNotFound(text=f"{why}\n")
    wav = await asyncio.to_thread(_as_wav, Track(**reply["parameters"]))
    return web.Response(body=wav, content_type="audio/wav")


@functools.lru_cache(32)
def _as_wav(track: Track) -> bytes:
    """Not MP3, whose padding would leave a gap in a track that loops."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(synthesiser.SAMPLE_RATE)
        writer.writeframes(synthesiser.render(track))
    return file.getvalue()
