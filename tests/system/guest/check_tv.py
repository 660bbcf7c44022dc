"""Second boot: a bare Pi with a TV that is still off, and no gamepad yet."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from guest import (
    CONFIG,
    WIRING,
    await_successor,
    call,
    device,
    exposure,
    may_open,
    restart,
    shell,
    status,
    unit,
    until,
)
from room import Pad, listen, look, type_keys, usb_keyboard

LOGIN = Path("/dev/tty1")
MAGENTA = (170, 0, 170)  # the console's own, which no LED has


@pytest.fixture(scope="module")
def pads():
    shell("modprobe uinput")
    plugged_in = []
    yield plugged_in
    for pad in plugged_in:
        pad.close()


def is_ok(*names):
    return all(device(name)["state"] == "ok" for name in names)


def console_shows():
    """Write on the login prompt's terminal, and look for that on the screen."""
    LOGIN.write_text("\033[45m\033[2J\033[0m")
    screen = look()
    return any(colour == MAGENTA and n > 1000 for n, colour in screen.getcolors(1 << 24))


def is_white(screen, led):
    """The matrix is the tallest thing on the screen, and the furthest left."""
    left, top, _, bottom = screen.getbbox()
    pitch = (bottom - top) / 64
    centre = (round(left + (led[0] + 0.5) * pitch), round(top + (led[1] + 0.5) * pitch))
    return min(screen.getpixel(centre)) > 200


def terminal():
    return Path("/sys/class/tty/tty0/active").read_text().strip()


def await_picture():
    until(lambda: is_ok("matrix"), step=0.5)
    until(lambda: look().getbbox() and not console_shows(), seconds=5, step=0.5)


def ball():
    return status()["details"]["ball"]


def test_it_is_up_after_boot_and_names_the_missing_tv():
    assert (unit("ActiveState"), unit("NRestarts")) == ("active", "0")
    assert "switch the TV on" in until(lambda: device("matrix")["detail"])
    until(lambda: is_ok("mp3", "buzzer"))


def test_a_tv_that_comes_on_later_gets_the_picture_and_no_console():
    shell("modprobe bochs")

    await_picture()

    assert len(look("title").getcolors(1 << 24)) > 100, "LEDs glow, and text does not"
    assert not console_shows()


def test_the_unit_has_the_three_kinds_of_device_and_stays_tight():
    assert may_open() == {"input", "video", "sound"}
    assert exposure() <= 2.0


def test_a_pad_that_is_plugged_in_starts_the_maze_and_it_is_heard(pads):
    pads.append(Pad())
    until(lambda: not device("buttons")["detail"], seconds=5)

    with ThreadPoolExecutor() as ears:
        heard = ears.submit(listen, 3)
        until(lambda: pads[0].tap("START") or status()["phase"] == "playing", step=1)
    samples = heard.result()

    print(f"heard {len(samples)} samples, from {min(samples)} to {max(samples)}")
    assert min(samples) < -500 < 500 < max(samples)
    assert status()["game"] == "maze"


def test_the_stick_rolls_the_ball_and_the_screen_shows_it(pads):
    at_rest = until(ball)
    time.sleep(1)
    assert ball() == at_rest
    before = look("maze")

    for lean in ((1, 0), (0, 1)):
        pads[0].lean(*lean)
        time.sleep(0.7)
    pads[0].lean(0, 0)

    assert ball() != at_rest
    after = look("maze-rolled")
    assert is_white(before, at_rest)
    assert not is_white(after, at_rest)


def test_the_pad_is_pulled_out_and_put_back(pads):
    pads.pop().close()
    # The keyboard is still there, so the cabinet plays on.
    assert "gamepad" in until(lambda: device("buttons")["detail"], seconds=5)

    pads.append(Pad())
    until(lambda: not device("buttons")["detail"], seconds=5)
    call("control.Stop")
    time.sleep(1)

    until(lambda: pads[0].tap("START") or status()["phase"] == "playing", step=1)
    assert unit("NRestarts") == "0"


def test_a_keyboard_plays_and_its_keys_never_reach_the_login_prompt():
    call("control.Stop")
    time.sleep(1)
    type_keys("q", "z", "q")
    until(lambda: type_keys("ret") or status()["phase"] == "playing", step=1)

    assert "qzq" not in Path("/dev/vcs1").read_text()


def test_only_a_keyboard_that_was_just_plugged_in_leads_to_the_console_and_back():
    call("control.Stop")
    type_keys("ctrl+alt+f2")
    time.sleep(1)
    assert terminal() == "tty12"

    with usb_keyboard():
        until(lambda: type_keys("ctrl+alt+f2") or terminal() != "tty12", seconds=20, step=1)
        type_keys("u", "s", "b")
        assert "usb" in Path("/dev/vcs").read_text()
        type_keys("ctrl+alt+f12")
        until(lambda: terminal() == "tty12", seconds=10, step=0.5)

    await_picture()


def test_stopping_the_service_brings_back_the_console_and_its_keyboard_and_silence():
    shell("systemctl stop funfair")

    until(console_shows, step=0.5)
    type_keys("q", "z", "q")
    assert "qzq" in Path("/dev/vcs1").read_text()
    look("console")
    assert not any(listen(1)), "so what was heard before came from the daemon"


def test_the_console_comes_back_after_a_crash_too():
    shell("systemctl start funfair")
    await_picture()
    pid = unit("MainPID")

    shell("systemctl kill --signal KILL funfair")

    until(lambda: terminal() == "tty1")
    await_successor(pid)
    await_picture()


def test_an_owner_adds_the_tv_to_a_running_cabinet_with_no_restart():
    tv = CONFIG.read_text()
    restart(WIRING.with_name("balloon.toml").read_text())
    assert may_open() == set()
    until(console_shows, step=0.5)
    pid = unit("MainPID")

    CONFIG.write_text(tv)
    shell("funfair reload", "owner")

    until(lambda: is_ok("matrix", "mp3", "buttons"), step=0.5)
    await_picture()
    assert unit("MainPID") == pid
