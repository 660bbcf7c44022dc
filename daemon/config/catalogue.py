"""The games that are installed: Funfair's own, and those of other packages."""

import functools
import pkgutil
import re
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any, NamedTuple

from funfair.daemon.runaway import IMPORT_SECONDS, watched
from funfair.games.core import checks as check
from funfair.games.core.sound_files import SoundFile
from funfair.games.engine.blame import blame
from funfair.games.kit import Game, GameSettings, Track

BUILT_IN = {
    "maze": "funfair.games.maze.game:Maze",
    "balloon": "funfair.games.balloon.game:Balloon",
    "mastermind": "funfair.games.mastermind.game:Mastermind",
    "simon": "funfair.games.simon.game:Simon",
    "coach": "funfair.games.coach.game:Coach",
    "simon-classic": "funfair.games.simon.classic:SimonClassic",
    "mastermind-solo": "funfair.games.mastermind.solo:MastermindSolo",
}
ENTRY_POINT_GROUP = "funfair.games"

set_aside: dict[str, str] = {}
"""The games that are not even imported, because they froze a daemon; each with what to say."""


class Catalogue(NamedTuple):
    games: dict[str, type[Game[Any]]]
    skipped: dict[str, str]
    """Why each game that failed to load did so."""

    @property
    def tracks(self) -> dict[int, Track | SoundFile]:
        return {track.number: track for game in self.games.values() for track in game.tracks}

    def put(self, name: str, game: type[Game[Any]]) -> None:
        """In the place of any that a package has under that name."""
        self.games[name] = game
        self.skipped.pop(name, None)


def leave_out(games: dict[str, str]) -> None:
    """From the next reading of a config on, these games and no others are set aside."""
    if games != set_aside:
        set_aside.clear()
        set_aside.update(games)
        installed_games.cache_clear()


@functools.cache
def installed_games() -> Catalogue:
    catalogue = Catalogue({}, {})
    others = sorted(
        (entry.name.lower(), entry.value) for entry in entry_points(group=ENTRY_POINT_GROUP)
    )
    for name, reference in (*BUILT_IN.items(), *others):
        if name in set_aside:
            catalogue.skipped[name] = set_aside[name]
            continue
        try:
            with watched(name, IMPORT_SECONDS):
                catalogue.games[name] = _load(name, reference, catalogue)
        except BaseException as error:  # another package may fail in any way at all
            words = blame(error, reference.partition(":")[0])
            catalogue.skipped[name] = f"the game {name} ({reference}) was skipped: {words}"
    return catalogue


def _load(name: str, reference: str, so_far: Catalogue) -> type[Game[Any]]:
    if name in so_far.games:
        raise ValueError("another game has that name")
    if name not in BUILT_IN:
        check_name(name)
    named = pkgutil.resolve_name(reference)
    return check_game(name, game_in(named) if isinstance(named, ModuleType) else named, so_far)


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


def check_name(name: str) -> None:
    """Raises `ValueError` unless somebody's own game can have it."""
    if name in BUILT_IN:
        raise ValueError(f"one of Funfair's own games is called {name}")
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", name):
        raise ValueError(
            "a name is up to 32 letters, digits, hyphens and underscores, and begins with a letter"
        )


def check_game(name: str, game: object, so_far: Catalogue) -> type[Game[Any]]:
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
    others = (other for other_name, other in so_far.games.items() if other_name != name)
    taken = {track.number for other in others for track in other.tracks}
    for track in game.tracks:
        if isinstance(track, SoundFile):
            continue  # it was checked as it was loaded, and games may share one
        if isinstance(track, str):
            raise TypeError(f"its tracks take load_sound({track!r}), and not a bare name")
        if track.number in taken or not 1 <= track.number <= 255 or not track.seconds:
            raise ValueError(f"track {track.number} is empty, taken, or not from 1 to 255")
    return game
