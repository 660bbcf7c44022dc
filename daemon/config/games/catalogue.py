"""The games that are installed: Funfair's own, and those of other packages."""

import contextlib
import copy
import functools
import pkgutil
import zlib
from importlib.metadata import entry_points
from types import ModuleType
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import astuple

from funfair.daemon.config.games.checks import check_game, game_in
from funfair.daemon.runaway import CALL_SECONDS, IMPORT_SECONDS, watched
from funfair.games.core.checks import NAME
from funfair.games.core.sound_files import LAST_TRACK, SoundFile
from funfair.games.engine.blame import blame
from funfair.games.kit import Game, Track

if TYPE_CHECKING:
    from funfair.daemon.config.games.file import GameFile

BUILT_IN = {
    "maze": "funfair.games.maze.game:Maze",
    "balloon": "funfair.games.balloon.game:Balloon",
    "mastermind": "funfair.games.mastermind.game:Mastermind",
    "simon": "funfair.games.simon.game:Simon",
    "coach": "funfair.games.coach.game:Coach",
    "simon-classic": "funfair.games.simon.classic:SimonClassic",
    "mastermind-solo": "funfair.games.mastermind.solo:MastermindSolo",
    "whack": "funfair.games.whack.game:Whack",
}
NEWCOMERS = ("whack",)
"""These come after other packages' games, and give way to one that has their name. So an upgrade
does not change which game a cabinet starts on."""
ENTRY_POINT_GROUP = "funfair.games"
LONGEST_NAME = 32


class Catalogue(Struct):
    games: dict[str, type[Game[Any]]] = {}
    skipped: dict[str, str] = {}
    """Why each game that failed to load did so."""
    files: "dict[str, GameFile]" = {}
    """Of the games that are in no package, whether they loaded or not."""
    given: list[str] = []
    """Those that came with `--game`."""
    notes: list[str] = []
    """About the files that gave no game."""
    set_aside: dict[str, str] = {}
    """The games that are not even imported, because they froze a daemon; each with what to say."""

    @property
    def tracks(self) -> dict[int, Track | SoundFile]:
        tracks: dict[int, Track | SoundFile] = {}
        for game in self.games.values():
            for track in game.tracks:
                own = int(track) if isinstance(track, SoundFile) else track.number
                tracks[game._track_numbers.get(own, own)] = track
        return tracks

    def copy(self) -> "Catalogue":
        """Each config adds its files and presets to a copy of the installed games."""
        return Catalogue(*map(copy.copy, astuple(self)))

    def put(self, name: str, game: type[Game[Any]]) -> None:
        """Add a file's game, in place of any package's game of that name.

        Many authors number their first track 100, so a track whose number is taken gets another.
        """
        self.games.pop(name, None)
        self.skipped.pop(name, None)
        taken = self.tracks
        game._track_numbers = {
            track.number: LAST_TRACK + 1 + zlib.crc32(repr(track).encode())
            for track in game.tracks
            if isinstance(track, Track) and taken.get(track.number, track) != track
        }
        self.games[name] = game


def preset_of(game: type[Game[Any]], name: str, title: str) -> type[Game[Any]]:
    """The game that is called `name`, under another title.

    The class keeps its own name, since that is what a game for two is called on the link.
    """
    own = {"__module__": game.__module__, "title": title, "_owners_title": title, "_based_on": name}
    return type(game.__name__, (game,), own)


def watched_unless_ours(
    name: str, module: str, seconds: float = CALL_SECONDS
) -> contextlib.AbstractContextManager[None]:
    """Watching for an endless loop costs a thread, which Funfair's own games do not need."""
    is_ours = module.startswith("funfair.games.")
    return contextlib.nullcontext() if is_ours else watched(name, seconds)


@functools.cache
def installed_games(*set_aside: tuple[str, str]) -> Catalogue:
    catalogue = Catalogue(set_aside=dict(set_aside))
    others = sorted(
        (entry.name.lower(), entry.value) for entry in entry_points(group=ENTRY_POINT_GROUP)
    )
    first = [(name, BUILT_IN[name]) for name in BUILT_IN if name not in NEWCOMERS]
    last = [(name, BUILT_IN[name]) for name in NEWCOMERS if name not in dict(others)]
    for name, reference in (*first, *others, *last):
        if why := catalogue.set_aside.get(name):
            catalogue.skipped[name] = why
            continue
        try:
            with watched_unless_ours(name, reference, IMPORT_SECONDS):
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
    game = check_game(game_in(named) if isinstance(named, ModuleType) else named)
    numbers = {track.number for track in game.tracks if isinstance(track, Track)}
    if taken := numbers & so_far.tracks.keys():
        raise ValueError(f"track {min(taken)} is taken by another game")
    return game


def check_name(name: str) -> None:
    """Raises `ValueError` unless somebody's own game can have it."""
    if name in BUILT_IN:
        raise ValueError(f"one of Funfair's own games is called {name}")
    if not NAME.fullmatch(name):
        raise ValueError(
            "a name is up to 32 letters, digits, hyphens and underscores, and begins with a letter"
        )
