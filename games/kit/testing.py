"""Play a game in a test: on a fake clock, with the real phases and no hardware."""

from funfair.games.engine.bench import Bench, Call
from funfair.games.engine.cable import Cable

__all__ = ["Bench", "Cable", "Call"]
