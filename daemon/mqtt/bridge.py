"""Joins one cabinet to a broker. Either may come and go, and the cabinet never waits for it."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from funfair.daemon.mqtt.broker import Broker, BrokerError
from funfair.daemon.mqtt.commands import Command, parse_command
from funfair.daemon.mqtt.discovery import ONLINE_SECONDS, describe, optional_sensors
from funfair.daemon.mqtt.follower import DaemonError, Follower
from funfair.daemon.mqtt.messages import (
    LONGEST_PROBLEM,
    MessageError,
    State,
    decode,
    encode,
    printable,
)
from funfair.daemon.mqtt.neighbours import Neighbours
from funfair.daemon.mqtt.play_feed import PlayFeed
from funfair.daemon.mqtt.session import Delivery, Session, new_client_id
from funfair.daemon.mqtt.topics import OFFLINE, ONLINE, Topics, of_every_cabinet

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0
HEARTBEAT_SECONDS = 10.0
MOST_WAITING_COMMANDS = 20


class RenamedError(Exception):
    """The session's will has the old name, so a new session is needed."""


class Bridge:
    def __init__(self, broker: Broker, socket: Path | None, state_dir: Path) -> None:
        self._broker = broker
        self._state_dir = state_dir
        self._client_id = new_client_id()
        self._sleepers: set[asyncio.Event] = set()
        self._cabinet = Follower(socket, self._changed)
        self._neighbours = Neighbours(self._cabinet)
        self._commands: asyncio.Queue[Command] = asyncio.Queue(MOST_WAITING_COMMANDS)
        self._published: dict[str, bytes] = {}
        self._announced: set[str] = set()  # the optional sensors that Home Assistant may have
        self._shown: object = None
        self._reported: object = None
        self._complaint: str | None = None
        self._twin_until = 0.0

    async def run(self) -> None:
        """Until it is cancelled."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._cabinet.run())
                await self._cabinet.seen.wait()
                tasks.create_task(self._obey())
                tasks.create_task(self._on_each_change(self._show_venue))
                plays = PlayFeed(self._cabinet, self._state_dir)
                tasks.create_task(self._on_each_change(lambda: self._report_problems(plays)))
                await self._stay_connected(plays)
        finally:  # with no bridge, a name that is blanked elsewhere would stay on show here
            with contextlib.suppress(DaemonError):
                if self._cabinet.alive:
                    await self._cabinet.call("venue.SetScores", scores=[])
                    await self._cabinet.call("venue.SetProblems", problems=[])

    async def _stay_connected(self, plays: PlayFeed) -> None:
        while True:
            try:
                await self._hold_session(Topics(self._cabinet.name), plays)
            except* RenamedError:
                log.info("the cabinet is now named %s", self._cabinet.name)
            except* BrokerError as errors:
                if (complaint := str(errors.exceptions[0])) != self._complaint:
                    log.warning("%s", complaint)
                self._complaint = complaint
                await asyncio.sleep(RETRY_SECONDS)

    async def _hold_session(self, topics: Topics, plays: PlayFeed) -> None:
        session = Session(self._broker, self._client_id)
        session.set_will(topics["availability"], OFFLINE)
        async with session.connected(), asyncio.TaskGroup() as tasks:
            log.info("joined the broker at %s as %s", self._broker, topics.name)
            self._complaint = None
            for payload in (await session.read(topics["state"])).values():
                with contextlib.suppress(MessageError):  # an access list may hide the discovery
                    self._announced |= optional_sensors(decode(payload, State))
            await session.subscribe(topics["state"], self._hear_twin, retained=False)
            await session.subscribe(topics["set/#"], self._hear_command)
            await self._meet_neighbours(session)
            tasks.create_task(self._publish(session, topics, plays))
            tasks.create_task(self._send_plays(session, topics, plays))
            await session.until_lost()

    async def _publish(self, session: Session, topics: Topics, plays: PlayFeed) -> None:
        published = self._published
        published.clear()
        next_beat, had_twin = 0.0, False

        async def publish_changes() -> None:
            nonlocal next_beat, had_twin
            if self._cabinet.name != topics.name:
                await self._give_up_name(session, topics)
            if had_twin != self._has_twin:  # it has written over ours
                had_twin = not had_twin
                published.clear()
            if time.monotonic() >= next_beat:
                next_beat = time.monotonic() + HEARTBEAT_SECONDS
                published.pop(topics["availability"], None)
                published.pop(topics["state"], None)
            to_retain = self._to_retain(topics, plays)
            sensors = optional_sensors(self._cabinet.state())
            if gone := sorted(self._announced - sensors):
                await session.retain(topics.discovery, self._describe(topics, gone))
                published.pop(topics.discovery, None)
            self._announced = sensors
            for topic, payload in to_retain.items():
                if published.get(topic) != payload:
                    # A broker that loses power sends no will, so "online" must lapse by itself.
                    lifetime = ONLINE_SECONDS if payload == ONLINE else None
                    published[topic] = payload
                    await session.retain(topic, payload, lifetime)

        await self._on_each_change(publish_changes, lambda: next_beat)

    def _to_retain(self, topics: Topics, plays: PlayFeed) -> dict[str, bytes]:
        cabinet = self._cabinet
        return {
            topics["boards"]: encode(cabinet.boards),
            topics.discovery: self._describe(topics),
            topics["state"]: encode(cabinet.state(*self._problems(plays))),
            topics["plays"]: encode(cabinet.plays),
            topics["availability"]: ONLINE if cabinet.alive else OFFLINE,
        }

    @property
    def _titles(self) -> dict[str, str]:
        return {game["name"]: game["title"] for game in self._cabinet.games if not game["lacking"]}

    def _describe(self, topics: Topics, gone: Sequence[str] = ()) -> bytes:
        state = self._cabinet.state()
        chosen = state.game
        choices = [g["name"] for g in self._cabinet.games if g["offered"] or g["name"] == chosen]
        return encode(describe(topics, state, self._titles, choices, gone))

    def _problems(self, plays: PlayFeed) -> list[str]:
        twin = f"two cabinets are named {self._cabinet.name}; give one another name in its config"
        problems = (twin if self._has_twin else None, plays.problem)
        return [printable(problem, LONGEST_PROBLEM) for problem in problems if problem]

    async def _report_problems(self, plays: PlayFeed) -> None:
        """The daemon forgets them unless they are repeated, in case the bridge has died."""
        problems = self._problems(plays)
        news = (problems, self._cabinet.visits, problems and time.monotonic() // HEARTBEAT_SECONDS)
        if self._cabinet.alive and news != self._reported:
            self._reported = news
            await self._cabinet.call("venue.SetProblems", problems=problems)

    async def _give_up_name(self, session: Session, topics: Topics) -> None:
        if not self._has_twin:  # else the topics are still in use
            for topic in topics.retained:
                await session.retain(topic, b"")
        self._twin_until = 0.0
        session.revoke_will()
        raise RenamedError

    async def _send_plays(self, session: Session, topics: Topics, plays: PlayFeed) -> None:
        sent, visit = None, None

        async def send() -> None:
            nonlocal sent, visit
            cabinet, problem = self._cabinet, plays.problem
            if not cabinet.alive or cabinet.name != topics.name:
                return
            if (visits := cabinet.visits) != visit:  # it may have been restored from a backup
                await plays.resume(session, topics)
                sent, visit = None, visits
            if (latest := cabinet.plays) != sent or not latest.plays:
                await plays.catch_up(session, topics)
                sent = latest
            if plays.problem != problem:
                self._changed()

        await self._on_each_change(send)

    @property
    def _has_twin(self) -> bool:
        return time.monotonic() < self._twin_until

    def _hear_twin(self, message: Delivery) -> None:
        """Somebody else has written to this cabinet's state."""
        if not message.payload:  # somebody has deleted this name's topics
            self._published.clear()
        else:
            if not self._has_twin:
                log.error("two cabinets are named %s; rename one in its config", self._cabinet.name)
            self._twin_until = time.monotonic() + 2.5 * HEARTBEAT_SECONDS
        self._changed()

    async def _meet_neighbours(self, session: Session) -> None:
        """The old ones stay on show until the broker has told of all that it knows."""
        neighbours = Neighbours(self._cabinet)

        def hear(message: Delivery) -> None:
            neighbours.hear(message.topic, message.payload)
            self._changed()

        await session.subscribe(of_every_cabinet("boards"), hear)
        self._neighbours = neighbours
        self._changed()

    async def _show_venue(self) -> None:
        scores = self._neighbours.best()
        if self._cabinet.alive and (news := (self._cabinet.visits, scores)) != self._shown:
            await self._cabinet.call("venue.SetScores", scores=scores)
            self._shown = news

    def _hear_command(self, message: Delivery) -> None:
        if message.retained and not message.payload:
            return  # somebody is deleting a retained command
        try:
            control = "/".join(message.topic.split("/")[3:])
            command = parse_command(control, message.payload, message.retained)
            if not self._cabinet.alive:
                raise MessageError("the cabinet is offline")
            if self._commands.full():
                raise MessageError(f"{MOST_WAITING_COMMANDS} commands are waiting already")
            self._commands.put_nowait(command)
        except MessageError as error:
            log.warning("ignored %s: %s", printable(message.topic, 200), error)

    async def _obey(self) -> None:
        while True:
            method, parameters = await self._commands.get()
            words = " ".join(map(str, (method.removeprefix("control."), *parameters.values())))
            try:
                await self._cabinet.call(method, **parameters)
                log.info("obeyed %s", words)
            except DaemonError as error:
                log.warning("ignored %s: %s", words, error)

    def _changed(self) -> None:
        for sleeper in self._sleepers:
            sleeper.set()

    async def _on_each_change(
        self, job: Callable[[], Awaitable[None]], due: Callable[[], float | None] = lambda: None
    ) -> None:
        """Run the job now, after each change, and when it is due. Changes in a burst count once."""
        self._sleepers.add(changed := asyncio.Event())
        try:
            while True:
                changed.clear()
                try:
                    await job()
                except DaemonError as error:
                    log.warning("a call to the daemon failed, and will be made again: %s", error)
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout_at(due()):
                        await changed.wait()
        finally:
            self._sleepers.remove(changed)
