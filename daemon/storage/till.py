"""The credits that players have paid for, and the count of coins, kept in `credits.json`."""

import logging
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from funfair.daemon.storage.disk import Disk
from funfair.daemon.storage.state_file import StateFile

log = logging.getLogger(__name__)

FORMAT_VERSION = 1

Count = Annotated[int, Meta(ge=0, le=2**53)]


class Stored(Struct, frozen=True):
    version: int
    credits: Count = 0
    coins: Count = 0
    in_play: Count = 0
    """What the running play has cost. If the daemon dies during it, the next one pays it back."""


class Till(StateFile[Stored]):
    """Any thread may use it. Changes that come while the disk is busy are written together."""

    per_play = 1

    def __init__(self, state_dir: Path, disk: Disk) -> None:
        what = "the count of credits and coins"
        super().__init__(state_dir / "credits.json", Stored(FORMAT_VERSION), disk, what)

    @property
    def credits(self) -> int:
        return self.stored.credits

    @property
    def coins(self) -> int:
        return self.stored.coins

    def take_coin(self) -> None:
        self.update(lambda old: replace(old, credits=old.credits + 1, coins=old.coins + 1))

    def add(self, count: int) -> None:
        """Credits for which no coin was paid. A negative count takes some away."""
        self.update(lambda old: replace(old, credits=max(0, old.credits + count)))
        log.info("the credits were changed by %+d by hand, and are now %d", count, self.credits)

    def charge(self) -> bool:
        """For one play. Returns False, and takes nothing, if there are too few credits."""
        price = self.per_play
        if self.credits < price:  # only the game thread takes credits away
            return False
        self.update(lambda old: replace(old, credits=old.credits - price, in_play=price))
        return True

    def settle(self, refund: bool) -> None:
        """The play that was charged for, if there is one, has ended."""
        if refund and (price := self.stored.in_play):
            log.info("a play was cut short, so its price of %d is paid back", price)
        self.update(lambda old: replace(old, credits=old.credits + refund * old.in_play, in_play=0))
