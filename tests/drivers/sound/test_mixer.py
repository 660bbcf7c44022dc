import math
import wave
from array import array

import pytest

from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.tools.mp3 import encode_mp3
from funfair.drivers.sound.messages import Music, Notes, Tunes, Volume
from funfair.drivers.sound.mixer import Mixer
from funfair.drivers.sound.synthesiser import SAMPLE_RATE
from funfair.games.kit import Track

from tv_support import strength

A4 = Track(2, "concert pitch", 0.2, "A4")


class Listener:
    def __init__(self, *messages):
        self.warnings = []
        self.mixer = Mixer(self.warnings.append)
        for message in (Volume(30), *messages):
            self.mixer.take(message)

    def hear(self, seconds=0.1):
        return array("h", self.mixer.mix(round(seconds * SAMPLE_RATE)))

    def pitches(self):
        samples = self.hear()
        return {hz for hz in (440, 700, 1000) if strength(samples, hz) > 1000}


def write_wav(path, hz=700, seconds=0.2):
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 48_000, 0, "NONE", ""))
        steps = range(2 * round(48_000 * seconds))
        levels = (round(20_000 * math.sin(math.tau * hz * (n // 2) / 48_000)) for n in steps)
        file.writeframes(array("h", levels).tobytes())


def test_a_track_and_a_note_are_heard_together_and_stop_apart():
    listener = Listener(Music(2, A4, loop=True), Notes(((1000, 5),)))
    assert listener.pitches() == {440, 1000}
    listener.mixer.take(Music(None))
    assert listener.pitches() == {1000}
    listener.mixer.take(Notes(()))
    assert not any(listener.hear())


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize("loop", [False, True])
def test_a_track_goes_on_only_if_it_loops(tmp_path, own, loop):
    if own:
        write_wav(tmp_path / "002.wav")
    listener = Listener(Tunes(str(tmp_path)), Music(2, A4, loop))
    listener.hear(0.4)
    assert listener.pitches() == ({700 if own else 440} if loop else set())


def test_one_volume_rules_both():
    def peak(volume):
        return max(Listener(Volume(volume), Music(2, A4), Notes(((1000, 1),))).hear())

    assert peak(0) == 0
    assert peak(15) == pytest.approx(peak(30) / 4, abs=2)


def test_every_track_is_heard_from_its_first_block():
    for number, track in installed_games().tracks.items():
        assert any(Listener(Music(number, track)).hear(0.006)), track.name


def test_the_shortest_beep_is_as_loud_as_a_long_one():
    short, long = (max(Listener(Notes(((1000, seconds),))).hear()) for seconds in (0.015, 1))
    assert short == pytest.approx(long, rel=0.05)


def test_rests_and_notes_too_high_to_play_are_silent():
    assert not any(Listener(Notes(((0, 0.03), (15_000, 0.03), (440, 0), (0, 1e9)))).hear())


def test_an_owners_mp3_replaces_a_track(tmp_path):
    (tmp_path / "002 Mein Lied für dich.MP3").write_bytes(encode_mp3(Track(9, "", 0.5, "F5")))
    (tmp_path / "._002 Mein Lied für dich.MP3").write_bytes(b"left by a Mac")
    listener = Listener(Tunes(str(tmp_path)), Music(2, A4))
    listener.hear()
    assert (listener.pitches(), listener.warnings) == ({700}, [])


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("002.mp3", lambda path: path.write_text("<html>"), "holds no MP3"),
        ("002.mp3", lambda path: path.touch(), "holds no MP3"),
        ("002.wav", lambda path: write_wav(path, seconds=0), "holds no MP3"),
        ("002.wav", lambda path: path.symlink_to("gone"), "is not a file"),
        ("2.wav", write_wav, "is not played: its name must begin"),
    ],
)
def test_a_bad_file_is_named_and_the_games_own_tune_plays(tmp_path, name, make, cause):
    make(tmp_path / name)
    listener = Listener(Tunes(str(tmp_path)), Music(2, A4, loop=True))
    assert f"{name} {cause}" in listener.warnings[0]
    assert listener.pitches() == {440}


@pytest.mark.parametrize("track", [None, Track(2, "careless", 0.1, "A4", bass="H9")])
def test_a_track_that_cannot_be_played_is_named_and_the_notes_go_on(track):
    listener = Listener(Music(2, track, loop=True), Notes(((1000, 1),)))
    assert listener.pitches() == {1000}
    assert "track 2" in listener.warnings[0]
