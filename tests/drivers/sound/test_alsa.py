import os
import shutil
import signal
from array import array
from pathlib import Path

import pytest

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.sound_card import SoundCard, choose_device
from funfair.drivers.core.board import Board
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.sound.alsa import AlsaBuzzer, AlsaMp3, AlsaMp3Settings, AlsaSettings
from funfair.games.kit import Track

from live import until
from needs import require
from rig import Parts
from tv_support import Helpers, fit_cards, into_file, strength

NEIGHBOURS = Neighbours({}, {}, {1: Track(1, "concert pitch", 0.5, "A4")})


@pytest.fixture
def parts():
    with Parts(mp3={"chip": "alsa"}, buzzer={"chip": "alsa"}) as parts:
        for driver in parts.drivers.values():
            driver.meet(NEIGHBOURS)
            driver.set_volume(12)
        yield parts


def heard(parts):
    parts.wait()
    return parts.get("mp3")["track"], parts.get("buzzer")["hz"]


def test_both_play_at_once_until_they_are_halted(parts):
    parts.drivers["mp3"].play(1, loop=True)
    parts.drivers["buzzer"].play([(440, 1), (880, 9)])
    assert heard(parts) == (1, 440)
    assert parts.get("mp3")["volume"] == 12
    parts.wait(2)
    assert heard(parts) == (1, 880)
    for driver in parts.drivers.values():
        driver.halt()
    assert heard(parts) == (None, 0)


@pytest.mark.parametrize("fault", ["absent", "hang", "noise"])
@pytest.mark.parametrize("loop", [False, True])
def test_after_a_failure_a_loop_comes_back_and_stale_sounds_do_not(parts, fault, loop):
    def all_are(state):
        return all(driver.health.state == state for driver in parts.drivers.values())

    parts.drivers["buzzer"].play([(440, 100)])
    parts.fault("mp3", fault)
    parts.until(lambda: all_are("down"))
    parts.drivers["mp3"].play(1, loop)
    parts.fault("mp3", "none")
    parts.until(lambda: all_are("ok"))
    assert heard(parts) == (1 if loop else None, 0)
    assert parts.get("mp3")["volume"] == 12


@pytest.mark.parametrize(
    ("output", "cards", "tv", "device"),
    [
        ("auto", "jack hdmi0 hdmi1", 1, "sysdefault:CARD=vc4hdmi0"),
        ("auto", "jack hdmi0 hdmi1 webcam", 2, "sysdefault:CARD=vc4hdmi1"),
        ("auto", "jack hdmi0 hdmi1 usb", 1, "plughw:CARD=UACDemoV10"),
        ("auto", "jack hdmi0 hdmi1", None, "plughw:CARD=Headphones"),
        ("auto", "", None, "default"),
        ("hdmi", "usb hdmi", 1, "sysdefault:CARD=vc4hdmi"),
        ("jack", "hdmi jack", 1, "plughw:CARD=Headphones"),
        ("plughw:3", "usb", None, "plughw:3"),
    ],
)
def test_an_output_is_found_by_what_is_plugged_in(tmp_path, output, cards, tv, device):
    fit_cards(tmp_path, cards, tv)
    assert choose_device(output, tmp_path) == device


@pytest.mark.parametrize(("output", "cause"), [("usb", "no USB speaker"), ("hdmi", "no TV")])
def test_a_missing_output_is_named_and_no_other_stands_in(tmp_path, output, cause):
    fit_cards(tmp_path, "jack hdmi0 webcam", None)
    with pytest.raises(DeviceError, match=cause):
        choose_device(output, tmp_path)


def test_a_device_that_alsa_lacks_is_named():
    require(shutil.which("aplay"), "alsa-utils")
    with pytest.raises(DeviceError, match=r"cannot play to nonsense \(audio open error: No such"):
        SoundCard("nonsense", 22_050, 24)


def test_the_real_helper_plays_both_through_alsa_and_outlives_its_player(tmp_path, caplog):
    require(shutil.which("aplay"), "alsa-utils")
    played, helpers = tmp_path / "played.raw", Helpers()
    (tmp_path / "tunes").mkdir()
    (tmp_path / "tunes/001.mp3").write_text("not sound")
    board, output = Board(helpers, RealTime()), into_file(played)
    mp3 = AlsaMp3(AlsaMp3Settings(output=output, folder=str(tmp_path / "tunes")), board, print)
    buzzer = AlsaBuzzer(AlsaSettings(output=output), board, print)

    def pitches():
        samples = array("h", played.read_bytes()[-4000:])
        return {hz for hz in (440, 1000) if strength(samples, hz) > 500}

    try:
        for driver in (mp3, buzzer):
            driver.meet(NEIGHBOURS)
            driver.set_volume(30)
            driver.listen(True)
            driver.start(lambda: None)
        until(lambda: mp3.health.state == buzzer.health.state == "ok")
        mp3.play(1, loop=True)
        buzzer.play([(1000, 100)])
        until(lambda: pitches() == {440, 1000})
        mp3.halt()
        buzzer.halt()
        until(lambda: not any(played.read_bytes()[-1000:]))
        (helper,) = helpers.children
        player = Path(f"/proc/{helper.process.pid}/task/{helper.process.pid}/children").read_text()
        os.kill(int(player), signal.SIGKILL)
        until(lambda: mp3.bus.errors)
        until(lambda: mp3.health.state == buzzer.health.state == "ok")
        mp3.play(1, loop=True)
        until(lambda: pitches() == {440})
        until(lambda: "001.mp3 holds no MP3" in caplog.text)
    finally:
        mp3.bus.close()
        mp3.bus.closed.result(10)
    assert len(helpers.children) == 1
