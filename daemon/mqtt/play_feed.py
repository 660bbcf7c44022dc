"""Each play goes to the broker once, in order.

The daemon's history is the queue, so an outage of any length costs no memory. A bookmark on disk
names the last play that the broker took. The broker retains that play too, which settles whether
it took one whose answer was lost.
"""

import contextlib
import hashlib
import logging
import time
from datetime import UTC, datetime
from pathlib import Path

from funfair.daemon.mqtt.follower import Follower
from funfair.daemon.mqtt.messages import Message, MessageError, Play, decode, encode
from funfair.daemon.mqtt.session import Session
from funfair.daemon.mqtt.topics import Topics
from funfair.daemon.storage.scores.plays import timestamp
from funfair.daemon.storage.state_file import JsonFile, NewerError

log = logging.getLogger(__name__)

LONGEST_STEM = 255 - len(".json.new")  # a file's name has up to 255 bytes, and so has its draft's
TO_THE_HOUR = len("2026-12-25T18")


class Bookmark(Message):
    """A number alone would not do: after a restore from a backup, numbers are used again.

    Before the first play, the number is 0, and the time is when the history was last seen empty.
    """

    play_id: int = 0
    ended_at: str = ""

    @classmethod
    def at(cls, play: Play) -> "Bookmark":
        return cls(play.play_id, play.ended_at)

    @classmethod
    def empty_at(cls, seconds: float) -> "Bookmark":
        """It is a little early, so that a play of the very same second counts as later."""
        return cls(0, timestamp(datetime.fromtimestamp(seconds - 2, UTC)))


class PlayFeed:
    def __init__(self, cabinet: Follower, state_dir: Path) -> None:
        """A bridge that has never run begins with the next play."""
        self.problem: str | None = None
        self._cabinet = cabinet
        self._state_dir = state_dir
        self._saved: tuple[Path, int, str] | None = None
        self._mark = next(map(Bookmark.at, cabinet.plays.plays), Bookmark.empty_at(time.time()))
        try:
            written_at = self._path.stat().st_mtime
            self._mark = self._file.read()
            self._saved = self._path, self._mark.play_id, self._mark.ended_at
            if self._mark == Bookmark():  # an earlier release noted no time
                self._mark = Bookmark.empty_at(written_at)
        except FileNotFoundError:
            pass
        except (OSError, ValueError) as error:
            log.error("cannot read %s (%s), so older plays may go unsent", self._path, error)
        self._save()

    async def resume(self, session: Session, topics: Topics) -> None:
        """Call this first in each session, and after each start of the daemon."""
        for payload in (await session.read(topics["play"])).values():
            with contextlib.suppress(MessageError):
                taken = Bookmark.at(decode(payload, Play))
                if taken.play_id > self._mark.play_id and await self._is_in_history(taken):
                    self._mark = taken

    async def catch_up(self, session: Session, topics: Topics) -> None:
        try:
            if not await self._is_in_history(self._mark):
                empty = Bookmark.empty_at(time.time())
                if not await self._cabinet.plays_after(0):
                    self._mark = empty
                    return
                self._mark = await self._last_play_until(self._mark.ended_at)
            while page := await self._cabinet.plays_after(self._mark.play_id):
                for play in page:
                    if not await session.retain(topics["play"], encode(play)):
                        return
                    self._mark = Bookmark.at(play)
                self._save()
        finally:
            self._save()

    @property
    def _path(self) -> Path:
        stem = Topics(self._cabinet.name).device_id
        if len(stem) > LONGEST_STEM:
            stem = f"{stem[:100]}-{hashlib.sha256(stem.encode()).hexdigest()}"
        return self._state_dir / f"{stem}.json"

    @property
    def _file(self) -> JsonFile[Bookmark]:
        return JsonFile(self._path, Bookmark(), version_key="format")

    async def _is_in_history(self, mark: Bookmark) -> bool:
        if mark.play_id < 1:
            return False
        page = await self._cabinet.plays_after(mark.play_id - 1)
        return bool(page) and Bookmark.at(page[0]) == mark

    async def _last_play_until(self, moment: str) -> Bookmark:
        """For a history that is new or has been replaced, in which only times can be compared."""
        mark, last = Bookmark(0, moment), 0
        while page := await self._cabinet.plays_after(last):
            last = page[-1].play_id
            if old := [play for play in page if play.ended_at <= moment]:
                mark = Bookmark.at(old[-1])
        return mark

    def _save(self) -> None:
        mark = self._mark
        # To spare the card, the time of an empty history is written only once an hour.
        saved = self._path, mark.play_id, mark.ended_at[: None if mark.play_id else TO_THE_HOUR]
        if saved == self._saved:
            return
        try:
            self._file.write(self._mark)
            if self._saved and self._saved[0] != self._path:  # the cabinet has been renamed
                self._saved[0].unlink(missing_ok=True)
            self._saved, self.problem = saved, None
        except (OSError, NewerError) as error:
            if not self.problem:
                cause = getattr(error, "strerror", None) or error
                self.problem = f"cannot write {self._path}: {cause}"
                log.error("%s", self.problem)
