"""What the engine's states share. Each is one value of `screen` in the status."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import ClassVar, Literal, Protocol

import msgspec

from funfair.games.core.events import Event, Press, Release
from funfair.games.engine.glow import Glow
from funfair.games.engine.host import DeviceDownError, Host, Setup
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.closed_sign import Reopening
from funfair.games.engine.lobby.covers import Notice
from funfair.games.engine.lobby.host import LobbyHost, Till
from funfair.games.engine.lobby.posters import Backdrop
from funfair.games.engine.output_set import Cover
from funfair.games.engine.run import InitialState, Role, Run
from funfair.games.engine.runner import Runner
from funfair.games.kit import Translator

Phase = Literal["idle", "playing", "paused", "over"]
ScreenName = Literal["title", "attract", "game", "initials", "staff", "closed", "blank"]
Covering = tuple[Cover | None, float]
"""What covers the screens, and the time until which it does."""

DEAF_SECONDS = 0.5  # children press twice
UNCOVERED: Covering = (None, math.inf)


class EngineView(Protocol):
    """The part of `Engine` that scenes use. The engine imports them, so they cannot import it."""

    setup: Setup
    host: Host
    lobby: LobbyHost | None
    till: Till | None
    """None if plays are free."""
    runner: Runner
    clock: Callable[[], float]
    game: str
    """The chosen game."""
    wanted_game: str
    """The chosen game, unless another stands in while it cannot run."""
    language: str
    """The one that the visitor has chosen."""
    is_open: bool
    reopening: Reopening | None
    """When a closed cabinet opens again, if that is known."""
    touched_at: float
    deaf_until: float
    """Until then, `start` and `select` are ignored."""

    @property
    def screen(self) -> ScreenName: ...

    @property
    def seen_at(self) -> float:
        """When a player last pressed something, or was noticed by the game."""

    @property
    def say(self) -> Translator:
        """Translates the cabinet's own words. For a game's words, see `Offer.translators`."""

    def set_language(self, language: str, notice: Notice | None = None) -> None: ...

    def enter(self, scene: "Scene") -> None: ...

    def show_title(self, muted: bool = False, notice: Notice | None = None) -> None: ...

    def start_by_button(self) -> None: ...

    def resume(self) -> None: ...

    def stop(self, outcome: str = ...) -> None: ...

    def trouble(self, game: str) -> DeviceDownError | None: ...

    def games_that_can_run(self) -> list[str]: ...

    def note_error(self, game: str, role: Role, error: Exception | None) -> None: ...


class Scene:
    screen: ClassVar[ScreenName]
    phase: Phase = "idle"
    glow: Glow | None = None
    """For the strips that the game leaves alone. With None they are dark."""

    def __init__(self, engine: EngineView) -> None:
        self.engine = engine
        self.since = engine.clock()
        self._owed_releases: set[str] = set()

    def begin(self) -> None:
        """It has become the engine's scene."""

    def leave(self) -> None:
        """Another scene is about to take its place."""

    @property
    def invites_a_play(self) -> bool:
        """Whether this is a place to say what a play costs."""
        return self.screen in ("title", "attract")

    @property
    def due(self) -> float:
        """When `time_up` is to be called."""
        return math.inf

    def time_up(self) -> None:
        pass

    def pressed(self, button: str) -> None:
        """Any button but `stop`."""
        self._owed_releases.add(button)
        self.heard(Press(button))

    def released(self, button: str) -> None:
        if button in self._owed_releases:
            self._owed_releases.discard(button)
            self.heard(Release(button))

    def heard(self, event: Event) -> None:
        self.engine.runner.deliver(event)

    def follow(self) -> None:
        """Something has happened: act on what the run and the devices have come to."""

    def covering(self, now: float) -> Covering:
        return UNCOVERED

    def caption(self, cover: Cover | None, details: Details) -> str:
        """What is on show, in sentences. `cover` is what `covering` last gave."""
        return ""

    def details(self) -> bytes:
        run = self.engine.runner.run
        return run.details() if run else b"{}"

    # What a subclass may use.

    def beep(self, notes: Sequence[tuple[float, float]]) -> None:
        """The cabinet's own sound, which is no part of a recording."""
        if (buzzer := self.engine.host.drivers.get("buzzer")) is not None:
            buzzer.play(notes)

    def new_run(self, game: str, role: Role, seed: int | None = None, language: str = "") -> Run:
        """Put a run of the game in the place of any other. It has not begun."""
        engine = self.engine
        setup, host, offer = engine.setup, engine.host, engine.setup.games[game]
        seed = engine.runner.generation if seed is None else seed
        readings = tuple(host.readings.values())
        initial = InitialState(
            game, offer.game, offer.settings, setup.wiring, seed, host.best(game), readings
        )
        say = offer.translators[language or engine.language]
        initial = initial._replace(say=say, max_play_seconds=offer.max_play_seconds)
        run = engine.runner.replace(initial, digests=role == "start")
        unused: Collection[str] = {"matrix", "lcd"} - set(offer.devices)
        if setup.attract_seconds is None:
            unused = {"lcd"}.intersection(unused)
        elif role != "start":
            unused = ("matrix", "lcd")
        backdrop = Backdrop(
            offer.title_in(say.language), offer.game._how_to_play_on(setup.wiring, say), say=say
        )
        run.outputs.backdrops = dict.fromkeys(unused, backdrop)
        run.outputs.glow = self.glow
        return run


def with_more(details: bytes, **more: object) -> bytes:
    return msgspec.json.encode(msgspec.json.decode(details) | more)
