"""What the engine needs of the cabinet: its devices, its scores and its recorder."""

import math
import os
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future
from random import Random
from typing import Any, NamedTuple

from PIL import Image

from funfair.daemon.cabinet.hardware import Hardware
from funfair.daemon.storage.recording import Recorder
from funfair.daemon.storage.scores.bests_copy import BestsCopy
from funfair.daemon.storage.scores.changes import AddedPlay
from funfair.daemon.storage.scores.store import Scores
from funfair.games.engine.run import InitialState, Result, Run
from funfair.games.kit import Event, Reading, Screen


class LastResult(NamedTuple):
    added: AddedPlay

    def describe(self) -> dict[str, object]:
        play = self.added.play
        return {
            "play_id": play.play_id,
            "game": play.game,
            "outcome": play.outcome,
            "score": play.score,
            "stored": self.added.stored,
            "player": play.player,
        }


class Stop(NamedTuple):
    """One stop. Stops are told apart with `is`, since two may come at the same time."""

    at: float


class Dimmed:
    def __init__(self, screen: Screen, percent: int) -> None:
        self.clear = screen.clear
        self._screen = screen
        self._levels = [-(-level * percent // 100) for level in range(256)] * 3

    def show(self, frame: Image.Image) -> None:
        self._screen.show(frame.point(self._levels))


class CabinetHost:
    """It belongs to the game thread, though any thread may read it, `halt` it or ask for a stop.

    The main thread hands it new hardware, but only while the engine is closed.
    """

    hardware: Hardware

    def __init__(
        self,
        scores: Scores,
        recorder: Recorder,
        seed: int | None,
        on_listen: Callable[[Collection[str]], object],
    ) -> None:
        self.readings: dict[type[Reading], Reading] = {}
        self.last_result: LastResult | None = None
        self.stop_asked = self.stop_obeyed = Stop(-math.inf)
        self.bests_copy = BestsCopy(scores, self._store_in_eeprom)
        self._scores = scores
        self._recorder = recorder
        self._seeds = Random(os.urandom(16) if seed is None else seed)
        self._on_listen = on_listen
        self._playing = ""
        self._player: str | None = None
        self._drivers: dict[str, Any] = {}

    @property
    def drivers(self) -> Mapping[str, Any]:
        return self._drivers

    def dim(self, percent: int) -> None:
        """From the next frame on, the matrix is at this share of its configured brightness."""
        self._drivers.update(self.hardware.drivers)
        if percent < 100 and "matrix" in self._drivers:
            self._drivers["matrix"] = Dimmed(self._drivers["matrix"], percent)

    def adopt(self, hardware: Hardware, brightness_percent: int) -> None:
        self.hardware, self._drivers = hardware, {}
        self.dim(brightness_percent)

    @property
    def commit(self) -> Future[bool] | None:
        return self.last_result.added.commit if self.last_result else None

    def halt(self) -> None:
        self.hardware.halt()

    def allow(self, devices: Collection[str]) -> None:
        self.hardware.allow(devices)
        if self.stop_asked is not self.stop_obeyed:  # it came while a play was being started
            self.hardware.halt()

    def trouble(self, device: str, parts: Collection[str] | None = None) -> str | None:
        """The engine asks at every frame and sample, and nearly always all is well."""
        return None if device in self.hardware.well else self.hardware.trouble(device, parts)

    def listen(self, devices: Collection[str]) -> None:
        self._on_listen(self.drivers.keys() & devices)
        self.hardware.listen(devices)

    def next_seed(self) -> int:
        return self._seeds.getrandbits(48)

    def best(self, game: str) -> int | None:
        return self._scores.bests.get(game)

    def clear_best(self, game: str | None) -> None:
        self.bests_copy.clear(game)

    def adopt_bests(self, bests: Mapping[str, int]) -> None:
        self.bests_copy.chip_was_read(bests)

    def play_began(self, initial: InitialState, player: str | None) -> None:
        self._playing, self._player = initial.name, player
        self._recorder.begin(initial)

    def play_heard(self, run: Run, event: Event | None) -> None:
        self._recorder.note(run, event)

    def play_ended(self, run: Run, result: Result) -> None:
        self.hardware.end_play()
        self.last_result = LastResult(
            self._scores.add(self._playing, *result, run.now, self._player)
        )
        self._recorder.end(run, result)
        self.bests_copy.update()

    def _store_in_eeprom(self, bests: dict[str, int]) -> None:
        if "eeprom" in self.drivers:
            self.drivers["eeprom"].store(bests)
