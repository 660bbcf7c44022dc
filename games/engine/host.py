"""What the engine is given, and what it raises."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from funfair.games.core.events import Event, Reading
from funfair.games.engine.offer import Offer
from funfair.games.engine.run import InitialState, Result, Run, RunHost
from funfair.games.kit import ENGLISH, Translator, Wiring

if TYPE_CHECKING:
    from funfair.games.engine.lobby.own_page import OwnPage


class WrongPhaseError(Exception):
    pass


class UnknownGameError(Exception):
    pass


class DeviceDownError(Exception):
    def __init__(self, device: str, cause: str) -> None:
        super().__init__(f"{device}: {cause}")
        self.device = device


class Setup(NamedTuple):
    games: Mapping[str, Offer]
    first_game: str
    wiring: Wiring
    abandon_seconds: float = 120.0
    blank_seconds: float = 300.0
    """Infinity is never."""
    pause_seconds: float = 900.0
    attract_seconds: float | None = None
    """None if there is no attract mode."""
    pages: Sequence["OwnPage"] = ()
    initials: bool = False
    staff_code: Sequence[str] | None = None
    """None if there is no staff menu."""
    translators: Mapping[str, Translator] = {"en": ENGLISH}
    """The cabinet's own, by language. The first is the default."""

    @property
    def staff_hold(self) -> tuple[tuple[str, ...], float]:
        """The buttons that open the staff menu, and for how many seconds they must be held."""
        wired = () if self.staff_code is None else self.wiring.buttons
        buttons = tuple(name for name in ("stop", "select", "start") if name in wired)[:2]
        return buttons, 5.0 if len(buttons) == 2 else 10.0


class Host(RunHost, Protocol):
    readings: dict[type[Reading], Reading]
    """The newest of each kind. They belong to the devices, and so outlive an engine."""

    def trouble(self, device: str, parts: Collection[str] | None = None) -> str | None:
        """Why a device cannot be used now, if it cannot. `parts` are the buttons that matter."""

    def listen(self, devices: Collection[str]) -> None: ...

    def allow(self, devices: Collection[str]) -> None:
        """Let these devices' loads run, until the next `halt`."""

    def best(self, game: str) -> int | None: ...

    def next_seed(self) -> int: ...

    def play_began(self, initial: InitialState, player: str | None) -> None: ...

    def play_heard(self, run: Run, event: Event | None) -> None:
        """The play is about to get this event. With None, only time has passed."""

    def play_ended(self, run: Run, result: Result) -> None: ...
