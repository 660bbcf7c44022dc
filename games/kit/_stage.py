"""A game's whole view of the world."""

from collections.abc import Callable
from random import Random
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from funfair.games.core.events import BUTTONS, Reading
from funfair.games.core.ports import Port
from funfair.games.kit._outputs import Buzzer, Digits, Leds, Mp3, Screen
from funfair.games.kit._translator import Translator

R = TypeVar("R", bound=Reading)
P = TypeVar("P", bound=Port)


class Wiring(Struct, frozen=True):
    """What this cabinet has."""

    devices: frozenset[str]
    buttons: frozenset[str]
    matrix_size: tuple[int, int] = (64, 64)
    digit_count: int = 4
    types: tuple[tuple[str, str], ...] = ()
    """The name and the type of each device that has a name of its own, such as ("bell", "coil")."""
    strip_lengths: tuple[tuple[str, int], ...] = ()
    extra_buttons: tuple[str, ...] = ()
    """The buttons that the owner has named, in the config's order."""
    lamps: tuple[str, ...] = ()
    """All that `stage.leds` can light: the colours, then the others in the config's order."""
    sensors: tuple[str, ...] = ()
    """The extra buttons that are beams or the like. A game hears one only if `Needs` names it."""

    @property
    def button_names(self) -> tuple[str, ...]:
        """All buttons: those of the usual seven that are wired, and then the extra ones."""
        return tuple(name for name in (*BUTTONS, *self.extra_buttons) if name in self.buttons)

    @property
    def pushed(self) -> tuple[str, ...]:
        """The buttons that people press: `button_names` without the sensors."""
        return tuple(name for name in self.button_names if name not in self.sensors)

    def type_of(self, device: str) -> str:
        return next((kind for name, kind in self.types if name == device), device)


class Timer(Protocol):
    def cancel(self) -> None: ...


class Stage(Protocol):
    """A game's clock, random numbers and devices. Use no others, and its plays replay exactly."""

    wiring: Wiring
    random: Random
    best: int | None
    """The best score before this play."""

    rules_version: int
    """The version of the rules to play by. It is older than the game's in an old replay."""
    say: Translator
    """Puts a text into the visitor's language, which stays the same for a whole play."""
    matrix: Screen
    lcd: Screen
    digits: Digits
    leds: Leds
    buzzer: Buzzer
    mp3: Mp3

    @property
    def now(self) -> float:
        """Seconds since the start, not counting pauses."""

    @property
    def seconds_left(self) -> float | None:
        """The time until `max_play_seconds` ends the play, or None if there is no limit."""

    @property
    def paused(self) -> bool: ...

    @property
    def finished(self) -> bool:
        """The play is over, and its result is being shown."""

    def device(self, name: str, kind: type[P]) -> P:
        """Get a device by its name in the config: `stage.device("pump", air.Pump)`."""

    def output(self, device: str) -> Any:
        """Like `device`, but with no type for mypy to check."""

    def latest(self, kind: type[R]) -> R | None:
        """The newest reading of this kind, even one from before the start."""

    def after(
        self, seconds: float, action: Callable[[], object], *, runs_on: bool = False
    ) -> Timer:
        """Call `action` once, after `seconds`. A pause freezes the timer, unless `runs_on`."""

    def every(
        self, seconds: float, action: Callable[[], object], *, runs_on: bool = False
    ) -> Timer:
        """Call `action` again and again, `seconds` apart. A pause acts as it does on `after`."""

    def log(self, text: str) -> None:
        """Write a line to the log. Anybody may read it, so keep the players' secrets out."""

    def notice_player(self) -> None:
        """Say that somebody is still playing, so that the play is not ended as abandoned."""

    def pause(self, because: str) -> None:
        """Pause once the present handler returns, and show why."""

    def finish(self, outcome: str, score: int | None = None) -> None:
        """End the play, and store its result. Timers and events go on while that is shown."""

    def clear_best(self) -> None:
        """Forget this game's scores."""
