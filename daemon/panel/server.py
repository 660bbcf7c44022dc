"""The panel's web server."""

import asyncio
import contextlib
import signal
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from aiohttp import web

from funfair.daemon.client.blocking import find_socket
from funfair.daemon.panel import files, words
from funfair.daemon.panel.address import Door
from funfair.daemon.panel.downloads import Downloads
from funfair.daemon.panel.gate import add_headers, gate
from funfair.daemon.panel.props import props
from funfair.daemon.panel.relay import Relay, stop_alone

MOST_PAGES = 8  # each takes three of the daemon's 64 connections
LARGEST_CALL = 4096
HEARTBEAT_SECONDS = 20.0


class Panel:
    def __init__(self, door: Door, socket: Path | None, name: str = "") -> None:
        """`name` tells the two cabinets of a pair apart."""
        self._door = door
        self._socket = socket
        self._name = name
        self._pages: set[web.WebSocketResponse] = set()
        self._downloads = Downloads()

    @contextlib.asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        app = web.Application(middlewares=[gate(self._door, self._translated)])
        app.router.add_get("/live", self._live)
        app.router.add_get("/props.json", self._props)
        app.router.add_get("/words.json", self._words)
        app.router.add_get("/tracks/{number:[0-9]{1,10}}.wav", self._track)
        # A browser says which site a POST comes from, so no other site's link can set these off.
        app.router.add_post("/stop", self._stop)
        app.router.add_post("/download/{what:scores|backup}", self._download)
        app.router.add_get("/{name:.*}", files.page_file)
        app.on_response_prepare.append(add_headers)
        app.on_shutdown.append(self._drop_pages)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._door.listener).start()
            yield
        finally:
            await runner.cleanup()

    async def _props(self, _request: web.Request) -> web.Response:
        return web.json_response({"name": self._name, **props()})

    async def _words(self, request: web.Request) -> web.Response:
        socket, language = find_socket(self._socket), request.query.get("language")
        return web.json_response(await words.translations(socket, words.messages(), language))

    async def _translated(self, markup: str) -> str:
        return await words.translated_markup(find_socket(self._socket), markup)

    async def _track(self, request: web.Request) -> web.Response:
        return await files.track_file(find_socket(self._socket), int(request.match_info["number"]))

    async def _stop(self, _request: web.Request) -> web.Response:
        return web.json_response(await stop_alone(find_socket(self._socket)))

    async def _download(self, request: web.Request) -> web.StreamResponse:
        return await self._downloads.send(request, find_socket(self._socket))

    async def _live(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(
            timeout=1, heartbeat=HEARTBEAT_SECONDS, max_msg_size=LARGEST_CALL, compress=False
        )
        await page.prepare(request)
        if len(self._pages) >= MOST_PAGES:
            await page.send_json({"trouble": f"{MOST_PAGES} pages are open already. Close one."})
            return page
        self._pages.add(page)
        try:
            await Relay(page, find_socket(self._socket)).run()
        finally:
            self._pages.remove(page)
        return page

    async def _drop_pages(self, _app: web.Application) -> None:
        await asyncio.gather(*(page.close() for page in self._pages))


def told_to_end() -> asyncio.Event:
    told = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, told.set)
    return told


def run_panel(door: Door, socket: Path | None, on_ready: Callable[[], object]) -> None:
    """Returns after SIGTERM or SIGINT."""

    async def serve() -> None:
        told = told_to_end()
        async with Panel(door, socket).serving():
            on_ready()
            await told.wait()

    asyncio.run(serve())
