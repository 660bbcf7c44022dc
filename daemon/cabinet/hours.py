"""Whether the cabinet is open: by its hours, unless an owner has said otherwise."""

import contextlib
import math
from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path

from funfair.daemon.config.dates import DateError
from funfair.daemon.config.hours import Hours
from funfair.daemon.storage.overrides import Overrides, SetByHand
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


class OpeningHours:
    """Whether the cabinet is open now. Only the game thread changes it.

    An owner can open or close it by hand. That holds until the hours agree, or until its date.
    """

    def __init__(self, overrides: Overrides, wall: Callable[[], float]) -> None:
        self.hours: Hours | None = None
        self.is_open = True
        self.opens_at: float | None = None  # while it is closed, if that is known
        self.reopening: Reopening | None = None  # the same, for the sign
        self.problem: str | None = None
        self._overrides = overrides
        self._wall = wall
        # The last answer holds for this period, unless the hours or the owner's choice change.
        self._inputs: object = None
        self._period = (0.0, 0.0)

    @property
    def needs_the_clock(self) -> bool:
        by_hand = self._overrides.stored.door
        return self.hours is not None or (by_hand is not None and by_hand.day is not None)

    def look(self) -> None:
        """Bring the public attributes up to date."""
        now, hours, by_hand = self._wall(), self.hours, self._overrides.stored.door
        if self.needs_the_clock and not clock_is_set(now):
            # An unset clock is slow, so a time that it shows as past really is. Nothing is stored.
            holds = by_hand is not None and (by_hand.until is None or now < by_hand.until)
            self.is_open = by_hand.open if by_hand and holds else True
            self.problem = NOT_SET if self.is_open else NOT_SET_AND_CLOSED
            self.opens_at = self._inputs = None
        elif (hours, by_hand) != self._inputs or not self._period[0] <= now < self._period[1]:
            self._work_out(hours, by_hand and _renewed(by_hand, hours, now), now)
        self.reopening = None
        if (opens_at := self.opens_at) is not None:
            self.reopening = Reopening(datetime.fromtimestamp(opens_at), date.fromtimestamp(now))

    def overrule(self, is_open: bool, until: date | None = None) -> None:
        """Until that date begins, or else until the hours next change."""
        self.look()
        now, by_hand = self._wall(), self._overrides.stored.door
        if until is not None:
            if until <= (today := date.fromtimestamp(now)):
                raise DateError(f"it is {today} here, so give a later date than {until}")
            by_hand = SetByHand(is_open, _midnight(until), day=until)
        elif is_open and self.problem:
            by_hand = None  # it is open anyway until the clock is set; then the hours apply
        elif is_open or self.is_open or by_hand is None or self.hours is None:
            by_hand = SetByHand(is_open, None)  # else it is closed already, perhaps for longer
        self._overrides.change(door=by_hand)
        self.look()

    def _work_out(self, hours: Hours | None, by_hand: SetByHand | None, now: float) -> None:
        if by_hand != self._overrides.stored.door:
            self._overrides.change(door=by_hand)
        if by_hand:
            is_open, changes_at = by_hand.open, by_hand.until
        else:
            is_open = hours is None or hours.include(datetime.fromtimestamp(now))
            changes_at = _next_time(hours, not is_open, now)
        self.opens_at = None if is_open or not changes_at else _next_time(hours, True, changes_at)
        self.is_open, self.problem = is_open, None
        self._inputs, self._period = (hours, by_hand), (now, changes_at or math.inf)


def _renewed(by_hand: SetByHand, hours: Hours | None, now: float) -> SetByHand | None:
    """Its end is worked out afresh, since the hours or the clock may have changed."""
    if by_hand.day is not None:
        by_hand = SetByHand(by_hand.open, _midnight(by_hand.day), day=by_hand.day)
    elif by_hand.until is None or (hours and (by_hand.since is not None or now < by_hand.until)):
        since = min(by_hand.since or now, now)
        until = _next_time(hours, by_hand.open, since)
        by_hand = SetByHand(by_hand.open, until, since=None if until is None else since)
    else:  # its hours have gone, or an earlier release set it and its time has passed
        return None
    return by_hand if by_hand.until is None or now < by_hand.until else None


def _next_time(hours: Hours | None, is_open: bool, start: float) -> float | None:
    if hours is None:
        return start if is_open else None
    return hours.next_time(is_open, start)


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
