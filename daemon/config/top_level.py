"""The keys that are about the cabinet as a whole."""

import math
import socket
from collections.abc import Mapping
from datetime import datetime, time, timedelta
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from funfair.daemon.config.errors import ConfigError
from funfair.drivers.buses.errors import SettingError
from funfair.games.engine import Setup
from funfair.games.engine.offer import Offer
from funfair.games.kit import Wiring

LOUDEST = 30

Seconds = Annotated[float, Meta(ge=1, le=86_400)]
Day = Literal[
    "mon", "tue", "wed", "thu", "fri", "sat", "sun",
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
]  # fmt: skip
CodeButton = Literal["start", "select", "red", "green", "yellow", "blue"]


class Attract(Struct, frozen=True, kw_only=True):
    after_seconds: Seconds = 20


class Hours(Struct, frozen=True, kw_only=True):
    """In local time. If it closes no later than it opens, that is on the next day."""

    open: time
    close: time
    days: Annotated[list[Day], Meta(min_length=1)] | None = None
    """The days on which it opens."""

    def __post_init__(self) -> None:
        for key in ("open", "close"):
            if getattr(self, key).tzinfo is not None:
                raise SettingError(key, 'is in local time, so write it like "09:00"')

    def include(self, local: datetime) -> bool:
        opened = datetime.combine(local.date(), self.open)
        if opened > local:
            opened -= timedelta(days=1)
        closes = datetime.combine(opened.date(), self.close)
        if closes <= opened:
            closes += timedelta(days=1)
        weekday = get_args(Day)[opened.weekday()]
        return local < closes and any(day.startswith(weekday) for day in self.days or [weekday])


class Staff(Struct, frozen=True, kw_only=True):
    code: Annotated[list[CodeButton], Meta(max_length=8)] = []


class TopLevel(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=64)] = field(
        default_factory=socket.gethostname
    )
    game: str | None = None
    offer: list[str] | None = None
    volume: Annotated[int, Meta(ge=0, le=LOUDEST)] = 20
    initials: bool = False
    abandon_seconds: Seconds = 120
    pause_seconds: Seconds = 900
    blank_seconds: Annotated[float, Meta(ge=0, le=31_536_000)] = 300
    recordings_megabytes: Annotated[int, Meta(ge=0, le=100_000)] = 100
    attract: Attract | None = None
    hours: Hours | None = None
    staff: Staff | None = None

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and self.name.strip()):
            raise SettingError("name", "must be one line of visible text")

    def setup(self, games: Mapping[str, Offer], first_game: str, wiring: Wiring) -> Setup:
        if self.staff and (unwired := set(self.staff.code) - wiring.buttons):
            raise ConfigError.at("staff.code", f"no {min(unwired)} button is wired")
        return Setup(
            games,
            first_game,
            wiring,
            abandon_seconds=self.abandon_seconds,
            blank_seconds=self.blank_seconds or math.inf,
            pause_seconds=self.pause_seconds,
            attract_seconds=self.attract.after_seconds if self.attract else None,
            initials=self.initials,
            staff_code=self.staff.code if self.staff else None,
        )
