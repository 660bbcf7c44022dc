"""Records each play as lines of JSON: a header, then its steps, then its end."""

import logging
import os
import re
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import msgspec
import PIL
from msgspec import Meta, Struct

from funfair.daemon import VERSION
from funfair.daemon.storage.disk import Disk
from funfair.drivers.buses.gatekeeper import Priority
from funfair.games.engine.kinds import as_recorded
from funfair.games.engine.run import InitialState, Result, Run
from funfair.games.kit import Event, Wiring

log = logging.getLogger(__name__)

FORMAT = "funfair-recording"
# Format 2 had no language or time limit, and in 1 the one digest covered the pictures too.
FORMAT_VERSION = 3
CHECKPOINT_SECONDS = 1.0
# An SD card wears with each write, so a play is saved in few and large pieces.
WRITE_SECONDS = 30.0
LARGEST_FILE = 16_000_000
MOST_FILES = 2000
BLOCK = 4096
_FILE_NAME = re.compile(r"(\d+)-.+\.jsonl")


Said = tuple[tuple[str, int | None, str], ...]
"""Translations that a game has used: each message, its count if it is a plural, and the text."""


class Header(Struct, kw_only=True):
    format: str = FORMAT
    version: int = FORMAT_VERSION
    funfair: str
    pillow: str
    game: str
    rules_version: int
    settings: Any
    wiring: Wiring
    seed: int
    best: int | None
    readings: list[Any]
    language: str = "en"
    max_play_seconds: Annotated[float, Meta(gt=0)] | None = None
    preset: tuple[str, str] | None = None
    """For a preset, the game that it is based on and its title: so a replay needs no config."""


class Step(Struct, array_like=True, omit_defaults=True):
    """An event, or with None just the passing of time."""

    at: float
    digest: int
    """Of all outputs before the event, apart from the screens."""
    event: Any
    picture_digest: int | None = None
    said: Said = ()
    """Only those that no earlier line has."""


class End(Struct, omit_defaults=True):
    at: float
    digest: int
    outcome: str
    score: int | None
    picture_digest: int | None = None
    said: Said = ()


class _File(Struct):
    """A play's file, and what has yet to go into it."""

    game: str
    unsaved: bytes = b""
    saved_bytes: int = 0
    path: Path | None = None


class Recorder:
    """The game thread calls it; files are touched only on the `disk` gatekeeper."""

    def __init__(self, folder: Path, disk: Disk) -> None:
        self.megabytes = 0
        self.problem: str | None = None
        self._folder = folder
        self._disk = disk
        self._encoder = msgspec.json.Encoder(order="deterministic")
        self._lines = bytearray()
        self._room = self._said_count = 0
        self._noted_at = self._written_at = 0.0
        self._unopened_game: str | None = None
        self._file: _File | None = None  # only the disk's thread uses it

    def begin(self, initial: InitialState) -> None:
        self._room = self._largest_file
        self._noted_at = self._written_at = 0.0
        self._said_count = 0
        self._unopened_game = initial.name
        self._add(
            Header(
                funfair=VERSION,
                pillow=PIL.__version__,
                game=initial.name,
                rules_version=initial.game.rules_version,
                settings=initial.settings,
                wiring=initial.wiring,
                seed=initial.seed,
                best=initial.best,
                readings=list(map(as_recorded, initial.readings)),
                language=initial.say.language,
                max_play_seconds=initial.max_play_seconds,
                preset=(base, initial.game.title) if (base := initial.game._based_on) else None,
            )
        )

    def note(self, run: Run, event: Event | None) -> None:
        at = run.at
        if event is not None or at - self._noted_at >= CHECKPOINT_SECONDS:
            self._noted_at = at
            written = None if event is None else as_recorded(event)
            outputs = run.outputs
            self._add(Step(at, outputs.digest, written, outputs.picture_digest, self._news(run)))
        if at - self._written_at >= WRITE_SECONDS:
            self._written_at = at
            self._write()

    def end(self, run: Run, result: Result) -> None:
        outputs = run.outputs
        self._add(End(run.at, outputs.digest, *result, outputs.picture_digest, self._news(run)))
        self._write()

    def _news(self, run: Run) -> Said:
        known, self._said_count = self._said_count, len(run.said)
        if known == self._said_count:
            return ()
        return tuple((*key, text) for key, text in islice(run.said.items(), known, None))

    @property
    def _largest_file(self) -> int:
        return min(LARGEST_FILE, self.megabytes * 1_000_000 // 4)

    def _add(self, line: Struct) -> None:
        if self._room > 0:
            encoded = self._encoder.encode(line) + b"\n"
            self._room -= len(encoded)
            if self._room > 0:
                self._lines += encoded

    def _write(self) -> None:
        if not self._lines:
            return
        data, game = bytes(self._lines), self._unopened_game
        self._lines.clear()
        self._unopened_game = None
        if not self._disk.post(lambda: self._append(data, game), Priority.BULK):
            self._room = 0  # cut off, rather than with a hole in it

    def _append(self, data: bytes, new_game: str | None) -> None:
        if new_game is not None:
            self._save()  # the last chance for the play before
            if self._file and self._file.unsaved:
                log.error("the recording of a play of %s is lost or cut off", self._file.game)
            self._file = _File(new_game)
        if self._file is not None:
            self._file.unsaved += data
            self._save()

    def _save(self) -> None:
        if (file := self._file) is None or not file.unsaved:
            return
        try:
            file.path = file.path or self._folder / f"{self._make_room() + 1:06}-{file.game}.jsonl"
            with file.path.open("r+b" if file.saved_bytes else "wb") as opened:
                opened.seek(file.saved_bytes)  # over whatever a failed write left
                opened.write(file.unsaved)
        except FileNotFoundError as error:  # deleted during the play, and no use without its start
            self._file = None
            self._report(error)
        except OSError as error:
            self._report(error)
            self._disk.retry(self._save)
        else:
            file.saved_bytes += len(file.unsaved)
            file.unsaved, self.problem = b"", None

    def _report(self, error: OSError) -> None:
        problem = f"plays are not being recorded: {self._folder}: {error.strerror}"
        if problem != self.problem:
            log.error("%s", problem)
        self.problem = problem

    def _make_room(self) -> int:
        """Delete the oldest until a file of the largest size fits. Returns the newest's number."""
        self._folder.mkdir(parents=True, exist_ok=True)
        # Plain strings, since thousands of Paths made at every play fragment the heap.
        matches = filter(None, map(_FILE_NAME.fullmatch, os.listdir(self._folder)))
        newest_first = sorted(((int(match[1]), match[0]) for match in matches), reverse=True)
        room = self.megabytes * 1_000_000 - self._largest_file - BLOCK
        for count, (_, name) in enumerate(newest_first, 1):
            path = os.path.join(self._folder, name)
            room -= -(-os.path.getsize(path) // BLOCK) * BLOCK
            if room < 0 or count >= MOST_FILES:
                os.unlink(path)
        return newest_first[0][0] if newest_first else 0
