"""The bridge's own cabinet, as the control socket shows it."""

import asyncio
import logging
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from funfair.daemon.client.blocking import find_socket
from funfair.daemon.client.health import troubles
from funfair.daemon.client.line import Reply, complaint, connect
from funfair.daemon.mqtt import messages
from funfair.daemon.mqtt.messages import Board, Boards, Entry, Play, Plays, State
from funfair.daemon.storage.scores.plays import RESTORED

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# A daemon that freezes is noticed within the sum of these.
ASK_SECONDS = 5.0
ANSWER_SECONDS = 10.0


class DaemonError(Exception):
    """The daemon has refused a call, or has not answered."""


class Follower:
    """What it holds outlives the daemon. It holds nothing until `seen` is set."""

    def __init__(self, socket: Path | None, on_change: Callable[[], object]) -> None:
        self.seen = asyncio.Event()
        self.alive = False
        self.visits = 0  # rises each time that the daemon is found
        self.games: list[Reply] = []
        self.boards = Boards(day=date.today().isoformat(), boards=[])
        self.plays = Plays(plays=[])
        self._socket = socket
        self._on_change = on_change
        self._status: Reply = {}
        self._scores_read_at: object = None
        self._stirred = asyncio.Event()

    @property
    def name(self) -> str:
        return str(self._status["name"])

    def state(self, *own_problems: str) -> State:
        status = self._status
        same = ("version", "game", "phase", "screen", "open", "volume", "plays_today")
        problems = dict.fromkeys((*own_problems, *troubles(status)))  # the status repeats our own
        return State(
            **{key: status[key] for key in same},
            opens_at=status.get("opens_at"),
            credits=status.get("credits"),
            coins=status.get("coins"),
            language=status.get("language", "en"),
            languages=tuple(status.get("languages", ["en"])),
            problems=list(problems)[: messages.MOST_PROBLEMS],
            bests={game["name"]: game["best"] for game in self.games if not game["lacking"]},
        )

    async def call(self, method: str, **parameters: object) -> Reply:
        try:
            return await self._call(method, **parameters)
        except OSError as error:
            raise DaemonError(_explain(error)) from error

    async def plays_after(self, play_id: int) -> list[Play]:
        """The next page of the history, the oldest first, without bests from the EEPROM."""
        while page := (await self.call("control.Plays", after=play_id))["plays"]:
            if plays := [play for play in page if play["outcome"] != RESTORED]:
                return msgspec.convert(plays, list[Play])
            play_id = page[-1]["play_id"]
        return []

    async def run(self) -> None:
        complained = None
        while True:
            self._scores_read_at = None
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._watch())
                    tasks.create_task(self._read_on_each_change())
            except* (OSError, DaemonError) as errors:
                why = _explain(errors.exceptions[0])
            if self.alive or why != complained:
                log.warning("no cabinet on %s: %s", find_socket(self._socket), why)
            self.alive, complained = False, why
            self._on_change()
            await asyncio.sleep(RETRY_SECONDS)

    async def _watch(self) -> None:
        told = None
        async with connect(find_socket(self._socket)) as line:
            async for reply in line.stream("control.Watch"):
                # A game's details change ten times a second, and are not published.
                fleeting = dict.fromkeys(("details", "performance", "uptime_seconds"))
                if (status := {**_parameters(reply), **fleeting}) != told:
                    told = status
                    self._stirred.set()

    async def _read_on_each_change(self) -> None:
        while True:
            await self._read()
            if not self.alive:
                log.info("following the cabinet %s", self.name)
                self.alive = True
                self.visits += 1
            self.seen.set()
            self._on_change()
            try:
                async with asyncio.timeout(ASK_SECONDS):
                    await self._stirred.wait()
            except TimeoutError:
                continue  # a frozen daemon is as silent as an idle one, so it must be asked

    async def _read(self) -> None:
        self._stirred.clear()
        status = await self._call("control.Status")
        if "name" not in status:
            raise DaemonError("the daemon is older than this program; restart it")
        games = (await self._call("control.ListGames"))["games"][: messages.MOST_GAMES]
        day = date.today().isoformat()
        moment = (status["scores_changed"], status["last_result"], day)
        if moment != self._scores_read_at:
            try:
                await self._read_scores(games, day)
                self._scores_read_at = moment
            except DaemonError as error:  # the cabinet plays on, and its problems say what is wrong
                log.warning("cannot read the scores: %s", error)
        self._status, self.games = status, games

    async def _read_scores(self, games: list[Reply], day: str) -> None:
        def entries(reply: Reply, game: str) -> list[Entry]:
            own = [play for play in reply["scores"] if play["game"] == game]
            return msgspec.convert(own, list[Entry])

        best = await self._call("control.Scores", limit=messages.BOARD_LENGTH)
        today = await self._call("control.Scores", limit=messages.BOARD_LENGTH, today=True)
        latest = await self._call("control.History", limit=messages.LATEST_PLAYS)
        plays = msgspec.convert(latest["plays"], list[Play])
        boards = [
            Board(name, game["lowest_score_wins"], entries(best, name), entries(today, name))
            for game in games
            for name in [game["name"]]
        ]
        self.boards = Boards(day=day, boards=[board for board in boards if board.best])
        self.plays = Plays(plays=[play for play in plays if play.outcome != RESTORED])

    async def _call(self, method: str, **parameters: object) -> Reply:
        async with asyncio.timeout(ANSWER_SECONDS), connect(find_socket(self._socket)) as line:
            return _parameters(await line.call(method, parameters))


def _parameters(reply: Reply) -> dict[str, Any]:
    if refusal := complaint(reply):
        raise DaemonError(refusal)
    return dict(reply["parameters"])


def _explain(error: BaseException) -> str:
    match error:
        case TimeoutError():
            return "the daemon does not answer"
        case PermissionError():
            return "no permission; this user must be in the group funfair"
        case OSError():
            return "the daemon is not running"
    return str(error)
