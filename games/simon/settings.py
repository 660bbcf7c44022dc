"""`[games.simon]`."""

from typing import Annotated

from msgspec import Meta

from funfair.games.kit._duel import DuelSettings


class SimonSettings(DuelSettings, frozen=True, kw_only=True):
    step_seconds: Annotated[float, Meta(ge=0.01, le=3)] = 0.6
    slip_percent: Annotated[float, Meta(ge=0, le=100)] = 4.0
