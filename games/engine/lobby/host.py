"""What the screens between plays need of the daemon. `Bench` has none of those screens."""

from collections.abc import Sequence
from typing import Protocol

from funfair.games.engine.lobby.boards import Place


class Till(Protocol):
    """The credits, on a cabinet that takes coins."""

    per_play: int

    @property
    def credits(self) -> int: ...

    @property
    def coins(self) -> int:
        """All that have ever been taken."""

    def add(self, count: int) -> None:
        """Credits for which no coin was paid. A negative count takes some away."""

    def charge(self) -> bool:
        """For one play. Returns False, and takes nothing, if there are too few credits."""

    def settle(self, refund: bool) -> None:
        """The play that was charged for, if there is one, has ended."""


class LobbyHost(Protocol):
    # For attract mode and the initials.

    def board(self, game: str, today: bool) -> Sequence[Place]: ...

    def venue_board(self, game: str) -> Sequence[Place]: ...

    def sign(self, player: str) -> None:
        """Name the last play."""

    # For the staff menu.

    @property
    def till(self) -> Till | None:
        """None if plays are free."""

    @property
    def volume(self) -> int: ...

    @property
    def brightness_percent(self) -> int: ...

    def set_volume(self, volume: int) -> None: ...

    def set_brightness(self, percent: int) -> None: ...

    def healths(self) -> Sequence[tuple[str, str | None]]:
        """Each device's name, and why it is down if it is."""

    def address(self) -> str: ...

    def plays_today(self) -> int: ...

    def clear_today(self) -> None: ...

    @property
    def games_set_aside(self) -> Sequence[str]: ...

    def bring_back(self) -> object:
        """Offer those games again. The menu closes, as at any reload."""

    def power_off(self) -> str:
        """Returns what to tell the person, in English."""
