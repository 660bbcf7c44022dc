"""The keys that are about the cabinet as a whole."""

import math
import re
import socket
from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import force_setattr

from funfair.daemon.config.conversion import choose
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.hours import Hours
from funfair.drivers.buses.errors import SettingError
from funfair.games.core.events import BUTTONS
from funfair.games.engine import Setup
from funfair.games.engine.offer import Offer
from funfair.games.kit import Wiring

LOUDEST = 30

Seconds = Annotated[float, Meta(ge=1, le=86_400)]
PlayLimit = Annotated[float, Meta(ge=0, le=86_400)]


def language_code(typed: str) -> str:
    """As catalogues are named: "DE" is de, and "de-ch" is de_CH."""
    language, _, region = typed.strip().replace("-", "_").partition("_")
    return language.lower() + f"_{region.upper()}" * bool(region)


class PageSettings(Struct, frozen=True, kw_only=True):
    text: Annotated[str, Meta(max_length=160)] = ""
    picture: Annotated[str, Meta(max_length=255)] = ""
    seconds: Annotated[float, Meta(ge=1, le=120)] | None = None
    language: str | None = None

    def __post_init__(self) -> None:
        if not (self.text.strip() or self.picture):
            raise ValueError("a page needs text, a picture, or both")


class Attract(Struct, frozen=True, kw_only=True):
    after_seconds: Seconds = 20
    pages: Annotated[list[PageSettings], Meta(max_length=16)] = []


class Credits(Struct, frozen=True, kw_only=True):
    button: str = "coin"
    per_play: Annotated[int, Meta(ge=1, le=100)] = 1

    def __post_init__(self) -> None:
        force_setattr(self, "button", self.button.strip().lower())
        if self.button in ("start", "select", "stop"):
            cure = "name a button in [devices.buttons.extra]"
            raise SettingError("button", f"{self.button} has a job already; {cure}")


class Staff(Struct, frozen=True, kw_only=True):
    code: Annotated[list[str], Meta(max_length=8)] = []


class TopLevel(Struct, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=64)] = field(
        default_factory=socket.gethostname
    )
    game: str | None = None
    offer: list[str] | None = None
    games_folder: str | None = None
    volume: Annotated[int, Meta(ge=0, le=LOUDEST)] = 20
    languages: Annotated[list[str], Meta(min_length=1, max_length=8)] = field(
        default_factory=lambda: ["en"]
    )
    initials: bool = False
    abandon_seconds: Seconds = 120
    pause_seconds: Seconds = 900
    max_play_seconds: PlayLimit = 0
    blank_seconds: Annotated[float, Meta(ge=0, le=31_536_000)] = 300
    recordings_megabytes: Annotated[int, Meta(ge=0, le=100_000)] = 100
    attract: Attract | None = None
    credits: Credits | None = None
    hours: Hours | None = None
    staff: Staff | None = None

    def __post_init__(self) -> None:
        if not (self.name.isprintable() and self.name.strip()):
            raise SettingError("name", "must be one line of visible text")
        for code in self.languages:
            if not re.fullmatch(r"[a-z]{2,3}(_[a-z0-9]{2,4})?", language_code(code), re.I):
                cure = 'write a code such as "en", "de", "fr" or "es"'
                raise SettingError("languages", f"{code!r:.40} is not a language's code; {cure}")

    @property
    def language_codes(self) -> list[str]:
        return list(dict.fromkeys(map(language_code, self.languages)))

    def setup(self, games: Mapping[str, Offer], first_game: str, wiring: Wiring) -> Setup:
        code = [_code_button(name, wiring) for name in self.staff.code] if self.staff else None
        return Setup(
            games,
            first_game,
            wiring,
            abandon_seconds=self.abandon_seconds,
            blank_seconds=self.blank_seconds or math.inf,
            pause_seconds=self.pause_seconds,
            attract_seconds=self.attract.after_seconds if self.attract else None,
            initials=self.initials,
            staff_code=code,
        )


def _code_button(written: str, wiring: Wiring) -> str:
    choices = [name for name in dict.fromkeys((*BUTTONS, *wiring.pushed)) if name != "stop"]
    if (name := choose(written, choices, "staff.code", "choice")) not in wiring.buttons:
        raise ConfigError.at("staff.code", f"no {name} button is wired")
    return name
