"""Mixes the track, the effects and the buzzer's notes, a block at a time."""

from array import array
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

from funfair.drivers.sound import own_tunes, synthesiser
from funfair.drivers.sound.messages import Music, Notes, Sounding, Tunes, Volume
from funfair.games.core.sound_files import SoundFileError

LOUDEST_VOLUME = 30
PEAK = 32767
MUSIC_SHARE, NOTES_SHARE = 0.48, 0.28  # together they just fit, at the loudest


class Mixer:
    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self.is_silent = True
        self._gain = 0.0
        self._folder: Path | None = None
        self._music: Iterator[float] = iter(())
        self._effects: dict[int, Iterator[float]] = {}
        self._notes: Iterator[float] = iter(())
        synthesiser.warm_up()

    def take(self, message: Volume | Tunes | Music | Sounding | Notes) -> None:
        match message:
            case Volume(volume):
                self._gain = PEAK * (volume / LOUDEST_VOLUME) ** 2  # the ear hears even steps
            case Tunes(folder) if Path(folder) != self._folder:
                self._folder = Path(folder)
                for fault in own_tunes.faults(self._folder):
                    self._warn(fault)
            case Music():
                self._music = self._play(message)
            case Sounding(effects):
                self._effects = {
                    serial: self._effects.get(serial) or self._play(effect)
                    for serial, effect in effects.items()
                }
            case Notes(notes):
                self._notes = synthesiser.buzz(notes)

    def mix(self, count: int) -> bytes:
        """The next samples: mono, of 16 bits."""
        music, notes = self._gain * MUSIC_SHARE, self._gain * NOTES_SHARE
        tracks: Iterator[float] = islice(self._music, count)
        for effect in self._effects.values():
            if over := list(islice(effect, count)):
                tracks = map(sum, zip_longest(tracks, over, fillvalue=0.0))
        pairs = zip_longest(tracks, islice(self._notes, count), fillvalue=0.0)
        levels = [int(first * music + second * notes) for first, second in pairs]
        self.is_silent = not levels
        if levels and not -PEAK <= min(levels) <= max(levels) <= PEAK:
            levels = [max(-PEAK, min(PEAK, level)) for level in levels]
        return array("h", levels).tobytes().ljust(2 * count, b"\0")

    def _play(self, music: Music) -> Iterator[float]:
        if music.number is None:
            return
        try:
            if file := self._file_of(music.number, music.file):
                yield from own_tunes.decode(file)
                while music.loop:
                    yield from own_tunes.decode(file)
                return
        except SoundFileError as error:
            if music.file:
                self._warn(str(error))
                return
            self._warn(f"{error}; the game's own tune plays instead")
        if music.track is None:
            self._warn(f"there is no track {music.number}")
            return
        kept = array("f")
        try:
            for sample in synthesiser.perform(music.track):
                kept.append(sample)
                yield sample
        except ValueError as error:  # another package's track
            self._warn(f"track {music.number} cannot be played: {error}")
        while music.loop and kept:
            yield from kept

    def _file_of(self, number: int, games_own: str | None) -> Path | None:
        if games_own:
            return Path(games_own)
        return self._folder and own_tunes.find_tune(self._folder, number)
