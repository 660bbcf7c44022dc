"""`[games.mastermind]`."""

from typing import Annotated

from msgspec import Meta

from funfair.games.kit._duel import DuelSettings


class MastermindSettings(DuelSettings, frozen=True, kw_only=True):
    bright_lux: Annotated[float, Meta(ge=1, le=100_000)] = 500
    blue_clears_best: bool = True
