"""Plays, days and boards, with no I/O."""

import unicodedata
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, NamedTuple, Self

from msgspec import Meta, Struct, structs

BOARD_PLACES = 10
LONGEST_NAME = 24
RESTORED = "restored"  # the outcome of a best from the EEPROM, which nobody played that day

PlayerName = Annotated[str, Meta(max_length=LONGEST_NAME, pattern=r"\A[^\x00-\x1f\x7f-\x9f]+\Z")]


class Play(Struct, frozen=True):
    play_id: int
    game: str
    outcome: str
    score: int | None
    ended_at: str
    seconds: float
    player: str | None = None


def timestamp(moment: datetime) -> str:
    """As in `ended_at`. These sort as text. A moment with no time zone is in local time."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def same_name(one: str, other: str) -> bool:
    """In any case, and however the accents are encoded. Turkish dots on an i are ignored."""
    return _folded(one) == _folded(other)


def _folded(name: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return folded.replace("i\N{COMBINING DOT ABOVE}", "i").replace("\u0131", "i")


def count_plays(count: int) -> str:
    return "1 play" if count == 1 else f"{count:,} plays"


def earns_a_place(score: int | None, lowest_wins: bool) -> bool:
    """Where the highest score wins, 0 is what doing nothing gets, so it is on no board."""
    return score is not None and (lowest_wins or score != 0)


class Period(NamedTuple):
    """From one timestamp up to, but not including, another."""

    since: str
    until: str

    @classmethod
    def local_day(cls, day: date) -> Self:
        midnight = datetime.combine(day, time())
        return cls(timestamp(midnight), timestamp(midnight + timedelta(days=1)))

    def holds(self, ended_at: str) -> bool:
        return self.since <= ended_at < self.until


ALWAYS = Period("1000-01-01T00:00:00Z", "3000-01-01T00:00:00Z")


class Boards:
    """Each game's best plays, of all time and of one day. Of equal scores, the earlier leads."""

    def __init__(
        self, lowest_wins: Mapping[str, bool], day: date, places: int = BOARD_PLACES
    ) -> None:
        self.last_id = 0
        self.plays: dict[tuple[str, bool], tuple[Play, ...]] = {}  # by game, and whether today's
        self._lowest_wins = lowest_wins
        self._places = places
        self.begin_day(day)

    def begin_day(self, day: date) -> None:
        self.day = day
        self.today = Period.local_day(day)
        self.plays_today = 0
        self.clear(None, today_only=True)

    @property
    def bests(self) -> dict[str, int]:
        return {
            game: plays[0].score
            for (game, today), plays in self.plays.items()
            if not today and plays and plays[0].score is not None
        }

    def is_new_best(self, play: Play) -> bool:
        board = self.plays.get((play.game, False))
        return self._counts(play) and (not board or self._rank(play) < self._rank(board[0]))

    def add(self, play: Play) -> None:
        self.last_id = play.play_id
        is_todays = play.outcome != RESTORED and self.today.holds(play.ended_at)
        self.plays_today += is_todays
        if self._counts(play):
            for today in {False, is_todays}:
                plays = (*self.plays.get((play.game, today), ()), play)
                self.plays[play.game, today] = tuple(sorted(plays, key=self._rank)[: self._places])

    def rename(self, chosen: Callable[[Play], bool], player: str | None) -> None:
        self.plays = {
            board: tuple(structs.replace(p, player=player) if chosen(p) else p for p in plays)
            for board, plays in self.plays.items()
        }

    def clear(self, game: str | None, today_only: bool) -> None:
        self.plays = {
            (name, today): plays
            for (name, today), plays in self.plays.items()
            if game not in (None, name) or (today_only and not today)
        }

    def _counts(self, play: Play) -> bool:
        return earns_a_place(play.score, bool(self._lowest_wins.get(play.game)))

    def _rank(self, play: Play) -> int:
        return (play.score or 0) * (1 if self._lowest_wins.get(play.game) else -1)
