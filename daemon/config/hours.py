"""The `[hours]` table: when it says that the cabinet is open, and when that next changes.

All goes by what the local clock shows, so a change of the clocks needs no arithmetic.
"""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from funfair.daemon.config.dates import TypedDate
from funfair.drivers.buses.errors import SettingError

Day = Literal[
    "mon", "tue", "wed", "thu", "fri", "sat", "sun",
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
]  # fmt: skip
WEEK = range(7)
SPELLINGS = [get_args(Day)[weekday::7] for weekday in WEEK]
MIDNIGHT = time()
ONE_DAY = timedelta(days=1)
DAYS_TO_REPEAT = 16  # two weeks, since a change of the clocks can swallow a short opening


class Times(Struct, frozen=True, kw_only=True):
    """If it closes no later than it opens, that is on the next day."""

    open: time | None = None
    close: time | None = None

    def __post_init__(self) -> None:
        for key, moment in (("open", self.open), ("close", self.close)):
            if moment is not None and moment.tzinfo is not None:
                raise SettingError(key, 'is in local time, so write it like "09:00"')


class Hours(Times, frozen=True, kw_only=True):
    days: Annotated[list[Day], Meta(min_length=1)] | None = None
    """The days to which `open` and `close` apply."""
    closed: Annotated[list[TypedDate], Meta(max_length=1000)] | None = None
    """The dates on which it does not open."""
    mon: Times | None = None
    tue: Times | None = None
    wed: Times | None = None
    thu: Times | None = None
    fri: Times | None = None
    sat: Times | None = None
    sun: Times | None = None
    monday: Times | None = None
    tuesday: Times | None = None
    wednesday: Times | None = None
    thursday: Times | None = None
    friday: Times | None = None
    saturday: Times | None = None
    sunday: Times | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for short, long in SPELLINGS:
            if getattr(self, short) and getattr(self, long):
                raise SettingError(long, f"is given twice, also as [hours.{short}]")
        tables = {day: table for day in get_args(Day) if (table := getattr(self, day))}
        stands_alone = not tables and self.closed is None
        for key in ("open", "close"):
            if getattr(self, key) is not None:
                continue
            if self.open or self.close or self.days or stands_alone:
                raise SettingError(key, "is missing")
            for day, table in tables.items():
                if getattr(table, key) is None:
                    raise SettingError(day, f'has no `{key}`; give it one, like {key} = "12:00"')

    def include(self, local: datetime) -> bool:
        for day in (local.date(), local.date() - ONE_DAY):
            if (times := self._times_on(day.weekday())) and day not in (self.closed or ()):
                opens, closes = (datetime.combine(day, each) for each in times)
                if opens <= local < (closes if closes > opens else closes + ONE_DAY):
                    return True
        return False

    def next_time(self, is_open: bool, start: float) -> float | None:
        """The first time from `start` on at which it is open, or closed. In seconds since 1970."""

        def is_so(when: float) -> bool:
            return self.include(datetime.fromtimestamp(when)) == is_open

        if is_so(start):
            return start
        before = int(start)
        for when in self._edges(date.fromtimestamp(start)):
            if when > before:
                if is_so(when):  # it may have come sooner, with a change of the clocks
                    return before + bisect_left(range(before, when), True, lo=1, key=is_so)
                before = when
        return None

    def _times_on(self, weekday: int) -> tuple[time, time] | None:
        if not (own := self._table_of(weekday)):
            if self.open is None and any(map(self._table_of, WEEK)):
                return None
            if self.days and not set(self.days).intersection(SPELLINGS[weekday]):
                return None
        own = own or self
        return own.open or self.open or MIDNIGHT, own.close or self.close or MIDNIGHT

    def _table_of(self, weekday: int) -> Times | None:
        short, long = SPELLINGS[weekday]
        table: Times | None = getattr(self, short) or getattr(self, long)
        return table

    def _edges(self, today: date) -> Iterator[int]:
        """In order, each second at which it may open or close, and the second before that.

        The weeks are all alike, apart from those that have a closed date.
        """
        times = {each for weekday in WEEK for each in self._times_on(weekday) or ()}
        for first in (today, *sorted(day for day in self.closed or () if day >= today)):
            for day in (first + ahead * ONE_DAY for ahead in range(DAYS_TO_REPEAT)):
                yield from sorted(
                    int(datetime.combine(day, each.replace(fold=fold)).timestamp()) - earlier
                    for each in times
                    for fold in (0, 1)  # when the clocks go back, a time comes twice
                    for earlier in (0, 1)
                )
