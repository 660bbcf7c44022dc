import os
import shutil
import signal
import subprocess
from array import array
from contextlib import closing
from pathlib import Path

import pytest

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.sound_card import SoundCard, choose_devices
from funfair.drivers.core.board import Board
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.sound import helper as sound_helper
from funfair.drivers.sound.alsa import AlsaBuzzer, AlsaMp3, AlsaMp3Settings, AlsaSettings
from funfair.drivers.sound.messages import Notes, Options
from funfair.games.kit import Track

import tv_support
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
        ("auto", "pad hdmi0", 1, "sysdefault:CARD=vc4hdmi0"),
        ("auto", "pad usb", None, "plughw:CARD=UACDemoV10"),
        ("auto", "pad hat", None, "plughw:CARD=sndrpihifiberry"),
        ("auto", "hat pad", None, "default"),
        ("auto", "", None, "default"),
        ("hdmi", "usb hdmi", 1, "sysdefault:CARD=vc4hdmi"),
        ("jack", "hdmi jack", 1, "plughw:CARD=Headphones"),
        ("plughw:3", "usb", None, "plughw:3"),
    ],
)
def test_an_output_is_found_by_what_is_plugged_in(tmp_path, output, cards, tv, device):
    fit_cards(tmp_path, cards, tv)
    assert choose_devices(output, tmp_path)[0] == device


@pytest.mark.parametrize(("output", "cause"), [("usb", "no USB speaker"), ("hdmi", "no TV")])
def test_a_missing_output_is_named_and_no_other_stands_in(tmp_path, output, cause):
    fit_cards(tmp_path, "jack hdmi0 webcam pad", None)
    with pytest.raises(DeviceError, match=cause):
        choose_devices(output, tmp_path)


@pytest.mark.parametrize("screen", ["dvi", "monitor"])
def test_a_screen_that_says_it_has_no_sound_is_passed_over(tmp_path, screen):
    fit_cards(tmp_path, "hdmi0 jack", 1, screen)
    assert choose_devices("auto", tmp_path) == ["plughw:CARD=Headphones"]
    with pytest.raises(DeviceError, match="no speaker, or is on DVI"):
        choose_devices("hdmi", tmp_path)


def test_a_forced_screen_is_tried_and_the_jack_comes_next(tmp_path):
    fit_cards(tmp_path, "hdmi0 jack", 1, "forced")
    tv, jack = "sysdefault:CARD=vc4hdmi0", "plughw:CARD=Headphones"
    assert choose_devices("auto", tmp_path)[:2] == [tv, jack]


@pytest.fixture(scope="module")
def plug_in(tmp_path_factory):
    has_headers = Path("/usr/include/alsa/pcm_external.h").exists()
    tools = shutil.which("aplay") and shutil.which("gcc") and has_headers
    require(tools, "alsa-utils gcc libasound2-dev")
    source = Path(tv_support.__file__).with_name("small_card.c")
    built = tmp_path_factory.mktemp("alsa") / "small_card.so"
    command = ["gcc", "-shared", "-fPIC", "-DPIC", "-o", built, source, "-lasound"]
    subprocess.run(command, check=True)
    return built


@pytest.fixture
def fit(plug_in, tmp_path, monkeypatch):
    """Gives the real aplay these stand-in cards, each with its settings."""
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))

    def fit(**cards):
        lines = [f"pcm.{name} {{ type small_card {more} }}" for name, more in cards.items()]
        lines.append(f'pcm_type.small_card.lib "{plug_in}"')
        (tmp_path / "alsa.conf").write_text("\n".join(lines))

    return fit


@pytest.mark.parametrize(
    ("period_bytes", "asked_ms", "given_ms"),
    [(64, 24, 23), (1024, 12, 46), (1024, 24, 46), (1024, 93, 93), (4096, 24, 186)],
)
def test_a_card_with_long_periods_gets_two_of_them(fit, period_bytes, asked_ms, given_ms):
    fit(card=f"period_bytes {period_bytes}")
    with closing(SoundCard("card", 22_050, asked_ms)) as card:
        for _ in range(50):
            card.play(bytes(256))
        assert card.buffer_ms == given_ms


def test_an_output_that_will_not_open_gives_way_until_it_does(fit, monkeypatch):
    monkeypatch.setattr(sound_helper, "RETRY_SECONDS", 0)
    fit(tv="error 524", jack="error 16")
    with closing(sound_helper.SoundHelper(lambda _output: ["tv", "jack"])) as helper:
        helper.take(Options("auto", 24))
        with pytest.raises(DeviceError, match=r"to tv \(the screen takes no sound"):
            helper.check()
        fit(tv="error 524", jack="period_bytes 1024")
        assert helper.check().startswith("it plays to jack, since it cannot play to tv (the screen")
        fit(tv="", jack="period_bytes 1024")
        helper.take(Notes(((440, 100),)))
        helper.work()
        assert helper.check()  # not in the middle of a sound
        helper.take(Notes(()))
        until(lambda: helper.work() is not None and helper.check() is None)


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
