"""Joins one page's WebSocket to the control socket.

The page sends {"id", "method", "parameters"}, and gets {"id", "result", "error"} for each. It also
gets {"status"} and {"outputs"} from the daemon's streams, and {"trouble"} before it is dropped.
"""

import asyncio
import contextlib
from pathlib import Path
from typing import Any, Literal

import msgspec
from aiohttp import WSMsgType, web

from funfair.daemon.client.line import complaint, connect
from funfair.games.balloon.deck import EMPTY_SLOT
from funfair.games.core.events import BUTTONS

MOST_WAITING_CALLS = 64
HANDS_OFF: dict[str, dict[str, Any]] = {
    "accelerometer": {"x": 0, "y": 0, "z": 1},
    "card_reader": {"code": EMPTY_SLOT},
    "sticks": {"speed": 0, "turn": 0, "aux": 0},
    "touch": {},
}


class Call(msgspec.Struct, forbid_unknown_fields=True):
    id: int
    # A page can neither clear scores, nor reload, nor start a self-test.
    method: Literal[
        "control.ListGames",
        "control.Scores",
        "control.BlankName",
        "control.Select",
        "control.Stop",
        "control.Press",
        "control.SetVolume",
        "sim.Set",
        "sim.Fault",
    ]
    parameters: dict[str, Any] = {}


class DroppedError(Exception):
    """The text is for the page."""


class Relay:
    def __init__(self, page: web.WebSocketResponse, socket: Path) -> None:
        self._page = page
        self._socket = socket
        self._waiting: asyncio.Queue[Call] = asyncio.Queue(MOST_WAITING_CALLS)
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
        stopping = None
        async for message in self._page:
            if message.type is not WSMsgType.TEXT:
                break
            try:
                call = msgspec.json.decode(message.data, type=Call)
            except (msgspec.DecodeError, RecursionError) as error:
                raise DroppedError(f"That is not a call that a page may make: {error}") from error
            if call.method == "control.Stop" and (stopping is None or stopping.done()):
                stopping = tasks.create_task(self._overtake(call))
            elif self._waiting.full():
                raise DroppedError(f"More than {MOST_WAITING_CALLS} calls were waiting.")
            else:
                self._waiting.put_nowait(call)
        if stopping is not None:
            await stopping
        raise DroppedError("The page has gone.")

    async def _make_calls(self) -> None:
        """One at a time, so that a release never overtakes its press."""
        async with connect(self._socket) as line:
            while True:
                call = await self._waiting.get()
                self._note_what_is_held(call)
                await self._answer(call, await line.call(call.method, call.parameters))

    async def _overtake(self, call: Call) -> None:
        async with connect(self._socket) as line:
            await self._answer(call, await line.call(call.method, call.parameters))

    async def _answer(self, call: Call, reply: dict[str, Any]) -> None:
        answer = {"id": call.id, "result": reply["parameters"], "error": complaint(reply)}
        await self._page.send_json(answer)

    def _note_what_is_held(self, call: Call) -> None:
        device, value = str(call.parameters.get("device")), call.parameters.get("value")
        if call.method != "sim.Set" or not isinstance(value, dict):
            return
        if device == "buttons":
            held = dict.fromkeys(self._to_let_go.get(device, ()), True) | value
            self._to_let_go[device] = {button: False for button in BUTTONS if held.get(button)}
        elif value == HANDS_OFF.get(device):
            self._to_let_go.pop(device, None)
        elif device in HANDS_OFF:
            self._to_let_go[device] = HANDS_OFF[device]

    async def _let_go(self) -> None:
        """A page that is closed in mid-press must not leave a button held, or a card in."""
        for device, value in self._to_let_go.items():
            async with asyncio.timeout(2), connect(self._socket) as line:
                await line.call("sim.Set", {"device": device, "value": value})
