"""`max_play_seconds`, which the table of any game may have, whatever that game's settings are."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.errors import Mistakes
from funfair.daemon.config.top_level import PlayLimit
from funfair.games.kit import Game

KEY = "max_play_seconds"


class _Limit(Struct):
    max_play_seconds: PlayLimit


def take_limits(
    tables: Mapping[str, dict[str, Any]],
    games: Mapping[str, type[Game[Any]]],
    of_the_cabinet: float,
    mistakes: Mistakes,
) -> dict[str, float | None]:
    """Take the key out of each table, unless the game has a setting of its own by that name."""
    limits = dict.fromkeys(games, of_the_cabinet)
    for name, game in games.items():
        if KEY in tables.get(name, ()) and KEY not in game.Settings.__struct_fields__:
            with mistakes.noted():
                own = read_table({KEY: tables[name].pop(KEY)}, _Limit, f"games.{name}")
                limits[name] = own.max_play_seconds
    return {name: seconds or None for name, seconds in limits.items()}
