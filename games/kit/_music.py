"""Tunes, written as text: "C5 E5 G5:2 -" is two notes of one beat, one of two, and a rest."""

import functools
import re
from typing import NamedTuple

_NOTE = re.compile(r"(?:([A-G])([#b]?)([0-8])|-)(?::(\d*\.?\d+))?")
_SEMITONES_FROM_A = {"C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2}
_ACCIDENTALS = {"": 0, "#": 1, "b": -1}


def tune(notes: str, beat_seconds: float = 0.08) -> tuple[tuple[float, float], ...]:
    """Turn text into (hertz, seconds) pairs for the buzzer. A `|` may mark the bars."""
    words = map(_note, notes.replace("|", " ").split())
    return tuple((hz, round(beats * beat_seconds, 6)) for hz, beats in words)


@functools.lru_cache(maxsize=512)
def _note(word: str) -> tuple[float, float]:
    if not (match := _NOTE.fullmatch(word)):
        raise ValueError(f"{word!r} is not a note; write it like C5, F#4:2 or -")
    letter, accidental, octave, beats = match.groups()
    if not letter:
        return 0.0, float(beats or 1)
    semitones = _SEMITONES_FROM_A[letter] + _ACCIDENTALS[accidental] + 12 * (int(octave) - 4)
    return round(440 * 2 ** (semitones / 12), 1), float(beats or 1)


class Track(NamedTuple):
    """A piece of music for `stage.mp3`. Funfair synthesises it from its notes."""

    number: int
    """1 to 99 are Funfair's own; other packages have 100 to 255."""
    name: str
    beat_seconds: float
    melody: str
    bass: str = ""
    """Repeated for as long as the melody lasts, like `drums`."""
    drums: str = ""
    """One character a beat: `k` for the kick, `s` the snare, `h` the hi-hat, `.` nothing."""

    @property
    def seconds(self) -> float:
        return _length(self.melody, self.beat_seconds)


@functools.lru_cache(maxsize=256)
def _length(melody: str, beat_seconds: float) -> float:
    return sum(seconds for _, seconds in tune(melody, beat_seconds))
