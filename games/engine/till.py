"""What the engine needs of the credits, on a cabinet that takes coins."""

from typing import Protocol


class Till(Protocol):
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
