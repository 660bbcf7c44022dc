"""Encodes a track for the MP3 module's card."""

import lameenc

from funfair.drivers.sound.synthesiser import SAMPLE_RATE, render
from funfair.games.core.sound_files import SoundFile, read_whole
from funfair.games.kit import Track

KILOBITS_PER_SECOND = 64


def encode_mp3(track: Track | SoundFile) -> bytes:
    """At a constant bit rate and with no tags: some modules stumble over either."""
    encoder = lameenc.Encoder()
    encoder.silence()
    encoder.set_bit_rate(KILOBITS_PER_SECOND)
    encoder.set_in_sample_rate(SAMPLE_RATE)
    encoder.set_channels(1)
    samples = read_whole(track._path) if isinstance(track, SoundFile) else render(track)
    return bytes(encoder.encode(samples) + encoder.flush())
