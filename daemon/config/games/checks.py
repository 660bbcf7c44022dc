"""Finds the game in a module, and checks what it declares."""

from types import ModuleType
from typing import Any

from funfair.games.core import checks as check
from funfair.games.core.sound_files import LAST_TRACK, SoundFile
from funfair.games.kit import Game, GameSettings


def game_in(module: ModuleType) -> type[Game[Any]]:
    """The one game that the module defines. Classes that it inherits from do not count."""
    own = {
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Game) and each.__module__ == module.__name__
    }
    games = own.difference(*(each.__mro__[1:] for each in own))
    if len(games) != 1:
        found = " and ".join(sorted(each.__name__ for each in games)) or "none"
        raise TypeError(f"it should have one subclass of Game, and has {found}")
    return games.pop()


def check_game(game: object) -> type[Game[Any]]:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise TypeError("it is not a subclass of funfair.games.kit.Game")
    if not isinstance(getattr(game, "title", None), str):
        raise TypeError("it has no title")
    check.text(game.title, "its title")
    check.text(game.how_to_play, "its how_to_play")
    check.whole_number(game.rules_version, "its rules_version")
    if not isinstance(game.lowest_score_wins, bool):
        raise TypeError("its lowest_score_wins is not True or False")
    if not isinstance(game.Settings(), GameSettings):
        raise TypeError("its Settings is not a subclass of GameSettings")
    for track in game.tracks:
        if isinstance(track, SoundFile):
            continue  # it was checked as it was loaded, and games may share one
        if isinstance(track, str):
            raise TypeError(f"its tracks take load_sound({track!r}), and not a bare name")
        if not 1 <= track.number <= LAST_TRACK or not track.seconds:
            raise ValueError(f"track {track.number} is empty, or not from 1 to {LAST_TRACK}")
    return game
