"""`[games.maze]`."""

from typing import Annotated

from msgspec import Meta

from funfair.games.kit import GameSettings


class MazeSettings(GameSettings, frozen=True, kw_only=True):
    levels: Annotated[int, Meta(ge=1, le=20)] = 3
    time_scale: Annotated[float, Meta(ge=0.5, le=10)] = 1.0
    sensitivity: Annotated[float, Meta(ge=0.2, le=5)] = 1.0
    dead_zone_g: Annotated[float, Meta(ge=0, le=0.3)] = 0.04
    traps: bool = True
