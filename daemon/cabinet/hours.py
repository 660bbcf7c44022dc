"""Whether the cabinet is open: by its hours, unless an owner has said otherwise."""

import contextlib
import math
from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path

from funfair.daemon.config.dates import DateError
from funfair.daemon.config.hours import Hours
from funfair.daemon.storage.overrides import Door, Overrides
from funfair.games.engine.lobby.closed_sign import Reopening

EARLIEST_TRUE_TIME = 1_767_225_600  # 2026 began
TIMESYNC = Path("/run/systemd/timesync")
CLOCK_CHIPS = Path("/sys/class/rtc")
NOT_SET = "the clock has not been set, so the cabinet stays open; give it a network or a clock chip"
NOT_SET_AND_CLOSED = (
    "the clock has not been set, so the cabinet, which was closed by hand, may not open on time; "
    "run `funfair open`, or give it a network or a clock chip"
)


def clock_is_set(now: float) -> bool:
    """A Pi boots with the time at which it was last on, which looks true and is not."""
    if now < EARLIEST_TRUE_TIME:
        return False
    if not TIMESYNC.exists() or (TIMESYNC / "synchronized").exists():
        return True
    for chip in CLOCK_CHIPS.glob("rtc*"):
        with contextlib.suppress(OSError, ValueError):  # as with a flat battery
            if abs(int((chip / "since_epoch").read_text()) - now) < 600:
                return True
    return False


class Opener:
    """A `Door` is an owner's word. It holds until the hours agree with it, or until its date."""

    def __init__(self, overrides: Overrides, wall: Callable[[], float]) -> None:
        self.hours: Hours | None = None
        self.is_open = True
        self.opens_at: float | None = None  # while it is closed, if that is known
        self.reopening: Reopening | None = None  # the same, for the sign
        self.problem: str | None = None
        self._overrides = overrides
        self._wall = wall
        # What was last worked out holds while its grounds are the same, and for this period.
        self._grounds: object = None
        self._period = (0.0, 0.0)

    @property
    def needs_the_clock(self) -> bool:
        door = self._overrides.stored.door
        return self.hours is not None or (door is not None and door.day is not None)

    def look(self) -> None:
        """Bring the public attributes up to date."""
        now, hours, door = self._wall(), self.hours, self._overrides.stored.door
        if self.needs_the_clock and not clock_is_set(now):
            # Such a clock is behind, so what has passed by it has passed. Nothing is stored by it.
            holds = door is not None and (door.until is None or now < door.until)
            self.is_open = door.open if door and holds else True
            self.problem = NOT_SET if self.is_open else NOT_SET_AND_CLOSED
            self.opens_at = self._grounds = None
        elif (hours, door) != self._grounds or not self._period[0] <= now < self._period[1]:
            self._work_out(hours, door and _renewed(door, hours, now), now)
        self.reopening = None
        if (opens_at := self.opens_at) is not None:
            self.reopening = Reopening(datetime.fromtimestamp(opens_at), date.fromtimestamp(now))

    def overrule(self, is_open: bool, until: date | None = None) -> None:
        """Until that date begins, or else until the hours next change."""
        self.look()
        now, door = self._wall(), self._overrides.stored.door
        if until is not None:
            if until <= (today := date.fromtimestamp(now)):
                raise DateError(f"it is {today} here, so give a later date than {until}")
            door = Door(is_open, _midnight(until), day=until)
        elif is_open and self.problem:
            door = None  # with no clock it is open anyway, and then the hours have their say
        elif is_open or self.is_open or door is None or self.hours is None:
            door = Door(is_open, None)  # else it is closed already, perhaps for longer
        self._overrides.change(door=door)
        self.look()

    def _work_out(self, hours: Hours | None, door: Door | None, now: float) -> None:
        if door != self._overrides.stored.door:
            self._overrides.change(door=door)
        if door:
            is_open, changes_at = door.open, door.until
        else:
            is_open = hours is None or hours.include(datetime.fromtimestamp(now))
            changes_at = _next_time(hours, not is_open, now)
        self.opens_at = None if is_open or not changes_at else _next_time(hours, True, changes_at)
        self.is_open, self.problem = is_open, None
        self._grounds, self._period = (hours, door), (now, changes_at or math.inf)


def _renewed(door: Door, hours: Hours | None, now: float) -> Door | None:
    """Its end is worked out afresh, since the hours or the clock may have changed."""
    if door.day is not None:
        door = Door(door.open, _midnight(door.day), day=door.day)
    elif door.until is None or (hours and (door.since is not None or now < door.until)):
        since = min(door.since or now, now)
        until = _next_time(hours, door.open, since)
        door = Door(door.open, until, since=None if until is None else since)
    else:  # its hours have gone, or an earlier release set it and its time has passed
        return None
    return door if door.until is None or now < door.until else None


def _next_time(hours: Hours | None, is_open: bool, start: float) -> float | None:
    if hours is None:
        return start if is_open else None
    return hours.next_time(is_open, start)


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
