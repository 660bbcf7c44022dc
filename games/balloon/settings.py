"""`[games.balloon]`."""

from typing import Annotated, Literal

from msgspec import Meta

from funfair.games.kit import GameSettings

Mode = Literal["standard", "heaven", "hell", "provocation"]


class BalloonSettings(GameSettings, frozen=True, kw_only=True):
    players: Annotated[int, Meta(ge=2, le=5)] | None = None
    """Set, no game asks for the number of players or the mode."""
    mode: Mode = "standard"
    """The mode unless the players choose another."""
    inflate_scale: Annotated[float, Meta(ge=0.1, le=2.5)] = 1.0
    """Scales the cards' fixed rises. Less makes a longer game."""
    finale: Annotated[float, Meta(ge=0, le=45)] = 0
    """Percent that the pump adds after a loss, to pop the balloon."""
