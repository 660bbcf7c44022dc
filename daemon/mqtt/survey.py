"""The whole venue, from what the broker has retained."""

import asyncio
import contextlib
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from datetime import date
from typing import Any

import msgspec

from funfair.daemon.mqtt.broker import Broker, BrokerError
from funfair.daemon.mqtt.messages import (
    BOARD_LENGTH,
    Boards,
    M,
    MessageError,
    Plays,
    State,
    decode,
    printable,
)
from funfair.daemon.mqtt.ranking import rank
from funfair.daemon.mqtt.session import Session, new_client_id
from funfair.daemon.mqtt.topics import ONLINE, Topics, cabinet_of, of_every_cabinet

PATIENCE_SECONDS = 15
KINDS = ("availability", "state", "boards", "plays")
UNKNOWN_STATE: dict[str, Any] = {key: None for key in State.__struct_fields__ if key != "format"}


async def survey(broker: Broker, today: bool = False) -> dict[str, Any]:
    async with _visit(broker) as session:
        retained = await session.read(*map(of_every_cabinet, KINDS))
    return summarise(retained, date.today().isoformat() if today else None)


async def forget(broker: Broker, name: str) -> None:
    """Take a cabinet that has gone for good off the boards, and out of Home Assistant."""
    topics = Topics(name)
    async with _visit(broker) as session:
        retained = await session.read(topics["+"])
        if not retained:
            raise BrokerError(f"the broker knows no cabinet named {name}")
        if retained.get(topics["availability"]) == ONLINE:
            raise BrokerError(f"{name} is online; stop its funfair-mqtt service first")
        for topic in topics.retained:
            if not await session.retain(topic, b""):
                raise BrokerError(f"this user may not write to {topic}")


def summarise(retained: dict[str, bytes], day: str | None = None) -> dict[str, Any]:
    """`retained` is by topic. With a `day`, the boards are those of that day."""
    reports: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
    for topic, payload in retained.items():
        reports[cabinet_of(topic)][topic.rpartition("/")[2]] = payload
    cabinets, plays, scores = [], [], {}
    votes: Counter[str] = Counter()  # one cabinet's word does not turn everybody's board over
    for name, report in sorted(reports.items()):
        name, faults = printable(name), list[str]()
        state = _read(report, "state", State, faults)
        if boards := _read(report, "boards", Boards, faults):
            games = {board.game: board for board in boards.boards}
            votes.update({game: 1 if b.lowest_score_wins else -1 for game, b in games.items()})
            if day in (None, boards.day):
                scores[name] = {game: b.today if day else b.best for game, b in games.items()}
        if latest := _read(report, "plays", Plays, faults):
            plays += [{"cabinet": name, **_fields(play)} for play in latest.plays]
        if "state" not in report:
            faults.append("it has published no state")
        told = _fields(state) if state else UNKNOWN_STATE.copy()
        told["problems"] = [*(told["problems"] or ()), *faults]
        cabinets.append({"name": name, "online": report.get("availability") == ONLINE, **told})
    lowest_wins = {game: votes[game] > 0 for game in sorted(votes)}
    return {
        "cabinets": cabinets,
        "scores": rank(scores, lowest_wins, BOARD_LENGTH),
        "plays": sorted(plays, key=lambda play: (play["ended_at"], play["play_id"]), reverse=True),
    }


def _read(report: dict[str, bytes], kind: str, shape: type[M], faults: list[str]) -> M | None:
    try:
        return decode(report[kind], shape) if kind in report else None
    except MessageError as error:
        faults.append(f"its {kind} message cannot be read: {error}")
        return None


def _fields(message: msgspec.Struct) -> dict[str, Any]:
    return {key: value for key, value in msgspec.structs.asdict(message).items() if key != "format"}


@contextlib.asynccontextmanager
async def _visit(broker: Broker) -> AsyncIterator[Session]:
    session = Session(broker, new_client_id())
    try:
        async with asyncio.timeout(PATIENCE_SECONDS), session.connected():
            yield session
    except TimeoutError as error:
        raise BrokerError(f"the broker at {broker} does not answer") from error
