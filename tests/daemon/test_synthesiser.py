import itertools
import shutil
import subprocess
from array import array

import pytest

from funfair.daemon.catalogue import installed_games
from funfair.daemon.synthesiser import SAMPLE_RATE, encode_mp3
from funfair.games.kit import Track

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


def test_the_card_gets_every_track_and_keeps_the_owners_own(tmp_path):
    (tmp_path / "01").mkdir()
    (tmp_path / "01" / "002 mine.MP3").write_bytes(b"mine")
    assert "and kept 1" in funfair("sounds", tmp_path).stdout
    files = {int(path.name[:3]): path.read_bytes() for path in (tmp_path / "01").iterdir()}
    assert sorted(files) == sorted(installed_games().tracks)
    assert files.pop(2) == b"mine"
    assert {data[0] for data in files.values()} == {0xFF}  # a frame's sync, with no tag before it
