import itertools
import shutil
import subprocess
from array import array

import pytest

from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.tools.mp3 import encode_mp3
from funfair.drivers.sound.synthesiser import SAMPLE_RATE
from funfair.games.kit import Track, tune

from live import funfair
from needs import require


def test_another_decoder_hears_the_note():
    require(shutil.which("mpg123"), "mpg123")
    command = ["mpg123", "--quiet", "--stdout", "--mono", "--rate", str(SAMPLE_RATE), "-"]
    mp3 = encode_mp3(Track(100, "concert pitch", 1, "A4"))
    samples = array("h", subprocess.run(command, input=mp3, capture_output=True).stdout)
    assert len(samples) / SAMPLE_RATE == pytest.approx(1, abs=0.15)
    half_a_second = samples[SAMPLE_RATE // 4 :][: SAMPLE_RATE // 2]
    rises = sum(a < 0 <= b for a, b in itertools.pairwise(half_a_second))
    assert rises == pytest.approx(220, abs=2)


def test_every_tracks_bass_and_drums_can_be_read():
    for track in installed_games().tracks.values():
        assert all(seconds > 0 for _, seconds in tune(track.bass))
        assert set(track.drums) <= set("ksh.")


def test_the_card_gets_what_it_lacks_and_keeps_the_owners_own(tmp_path):
    tracks = installed_games().tracks
    own = {number: b"mine" for number, track in tracks.items() if track.seconds > 2}
    (tmp_path / "01").mkdir()
    for number in own:
        (tmp_path / "01" / f"{number:03} mine.MP3").write_bytes(b"mine")
    assert f"and kept {len(own)}" in funfair("sounds", tmp_path).stdout
    files = {int(path.name[:3]): path.read_bytes() for path in (tmp_path / "01").iterdir()}
    assert sorted(files) == sorted(tracks)
    assert own.items() <= files.items()
    # A frame's sync, with no tag before it.
    assert {data[0] for number, data in files.items() if number not in own} == {0xFF}
