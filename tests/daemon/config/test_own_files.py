"""A game with pictures and sounds of its own, from `new-game` to the speaker."""

import io
import math
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from array import array

import pytest
from click.testing import CliRunner
from PIL import Image

from funfair.daemon.cli import main
from funfair.daemon.config.games import catalogue
from funfair.daemon.config.games.file import GameFile, GameFileError
from funfair.daemon.config.games.folder import fingerprint
from funfair.daemon.tools.mp3 import encode_mp3
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.sound.messages import Music, Sounding, Volume
from funfair.drivers.sound.mixer import Mixer
from funfair.drivers.sound.synthesiser import SAMPLE_RATE, as_wav
from funfair.drivers.sound.yx5300 import place_on_card
from funfair.games.core.sound_files import measure_seconds
from funfair.games.kit import Canvas, Track, colours, load_picture, load_sound
from funfair.games.kit.testing import Bench

from rig import Parts
from tv_support import strength


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(parent := tmp_path_factory.mktemp("made"))
        assert CliRunner().invoke(main, ["new-game", "catch"]).exit_code == 0
    return parent / "catch"


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "cätch it")


def load(folder):
    return GameFile(folder / "catch.py", "catch", "catch.py").load(seconds=10)


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def run(folder):
    return runpy.run_path(str(folder / "catch.py"))


def tone(path, hz, seconds):
    levels = (math.sin(math.tau * hz * n / SAMPLE_RATE) for n in range(int(seconds * SAMPLE_RATE)))
    path.write_bytes(as_wav(array("h", (round(9000 * level) for level in levels)).tobytes()))
    return path


def png(size):
    Image.new("1", size).save(file := io.BytesIO(), "png")
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("star.png", None, "there is no file star.png in"),
        ("ding.wav", None, "there is no file ding.wav in"),
        ("star.png", b"", "star.png is damaged"),
        ("star.png", png((500, 500))[:60], "star.png is damaged"),
        ("star.png", png((3000, 1)), "star.png is over 2048 pixels"),
        ("ding.wav", b"", "ding.wav holds no MP3"),
        ("ding.wav", b"<html>Not found</html>" * 99, "ding.wav holds no MP3"),
        ("ding.wav", as_wav(b""), "ding.wav holds no MP3"),
    ],
    ids=range(8),
)
def test_a_missing_or_bad_file_is_named_with_the_line_that_loads_it(folder, name, content, words):
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(GameFileError, match=rf"catch\.py, line \d+: .*{words}"):
        load(folder)


def test_a_sound_is_known_by_what_it_holds_whatever_it_is_called(tmp_path):
    (tmp_path / "song.wav").write_bytes(encode_mp3(Track(1, "", 0.5, "A4 A4")))
    assert measure_seconds(tmp_path / "song.wav") == pytest.approx(1, abs=0.15)


def test_a_picture_is_drawn_in_whole_pixels_and_its_clear_parts_are_left(folder):
    canvas = Canvas((16, 16), colours.BLUE)
    canvas.picture(-2, 1, load_picture(folder / "star.png"), scale=2)
    drawn = Canvas((16, 16), colours.BLUE)
    drawn.sprite(-2, 1, "...y... ..yyy.. yyyyyyy .yyyyy. .yy.yy. y.....y", scale=2)
    assert canvas.image == drawn.image


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("(MUSIC, DING)", "(DING,)", "plays music.wav must list it in its `tracks`"),
        ("play(MUSIC", 'play("music.wav"', r"what load_sound\('music.wav'\) gives"),
        ("*self.star, STAR", '*self.star, "star.png"', "what load_picture gives"),
    ],
)
def test_a_beginners_slip_says_what_to_write(folder, old, new, words):
    edit(folder / "catch.py", old, new)
    with pytest.raises((TypeError, ValueError), match=words):
        Bench(run(folder)["Catch"]).start()


