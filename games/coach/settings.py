"""`[games.coach]`."""

from typing import Annotated, Literal

from msgspec import Meta

from funfair.games.kit import GameSettings


class CoachSettings(GameSettings, frozen=True, kw_only=True):
    team_number: Annotated[int, Meta(ge=1, le=99)] = 6
    """Each coach needs its own. The boat with this number is asked first."""
    team_colour: Literal["red", "blue"] = "red"
    """The colour that a play begins with."""
    session_seconds: Annotated[float, Meta(ge=1, le=3600)] = 180
    """How long a play lasts."""
    shake_g: Annotated[float, Meta(ge=0.2, le=1.5)] = 0.8
    """A shake is acceleration more than this far from 1 g."""
