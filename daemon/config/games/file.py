"""A game in one file, with no package around it."""

import builtins
import contextlib
import glob
import re
import sys
import types
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from funfair.daemon.config.games.checks import check_game, game_in
from funfair.daemon.escaping import printable
from funfair.daemon.runaway import NeverReturnsError, watched
from funfair.games.engine.blame import blame
from funfair.games.kit import Canvas, Game, GameSettings, Needs, Wiring, colours, screens

NAMED_FILE = re.compile(r"""["']([^"'\n]+\.(?:png|wav|mp3|ogg|flac))["']""", re.IGNORECASE)
IMPORTED = re.compile(
    r"^[ \t]*(?:from \.?(\w+) import|(?:from \. )?import ([\w ,]+))", re.MULTILINE
)

_endless: dict[Path, tuple[list[object], str]] = {}
"""The files that had to be broken off, as they were then. No reload waits for one again."""


class GameFileError(Exception):
    """The text names the file, and the line if there is one."""


class NoGameError(GameFileError):
    """The file ran, and shows no sign of being meant as a game."""


class GameFile(NamedTuple):
    path: Path
    name: str
    label: str
    """What messages call it: its path below the folder of games."""

    def load(self, seconds: float) -> type[Game[Any]]:
        """Run the file. Raises `GameFileError`."""
        if (before := _endless.get(self.path)) and before[0] == self.fingerprint():
            raise GameFileError(before[1])
        package, module = _Package(self.name, self.path.parent), None
        try:
            # What a file prints must not get into the answer of `check --json`.
            with contextlib.redirect_stdout(sys.stderr), watched(self.name, seconds):
                module = package.run(self.path)
                return check_game(game_in(module))
        except BaseException as error:  # the file may even call sys.exit
            words = self.named(blame(error, package.module_name(self.path)))
            if isinstance(error, NeverReturnsError):
                _endless[self.path] = self.fingerprint(), words
            if (
                module
                and _text(self.path).strip()
                and not any(map(_is_game, vars(module).values()))
            ):
                raise NoGameError(words) from error
            raise GameFileError(words) from error

    def named(self, mistake: str) -> str:
        """The mistake, beginning with this file."""
        if mistake.startswith(self.path.name):
            return printable(self.label + mistake.removeprefix(self.path.name))
        return printable(f"{self.label}: {mistake}")

    def helpers(self) -> list[Path]:
        """The files beside it that it imports, and those that they import."""
        found = [self.path]
        for path in found:
            words = re.findall(r"\w+", " ".join(map(" ".join, IMPORTED.findall(_text(path)))))
            names = sorted({*words} - sys.stdlib_module_names)
            beside = (path.with_name(f"{name[:200]}.py") for name in names)
            found += [each for each in beside if each not in found and _text(each)]
        return found[1:]

    def fingerprint(self) -> list[object]:
        """Its text, since two saves can have one time and size; and the files that it uses."""
        texts = [_text(path) for path in (self.path, *self.helpers())]
        seen: list[object] = [self.path, *texts]
        patterns = (f"{glob.escape(self.path.stem)}.*.po", "languages/*.po")
        catalogues = [path for each in patterns for path in sorted(self.path.parent.glob(each))]
        for name in (*NAMED_FILE.findall("\n".join(texts)), *catalogues):
            with contextlib.suppress(OSError, ValueError):
                status = (self.path.parent / name).stat()
                seen.append((name, status.st_mtime_ns, status.st_size))
        return seen

    def stand_in(self, mistake: str) -> type[Game[Any]]:
        class StandIn(_Broken):
            title = printable(self.path.name)
            words = mistake

        return StandIn


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError:
        return ""


def _is_game(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Game)


class _Package:
    """A game's file and its helpers, under names that no other game's can clash with.

    The folder is not put on `sys.path`, where a pupil's random.py would hide Python's own.
    """

    def __init__(self, game: str, folder: Path) -> None:
        self._name = f"funfair_file_{game}"
        self._folder = folder
        self._modules: dict[Path, types.ModuleType] = {}

    def module_name(self, path: Path) -> str:
        return f"{self._name}.{path.stem.replace('.', '_')}"

    def run(self, path: Path) -> types.ModuleType:
        """Compiled here, because a cached .pyc would hide a second save within the second."""
        if path not in self._modules:
            name = self.module_name(path)
            module = self._modules[path] = sys.modules[name] = types.ModuleType(name)
            own = vars(builtins) | {"__import__": self._import, "input": _no_keyboard}
            vars(module).update(__file__=str(path), __builtins__=own)
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return self._modules[path]

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> object:
        """An installed module comes before a file of the same name."""
        beside = self._folder / f"{name}.py"
        if level and not name:  # as in `from . import helper`
            helpers = {each: self.run(self._folder / f"{each}.py") for each in fromlist}
            return types.SimpleNamespace(**helpers)
        if not level:
            try:
                return builtins.__import__(name, globals, locals, fromlist)
            except ModuleNotFoundError as error:
                if error.name != name or not beside.is_file():
                    raise
        return self.run(beside)


def _no_keyboard(_prompt: object = "") -> NoReturn:
    raise RuntimeError("input() would wait for ever, as a cabinet has only its buttons")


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
