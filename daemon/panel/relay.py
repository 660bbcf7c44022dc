"""Joins one page's WebSocket to the control socket.

The page sends {"id", "method", "parameters"}, and gets {"id", "result", "error"} for each, or only
{"id"} if a stop has cancelled it. It also gets {"status"} and {"outputs"} from the daemon's
streams, and {"trouble"} before it is dropped.
"""

import asyncio
import contextlib
import math
import time
from pathlib import Path
from typing import Any, Literal

import msgspec
from aiohttp import WSMsgType, web

from funfair.daemon.client.line import complaint, connect
from funfair.daemon.control import varlink
from funfair.daemon.control.stops import HANDS_OFF, sets_going

MOST_WAITING_CALLS = 64
STOP_SECONDS = 15.0
SETTLE_SECONDS = 0.25  # a simulated press reaches the game only when it has been debounced


class Call(msgspec.Struct, forbid_unknown_fields=True):
    id: int
    # A page can neither clear scores, nor reload, nor start a self-test.
    method: Literal[
        "control.ListGames",
        "control.PanelProps",
        "control.Scores",
        "control.BlankName",
        "control.Select",
        "control.Stop",
        "control.Press",
        "control.Hold",
        "control.SetVolume",
        "control.SetLanguage",
        "control.Open",
        "control.Close",
        "control.AddCredits",
        "sim.Set",
        "sim.Fault",
    ]
    parameters: dict[str, Any] = {}


class DroppedError(Exception):
    """The text is for the page."""


async def stop_alone(socket: Path) -> dict[str, Any]:
    """For a page that has no WebSocket, such as one too many."""
    try:
        async with asyncio.timeout(STOP_SECONDS), connect(socket) as line:
            return _for_the_page(await line.call("control.Stop", {}))
    except OSError:
        return {"error": f"No daemon answers on {socket}."}


def _for_the_page(reply: dict[str, Any]) -> dict[str, Any]:
    return {"result": reply["parameters"], "error": complaint(reply)}


class Relay:
    def __init__(self, page: web.WebSocketResponse, socket: Path) -> None:
        self._page = page
        self._socket = socket
        self._stops = 0
        self._stopping: asyncio.Task[None] | None = None
        # Each call waits with the number of stops that had come before it.
        self._waiting: asyncio.Queue[tuple[Call, int]] = asyncio.Queue(MOST_WAITING_CALLS)
        self._calling = asyncio.Lock()
        self._settled_at = -math.inf
        self._to_let_go: dict[str, dict[str, Any]] = {}

    async def run(self) -> None:
        """Returns when the page or the daemon has gone."""
        trouble = ""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._forward("control.Watch", "status"))
                tasks.create_task(self._forward("control.Outputs", "outputs"))
                tasks.create_task(self._make_calls())
                await self._listen(tasks)
        except* DroppedError as errors:
            trouble = str(errors.exceptions[0])
        except* PermissionError:
            trouble = f"The panel may not use {self._socket}. Add its user to the group funfair."
        except* OSError:
            trouble = f"No daemon is running on {self._socket}."
        with contextlib.suppress(OSError):
            await self._let_go()
        with contextlib.suppress(OSError):
            await self._page.send_json({"trouble": trouble})

    async def _forward(self, method: str, key: str) -> None:
        async with connect(self._socket) as line:
            async for reply in line.stream(method):
                if error := complaint(reply):
                    raise DroppedError(f"The daemon says: {error}")
                await self._page.send_json({key: reply["parameters"]})

    async def _listen(self, tasks: asyncio.TaskGroup) -> None:
        async for message in self._page:
            if message.type is not WSMsgType.TEXT:
                break
            try:
                call = msgspec.json.decode(message.data, type=Call)
            except (msgspec.DecodeError, RecursionError) as error:
                raise DroppedError(f"That is not a call that a page may make: {error}") from error
            is_stop = call.method == "control.Stop"
            self._stops += is_stop
            if is_stop and (self._stopping is None or self._stopping.done()):
                self._stopping = tasks.create_task(self._stop(call))
            elif self._waiting.full():
                raise DroppedError(f"More than {MOST_WAITING_CALLS} calls were waiting.")
            else:
                self._waiting.put_nowait((call, self._stops))
        if self._stopping is not None:
            await self._stopping
        raise DroppedError("The page has gone.")

    async def _make_calls(self) -> None:
        """One at a time, so that a release never overtakes its press."""
        async with connect(self._socket) as line:
            while True:
                call, stops = await self._waiting.get()
                while self._stopping is not None and not self._stopping.done():
                    await self._stopping
                plays = sets_going(varlink.Call(f"org.funfair.{call.method}", call.parameters))
                if plays and stops != self._stops:
                    await self._page.send_json({"id": call.id})
                    continue
                self._note_what_is_held(call)
                async with self._calling:
                    if plays:
                        self._settled_at = math.inf
                    reply = await line.call(call.method, call.parameters)
                    self._settled_at = min(self._settled_at, time.monotonic() + SETTLE_SECONDS)
                await self._answer(call, reply)

    async def _stop(self, call: Call) -> None:
        """It overtakes every other call. If one of those could yet undo it, it is made twice."""
        could_be_undone = time.monotonic() < self._settled_at
        async with connect(self._socket) as line:
            reply = await line.call(call.method, {})
            if could_be_undone:
                async with self._calling:
                    await asyncio.sleep(self._settled_at - time.monotonic())
                    reply = await line.call(call.method, {})
        await self._answer(call, reply)

    async def _answer(self, call: Call, reply: dict[str, Any]) -> None:
        await self._page.send_json({"id": call.id, **_for_the_page(reply)})

    def _note_what_is_held(self, call: Call) -> None:
        device, value = str(call.parameters.get("device")), call.parameters.get("value")
        if call.method != "sim.Set" or not isinstance(value, dict):
            return
        if device == "buttons":
            held = dict.fromkeys(self._to_let_go.get(device, ()), True) | value
            self._to_let_go[device] = {button: False for button in held if held[button] is True}
        elif value == HANDS_OFF.get(device):
            self._to_let_go.pop(device, None)
        elif device in HANDS_OFF:
            self._to_let_go[device] = HANDS_OFF[device]

    async def _let_go(self) -> None:
        """A page that is closed in mid-press must not leave a button held, or a card in."""
        for device, value in self._to_let_go.items():
            async with asyncio.timeout(2), connect(self._socket) as line:
                await line.call("sim.Set", {"device": device, "value": value})
