"""Turns a `Track` into sound: a bright lead, a round bass and three drums. And a buzzer's notes."""

import functools
import io
import math
import wave
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, cycle, islice, repeat
from random import Random

from funfair.games.core.sound_files import SAMPLE_RATE as SAMPLE_RATE
from funfair.games.kit import Track, tune

LOUDEST = 0.85 * 32767
TABLE_SIZE = 1024

LEAD = (0.5, 0.12, 0.2, 0.04, 0.08)
BASS = (0.4, 0.2, 0.08)  # with overtones, which a tiny speaker can play
BUZZER = (0.9, 0.0, 0.3, 0.0, 0.18, 0.0, 0.1)


@functools.cache
def _wave(harmonics: tuple[float, ...]) -> list[float]:
    angles = (math.tau * step / TABLE_SIZE for step in range(TABLE_SIZE))
    return [sum(h * math.sin(n * angle) for n, h in enumerate(harmonics, 1)) for angle in angles]


def _note(wave: list[float], hz: float, length: int, fade_per_second: float) -> Iterator[float]:
    step = hz * TABLE_SIZE / SAMPLE_RATE
    fade = math.exp(-fade_per_second / SAMPLE_RATE)
    rise, fall = min(80, length / 8), min(400, length / 4)
    level = 1.0
    for n in range(length):
        level *= fade
        sample = wave[int(n * step) % TABLE_SIZE] * level
        # Short ramps at both ends, or each note would click.
        yield sample if rise <= n <= length - fall else sample * min(n / rise, (length - n) / fall)


def _lengths(seconds: Iterable[float]) -> Iterator[int]:
    """In samples, rounded so that voices never drift apart."""
    elapsed, done = 0.0, 0
    for each in seconds:
        elapsed += each
        yield (length := round(elapsed * SAMPLE_RATE) - done)
        done += length


def _voice(notes: str, beat: float, harmonics: tuple[float, ...], fade: float) -> Iterator[float]:
    """Repeats for ever."""
    played = tune(notes, beat)
    if not any(seconds for _, seconds in played):
        return repeat(0.0)
    wave, lengths = _wave(harmonics), _lengths(seconds for _, seconds in cycle(played))
    return chain.from_iterable(_note(wave, hz, next(lengths), fade) for hz, _ in cycle(played))


@functools.cache
def _drum_kit() -> dict[str, list[float]]:
    def drum(seconds: float, sound: Callable[[float], float]) -> list[float]:
        length = int(seconds * SAMPLE_RATE)
        return [sound(n / SAMPLE_RATE) * (1 - n / length) ** 3 for n in range(length)]

    noise = Random(0)
    return {
        "k": drum(0.12, lambda t: 0.5 * math.sin(math.tau * (150 - 400 * t) * t)),
        "s": drum(0.1, lambda t: noise.uniform(-0.22, 0.22) + 0.1 * math.sin(math.tau * 200 * t)),
        "h": drum(0.03, lambda _t: noise.uniform(-0.12, 0.12)),
    }


def _drums(marks: str, beat: float) -> Iterator[float]:
    kit, lengths = _drum_kit(), _lengths(repeat(beat))
    return chain.from_iterable(
        islice(chain(kit.get(mark, ()), repeat(0.0)), next(lengths)) for mark in cycle(marks or ".")
    )


def warm_up() -> None:
    """Work out the tables now, so that the first sound does not wait for them."""
    _drum_kit()
    for harmonics in (LEAD, BASS, *(BUZZER[:count] for count in range(len(BUZZER) + 1))):
        _wave(harmonics)


def perform(track: Track) -> Iterator[float]:
    """Samples of about -1.5 to 1.5, each worked out as it is asked for."""
    voices = zip(
        _voice(track.melody, track.beat_seconds, LEAD, 2.5),
        _voice(track.bass, track.beat_seconds, BASS, 3.5),
        _drums(track.drums, track.beat_seconds),
        strict=False,
    )
    return islice(map(sum, voices), round(track.seconds * SAMPLE_RATE))


def buzz(notes: Iterable[tuple[float, float]]) -> Iterator[float]:
    """Nearly a square wave, less the overtones that are too high for the sample rate."""
    for hz, seconds in notes:
        overtones = int(min(len(BUZZER), SAMPLE_RATE / 2 / hz)) if hz > 0 else 0
        yield from _note(_wave(BUZZER[:overtones]), hz, round(seconds * SAMPLE_RATE), 0)


def render(track: Track) -> bytes:
    """Mono, 16 bits, and as loud as it can be."""
    mix = list(perform(track))
    gain = LOUDEST / (max(map(abs, mix)) or 1)
    return array("h", (round(sample * gain) for sample in mix)).tobytes()


def as_wav(samples: bytes) -> bytes:
    """A WAV file of mono samples of 16 bits."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setnchannels(1)
        writer.setsampwidth(2)
        writer.setframerate(SAMPLE_RATE)
        writer.writeframes(samples)
    return file.getvalue()
