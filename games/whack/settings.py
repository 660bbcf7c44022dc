"""`[games.whack]`."""

from typing import Annotated

from msgspec import Meta

from funfair.games.kit import GameSettings

FEWEST_BUTTONS, MOST_BUTTONS = 3, 20


class WhackSettings(GameSettings, frozen=True, kw_only=True):
    buttons: (
        Annotated[tuple[str, ...], Meta(min_length=FEWEST_BUTTONS, max_length=MOST_BUTTONS)] | None
    ) = None
    """Row by row, from the top left. Left out, `mole1` and so on, or else the colour buttons."""
    columns: Annotated[int, Meta(ge=2, le=10)] | None = None
    players: Annotated[int, Meta(ge=1, le=2)] | None = None
    """Left out, each play asks."""
    seconds: Annotated[int, Meta(ge=10, le=120)] = 30
    pace: Annotated[float, Meta(ge=0.4, le=2)] = 1.0

    def __post_init__(self) -> None:
        names = [name.lower() for name in self.buttons or ()]
        for name in names:
            if name in ("start", "select", "stop"):
                raise ValueError(f"`buttons` cannot have {name}, which works the cabinet")
            if names.count(name) > 1:
                raise ValueError(f"`buttons` has {name} twice")
