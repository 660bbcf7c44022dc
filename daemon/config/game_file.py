"""A game in one file, with no package around it: what `--game` names."""

import contextlib
import re
import sys
import types
from pathlib import Path
from typing import Any

from funfair.daemon.config.catalogue import (
    check_game,
    check_name,
    game_in,
    installed_games,
    set_aside,
)
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Config, Source, load_config
from funfair.daemon.runaway import watched
from funfair.games.engine.blame import blame
from funfair.games.engine.offer import offer
from funfair.games.kit import Canvas, Game, GameSettings, Needs, Wiring, colours, screens

MODULE = "funfair_game_file"  # not the file's own name, which may be `random`
LOADING_SECONDS = 3.0  # less than a package gets, since its author is waiting
NAMED_FILE = re.compile(r"""["']([^"'\n]+\.(?:png|wav|mp3|ogg|flac))["']""", re.IGNORECASE)


class GameFileError(Exception):
    """The text names the file, and the line if there is one."""


class GameFile:
    def __init__(self, path: Path) -> None:
        """Raises `ConfigError` for what no save would mend."""
        self.path = path.absolute()
        self.name = path.stem.lower()
        self._loaded: list[object] = []
        try:
            self.path.read_bytes()
            if path.suffix.lower() != ".py":
                raise ValueError("a game's file ends in .py")
            check_name(self.name)
        except OSError as error:
            raise ConfigError(f"{path}: cannot be read: {error.strerror}") from error
        except ValueError as error:
            raise ConfigError(f"{path}: {error}; rename the file") from error

    @property
    def has_changed(self) -> bool:
        return self._read() != self._loaded

    def install(self, wiring: Wiring | None = None) -> None:
        """Run the file, and put its game in the catalogue. Raises `GameFileError`."""
        if why := set_aside.get(self.name):
            raise GameFileError(why)
        try:
            self._loaded = self._read()
            with watched(self.name, LOADING_SECONDS):
                game = check_game(self.name, self._run(self.path.read_bytes()), installed_games())
                if wiring is not None:
                    offer(game, game.Settings(), wiring)
        except BaseException as error:  # the file may even call sys.exit
            words = blame(error, MODULE)
            named = words.startswith(self.path.name)
            raise GameFileError(words if named else f"{self.path.name}: {words}") from error
        installed_games().put(self.name, game)

    def load_config(self, source: Source) -> Config:
        """The config with this game chosen. A mistake in the game is one of its warnings."""
        self._loaded = self._read()  # even if the config fails, this save has been seen
        choice = f'game="{self.name}"'
        # With a stand-in that cannot fail, whatever is wrong is the config's own fault.
        without = source._replace(overrides=(*source.overrides, choice, f"games.{self.name}={{}}"))
        self._stand_in("")
        config = load_config(without)
        try:
            self.install(config.setup.wiring)
            config = load_config(source._replace(overrides=(*source.overrides, choice)))
        except (GameFileError, ConfigError) as error:
            mistakes = [each.replace(str(source.path), self.path.name, 1) for each in error.args]
            self._stand_in(mistakes[0])
            config = load_config(without)
            config.warnings.extend(mistakes)
        games = dict(config.setup.games)
        games[self.name] = games[self.name]._replace(on_select=True)
        return config._replace(setup=config.setup._replace(games=games))

    def _read(self) -> list[object]:
        """Its content, since two saves can have one time and size; and the files that it names."""
        try:
            source = self.path.read_bytes()
        except OSError:
            return []
        seen: list[object] = [source]
        for name in NAMED_FILE.findall(source.decode(errors="replace")):
            with contextlib.suppress(OSError, ValueError):
                status = (self.path.parent / name).stat()
                seen.append((name, status.st_mtime_ns, status.st_size))
        return seen

    def _run(self, source: bytes) -> type[Game[Any]]:
        """Compiled here, because a cached .pyc would hide a second save within the second."""
        module = sys.modules[MODULE] = types.ModuleType(MODULE)
        module.__file__ = str(self.path)
        exec(compile(source, self.path, "exec"), vars(module))
        return game_in(module)

    def _stand_in(self, mistake: str) -> None:
        earlier = installed_games().games.get(self.name, Game)

        class StandIn(_Broken):
            title = self.path.name
            words = mistake
            lowest_score_wins = earlier.lowest_score_wins
            tracks = earlier.tracks

        installed_games().put(self.name, StandIn)


class _Broken(Game[GameSettings]):
    """Keeps the game's place, and says where to look."""

    how_to_play = "Mend the mistake and save the file, and the game comes back."
    words: str

    @classmethod
    def needs(cls, settings: GameSettings, wiring: Wiring) -> Needs:
        return Needs(uses=("matrix",))

    def show_title(self) -> None:
        canvas = Canvas(self.stage.wiring.matrix_size)
        lines = [(part, colours.WHITE) for part in self.words.partition(":")[0].split(", ")]
        screens.write(canvas, [("mistake", colours.ORANGE), *lines], 0, canvas.height, 0)
        self.stage.matrix.show(canvas.image)

    def details(self) -> dict[str, object]:
        return {"prompt": self.words}

    def start(self) -> None:
        self.stage.finish("error")
