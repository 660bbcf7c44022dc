"""The cabinet's phases and screens, and what its buttons mean in each. No threads, and no I/O."""

from funfair.games.engine.engine import HOLD_TO_STOP_SECONDS, Engine
from funfair.games.engine.host import (
    DeviceDownError,
    Setup,
    UnknownGameError,
    WrongPhaseError,
)
from funfair.games.engine.runner import LONGEST_CATCH_UP_SECONDS
from funfair.games.engine.scenes.scene import DEAF_SECONDS, Phase, ScreenName

__all__ = [
    "DEAF_SECONDS",
    "HOLD_TO_STOP_SECONDS",
    "LONGEST_CATCH_UP_SECONDS",
    "DeviceDownError",
    "Engine",
    "Phase",
    "ScreenName",
    "Setup",
    "UnknownGameError",
    "WrongPhaseError",
]
