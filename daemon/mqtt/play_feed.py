"""Each play goes to the broker once, in order.

The daemon's history is the queue, so an outage of any length costs no memory. A bookmark on disk
names the last play that the broker took. The broker retains that play too, which settles whether
it took one whose answer was lost.
"""

import contextlib
import logging
from pathlib import Path

import msgspec

from funfair.daemon.mqtt.follower import Follower
from funfair.daemon.mqtt.messages import Message, MessageError, Play, decode, encode
from funfair.daemon.mqtt.session import Session
from funfair.daemon.mqtt.topics import Topics
from funfair.daemon.storage.files import replace_file
from funfair.daemon.storage.scores.plays import RESTORED

log = logging.getLogger(__name__)


class Bookmark(Message):
    """A number alone would not do: after a restore from a backup, numbers are used again."""

    play_id: int = 0
    ended_at: str = ""

    @classmethod
    def at(cls, play: Play) -> "Bookmark":
        return cls(play.play_id, play.ended_at)


class PlayFeed:
    def __init__(self, cabinet: Follower, state_dir: Path) -> None:
        """A bridge that has never run begins with the next play."""
        self.problem: str | None = None
        self._cabinet = cabinet
        self._state_dir = state_dir
        self._saved: tuple[Path, Bookmark] | None = None
        self._mark = next(map(Bookmark.at, cabinet.plays.plays), Bookmark())
        try:
            self._mark = msgspec.json.decode(self._path.read_bytes(), type=Bookmark)
            self._saved = self._path, self._mark
        except FileNotFoundError:
            pass
        except (OSError, ValueError, msgspec.DecodeError) as error:
            log.error("cannot read %s (%s), so older plays may go unsent", self._path, error)
        self._save()

    async def resume(self, session: Session, topics: Topics) -> None:
        """Call this first in each session."""
        for payload in (await session.read(topics["play"])).values():
            with contextlib.suppress(MessageError):
                taken = Bookmark.at(decode(payload, Play))
                if taken.play_id > self._mark.play_id and await self._is_in_history(taken):
                    self._mark = taken

    async def catch_up(self, session: Session, topics: Topics) -> None:
        try:
            if not await self._is_in_history(self._mark):
                self._mark = await self._last_play_until(self._mark.ended_at)
            while page := await self._cabinet.plays_after(self._mark.play_id):
                for play in page:
                    is_a_play = play.outcome != RESTORED
                    if is_a_play and not await session.retain(topics["play"], encode(play)):
                        return
                    self._mark = Bookmark.at(play)
                self._save()
        finally:
            self._save()

    @property
    def _path(self) -> Path:
        return self._state_dir / f"{Topics(self._cabinet.name).device_id}.json"

    async def _is_in_history(self, mark: Bookmark) -> bool:
        if mark.play_id < 1:
            return True
        page = await self._cabinet.plays_after(mark.play_id - 1)
        return bool(page) and Bookmark.at(page[0]) == mark

    async def _last_play_until(self, moment: str) -> Bookmark:
        """For a history that has been replaced, in which only the times can be compared."""
        mark = Bookmark()
        while page := await self._cabinet.plays_after(mark.play_id):
            for play in page:
                if play.ended_at > moment:
                    return mark
                mark = Bookmark.at(play)
        return mark

    def _save(self) -> None:
        if self._saved == (self._path, self._mark):
            return
        try:
            replace_file(self._path, encode(self._mark))
            self._saved, self.problem = (self._path, self._mark), None
        except OSError as error:
            if not self.problem:
                self.problem = f"cannot write {self._path}: {error.strerror or error}"
                log.error("%s", self.problem)
