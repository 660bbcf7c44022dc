"""Runs a recording again with no hardware, and compares what can be compared."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import PIL

from funfair.daemon.config.games.catalogue import Catalogue, installed_games, preset_of
from funfair.daemon.storage.recording import (
    CHECKPOINT_SECONDS,
    FORMAT,
    FORMAT_VERSION,
    LARGEST_FILE,
    End,
    Header,
    Step,
)
from funfair.daemon.tools.gif import Camera
from funfair.games.engine import LONGEST_CATCH_UP_SECONDS
from funfair.games.engine.kinds import BUILT_IN, events_of, kind_named
from funfair.games.engine.output_set import port_of
from funfair.games.engine.run import InitialState, Paused, Result, Resumed, Run, Stopped
from funfair.games.kit import Event, Reading, Screen, Translator, Wiring

MATRIX_SIDES = range(32, 257, 32)
# While timers run, a recording has a line each second. New art can add timers where it has none,
# but only so much of that is replayed, which bounds the work that a damaged file can ask for.
MOST_UNRECORDED_SECONDS = 900


class RecordingError(Exception):
    """The file cannot be replayed, or its replay differs. The text says why."""


class Recording(NamedTuple):
    initial: InitialState
    header: Header
    steps: list[Step]
    end: End | None
    """None if the file was cut off."""

    @property
    def seconds(self) -> float:
        return self.end.at if self.end else self.steps[-1].at if self.steps else 0.0

    @property
    def translator(self) -> Translator:
        """It knows what the play said, and asks no catalogue, since that may have changed."""
        lines: list[Step | End] = [*self.steps, *filter(None, [self.end])]
        said = {(message, count): text for line in lines for message, count, text in line.said}
        return Translator._using(self.header.language, lambda *key: said.get(key))

    @property
    def screens(self) -> list[str]:
        wiring = self.initial.wiring
        return [name for name in BUILT_IN if port_of(name, wiring) is Screen]


class _Version(msgspec.Struct):
    format: str
    version: int


def read_recording(path: Path, catalogue: Catalogue | None = None) -> Recording:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise RecordingError(f"cannot be read: {error.strerror}") from error
    if len(text) > LARGEST_FILE:
        raise RecordingError(f"is larger than a recording can be ({LARGEST_FILE // 10**6} MB)")
    return parse_recording(text, catalogue)


def parse_recording(text: str, catalogue: Catalogue | None = None) -> Recording:
    first, *lines = text.rstrip("\0 \n").lstrip().split("\n")  # a power cut can leave NULs
    initial, header = _parse_header(first, catalogue or installed_games())
    events = _events(header.wiring)
    steps: list[Step] = []
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            step = msgspec.json.decode(line, type=End if line.lstrip()[0] == "{" else Step)
            if isinstance(step, End):
                return Recording(initial, header, steps, step)
            if step.event is not None:
                step.event = _parse_event(step.event, events)
            steps.append(step)
        except (msgspec.DecodeError, RecursionError) as error:
            if number <= len(lines):  # only the last line can be the cut
                raise RecordingError(f"is damaged at line {number}: {error}") from error
    return Recording(initial, header, steps, None)


def _parse_header(line: str, catalogue: Catalogue) -> tuple[InitialState, Header]:
    try:
        found = msgspec.json.decode(line, type=_Version)
        if found.format != FORMAT:
            raise msgspec.DecodeError(f"its format is {found.format!r}")
        if found.version > FORMAT_VERSION:
            raise RecordingError(f"is from a newer Funfair (format {found.version})")
        header = msgspec.json.decode(line, type=Header)
        name = header.preset[0] if header.preset else header.game
        if (game := catalogue.games.get(name)) is None:
            raise RecordingError(
                f"is of the game {name!r}, which is not installed; --game names its file, "
                "or the folder of games that it was in"
            )
        if header.preset:
            game = preset_of(game, *header.preset)
        if header.rules_version > game.rules_version:
            raise RecordingError(
                f"was played under newer rules: version {header.rules_version} of {header.game}, "
                f"in Funfair {header.funfair!r}; this is version {game.rules_version}"
            )
        fits = all(side in MATRIX_SIDES for side in header.wiring.matrix_size)
        if not (fits and 0 < header.wiring.digit_count <= 8):
            raise msgspec.DecodeError("no cabinet has such displays")
        settings = msgspec.convert(header.settings, game.Settings)
        parsed = [_parse_event(reading, _events(header.wiring)) for reading in header.readings]
    except (msgspec.DecodeError, RecursionError) as error:
        raise RecordingError(f"is not a Funfair recording: {error}") from error
    readings = tuple(reading for reading in parsed if isinstance(reading, Reading))
    initial = InitialState(
        header.game,
        game,
        settings,
        header.wiring,
        header.seed,
        header.best,
        readings,
        header.rules_version,
        max_play_seconds=header.max_play_seconds,
    )
    return initial, header


def _events(wiring: Wiring) -> dict[str, type[Event]]:
    own: dict[str, type[Event]] = {"paused": Paused, "resumed": Resumed, "stopped": Stopped}
    return own | events_of([*BUILT_IN, *map(wiring.type_of, wiring.devices)])


def _parse_event(written: Any, events: Mapping[str, type[Event]]) -> Event:
    tag = str(written[0]) if isinstance(written, list) and written else ""
    if tag in events:
        return msgspec.convert([events[tag].__struct_config__.tag, *written[1:]], events[tag])
    if (package := tag.rpartition(".")[0]) and not kind_named(package):
        raise RecordingError(f"needs the device type {package!r:.40}, which is not installed")
    raise msgspec.DecodeError(f"{written!r:.40} is not an event")


class _NoCabinet:
    def __init__(self, drivers: Mapping[str, Any]) -> None:
        self.drivers = drivers

    def halt(self) -> None:
        """Nothing moves or sounds."""

    def clear_best(self, game: str) -> None:
        """A replay changes no score."""


class Replayed(NamedTuple):
    result: Result | None
    error: Exception | None
    not_compared: list[str]
    """What was left out of the comparison, and why. With nothing, the replay is exact."""


def replay(recording: Recording, cameras: Mapping[str, Camera] | None = None) -> Replayed:
    """`cameras` film the screens that they are named after."""
    replayer = _Replayer(recording, cameras or {})
    replayer.play()
    return Replayed(replayer.run.result, replayer.run.error, replayer.not_compared())


class _Replayer:
    def __init__(self, recording: Recording, cameras: Mapping[str, Camera]) -> None:
        self._recording = recording
        self._outputs_differ_at: float | None = None
        self._pictures_differ_at: float | None = None
        self._unrecorded_seconds = 0.0
        wired = recording.initial.wiring.devices
        screens = {name: camera for name, camera in cameras.items() if name in wired}
        initial = recording.initial._replace(say=recording.translator)
        self.run = run = Run(initial, _NoCabinet(screens), digests=True)
        for camera in screens.values():
            camera.clock = lambda: run.at

    def play(self) -> None:
        run, recording = self.run, self._recording
        run.begin()
        for step in recording.steps:
            self._advance(step)
            if step.event is not None:
                run.apply(step.event)
        if (end := recording.end) is not None:
            self._advance(end)
            if run.result != Result(end.outcome, end.score):
                ended = "{} ({})".format(*run.result) if run.result else "with no result"
                raise RecordingError(f"ends differently: {ended}, not {end.outcome} ({end.score})")

    def not_compared(self) -> list[str]:
        header = self._recording.header
        if header.version == 1:
            return ["The outputs could not be compared: format 1 mixes them with the pictures."]
        notes = []
        if (at := self._outputs_differ_at) is not None:
            notes.append(
                f"Sounds and other outputs could not be compared from {at:.2f} s on: it was "
                f"played under version {header.rules_version} of the game's rules."
            )
        if (at := self._pictures_differ_at) is not None:
            pillow = f", or Pillow has ({header.pillow!r})" * (header.pillow != PIL.__version__)
            because = f"the art has changed{pillow}"
            notes.append(f"The pictures could not be compared from {at:.2f} s on: {because}.")
        return notes

    def _advance(self, line: Step | End) -> None:
        run, header = self.run, self._recording.header
        backwards = line.at < run.at
        run.advance(min(line.at, run.at + CHECKPOINT_SECONDS + 0.001))
        self._unrecorded_seconds += max(0, line.at - run.next_due - LONGEST_CATCH_UP_SECONDS)
        if backwards or self._unrecorded_seconds > MOST_UNRECORDED_SECONDS:
            raise RecordingError(f"is damaged: its time jumps to {line.at:g} s")
        run.advance(line.at)
        if isinstance(line, End):
            run.details()  # the daemon asks for these too, and a game may raise there
        if self._pictures_differ_at is None and run.outputs.picture_digest != line.picture_digest:
            self._pictures_differ_at = line.at
        if self._outputs_differ_at is None and run.outputs.digest != line.digest:
            self._outputs_differ_at = line.at
            same_rules = header.rules_version == self._recording.initial.game.rules_version
            if same_rules and header.version > 1:
                raise RecordingError(f"differs: the outputs part ways by {line.at:.2f} s")