def test_an_effect_is_mixed_over_the_music_and_ends_when_it_is_taken_away(tmp_path):
    music, effect = tone(tmp_path / "a.wav", 440, 0.1), tone(tmp_path / "b.wav", 1000, 0.15)
    mixer = Mixer(pytest.fail)

    def pitches_after(*messages):
        for message in messages:
            mixer.take(message)
        samples = array("h", mixer.mix(SAMPLE_RATE // 10))
        return {hz for hz in (440, 1000) if strength(samples, hz) > 1000}

    ding = Music(301, file=str(effect))
    assert pitches_after(Volume(30), Music(300, loop=True, file=str(music))) == {440}
    assert pitches_after(Sounding({1: ding})) == {440, 1000}
    assert pitches_after() == {440, 1000}
    assert pitches_after(Sounding({1: ding})) == {440}  # it has been heard
    assert pitches_after(Sounding({1: ding, 2: ding})) == {440, 1000}
    assert pitches_after(Sounding({})) == {440}


@pytest.mark.parametrize("chip", ["alsa", "yx5300"])
def test_no_effect_ends_the_music_and_a_halt_ends_both(folder, chip):
    music, ding = load_sound(folder / "music.wav"), load_sound(folder / "ding.wav")
    with Parts(mp3={"chip": chip}) as parts:
        parts.world.track_seconds = {int(sound): sound.seconds for sound in (music, ding)}
        mp3 = parts.drivers["mp3"]
        mp3.meet(Neighbours({}, {}, {int(sound): sound for sound in (music, ding)}))
        mp3.play(music)
        parts.wait(1)
        for _ in range(1000):
            mp3.effect(ding)
        parts.wait(0.2)
        assert (parts.get("mp3")["track"], mp3.health.state) == (int(music), "ok")
        assert [number for _, number in mp3.view()["effects"]] == [int(ding)] * 4
        if chip == "alsa":
            sounding = parts.models["mp3"].effects.values()
            assert [effect.file for effect in sounding] == [str(folder / "ding.wav")] * 4
        mp3.halt()
        parts.wait(0.2)
        assert (parts.get("mp3")["track"], mp3.view()["effects"]) == (None, ())
        if chip == "alsa":
            assert parts.models["mp3"].effects == {}
        else:
            mp3.effect(ding)
            parts.wait(0.2)
            assert (parts.get("mp3")["track"], mp3.view()["asked_for"]) == (int(ding), None)


def test_the_files_go_on_the_card_where_the_module_looks_for_them(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "installed_games", catalogue.Catalogue)
    command = ["sounds", str(tmp_path / "card"), "--game", str(folder)]
    assert CliRunner().invoke(main, command).exit_code == 0
    for sound in load(folder).tracks:
        (file,) = (tmp_path / "card").glob("{:02}/{:03}-*.mp3".format(*place_on_card(int(sound))))
        assert measure_seconds(file) == pytest.approx(sound.seconds, abs=0.15)


def test_the_package_has_its_files_and_its_class_may_be_renamed(folder, tmp_path, monkeypatch):
    edit(folder / "catch.py", "class Catch", "class Stars")
    edit(folder / "catch.py", '"ding.wav"', '"sounds/DING.WAV"')
    (folder / "sounds").mkdir()
    (folder / "ding.wav").rename(folder / "sounds/DING.WAV")
    (folder / "catch.de.po").write_text('msgid "Catch"\nmsgstr "Fang"\n')
    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=folder, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    shutil.rmtree(folder)
    installed = catalogue.installed_games()  # before the new package can be found among them
    monkeypatch.syspath_prepend(tmp_path / "site")
    reference = project["entry-points"]["funfair.games"]["catch"]
    game = catalogue._load("catch", reference, installed)
    Bench(game).start()
    assert game.__name__ == "Stars"
    assert Bench(game, language="de").game.stage.say("Catch") == "Fang"
    assert all(sound._path.is_relative_to(tmp_path / "site") for sound in game.tracks)


def test_saving_a_file_that_the_game_names_is_a_change_and_any_other_is_not(folder):
    (folder / "star.png").rename(folder / "other.png")
    before = fingerprint([folder])
    (folder / "screenshot.png").write_bytes(png((9, 9)))
    assert fingerprint([folder]) == before
    (folder / "other.png").rename(folder / "star.png")
    assert (mended := fingerprint([folder])) != before
    tone(folder / "ding.wav", 440, 0.01)
    assert fingerprint([folder]) != mended
