"""The helper's real code, on a file that answers the framebuffer's calls."""

import fcntl
import socket
import tempfile
from pathlib import Path

import pytest
from PIL import Image

from funfair.drivers.buses.console import Console
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import Framebuffer, Mode
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.core.board import Board
from funfair.drivers.tv.hdmi import Hdmi, HdmiSettings
from funfair.drivers.tv.helper import BLACK_OUT_SECONDS, TvHelper
from funfair.drivers.tv.messages import Options, Scene

import tv_support
from live import until
from tv_support import look_at, plug_in

SMALL = Mode(320, 240, 16, 640)
RED = Image.new("RGB", (64, 64), "red")


def shows_red(path):
    screen = look_at(path)
    red, green, _ = screen.getpixel((screen.width // 3, screen.height // 2))
    return red > green + 40 and screen.getpixel((0, 0)) == (0, 0, 0)


class Tv:
    def __init__(self, root):
        self.file = root / "fb0"
        self.now = 0.0
        self.status = root / "sys/class/graphics/fb0/device/drm/card1/card1-HDMI-A-1/status"
        for socket_name, state in (("HDMI-A-1", "connected"), ("Writeback-1", "unknown")):
            (folder := self.status.parents[1] / f"card1-{socket_name}").mkdir(parents=True)
            (folder / "status").write_text(f"{state}\n")
        address = str(root / "console.sock")
        self.consoles = socket.create_server(address, family=socket.AF_UNIX)
        self.helper = TvHelper(
            lambda path: Framebuffer(path, root), lambda: Console(address), lambda: self.now
        )
        self.helper.take(Options(str(self.file), RED.size))
        self.helper.take(Scene(RED.tobytes()))

    def turn(self):
        self.helper.check()
        return self.helper.work()


@pytest.fixture
def tv(monkeypatch):
    monkeypatch.setattr(fcntl, "ioctl", tv_support.ioctl)
    with tempfile.TemporaryDirectory(prefix="ff") as folder:
        tv = Tv(Path(folder))
        yield tv
        tv.helper.close()
        tv.consoles.close()


def test_a_tv_that_is_off_at_boot_is_named_and_switched_on_when_it_comes(tv):
    with pytest.raises(DeviceError, match="fb0 does not exist; switch the TV on"):
        tv.turn()
    plug_in(tv.file, SMALL)
    tv_support.requests.clear()
    tv.turn()
    assert shows_red(tv.file)
    assert {0x4601, 0x4611} <= set(tv_support.requests)


def test_a_tv_that_is_pulled_out_is_named_and_painted_afresh_when_it_is_back(tv):
    plug_in(tv.file, SMALL)
    tv.turn()
    tv.status.write_text("disconnected\n")
    with pytest.raises(DeviceError, match="no screen is plugged in"):
        tv.turn()
    tv.status.write_text("connected\n")
    plug_in(tv.file, SMALL)
    tv.turn()
    assert shows_red(tv.file)


@pytest.mark.parametrize("new_file", [False, True])
def test_it_follows_a_new_mode_and_a_new_framebuffer(tv, new_file):
    plug_in(tv.file, SMALL)
    tv.turn()
    if new_file:
        tv.file.unlink()
    plug_in(tv.file, SMALL if new_file else Mode(400, 300, 32, 1664, True, 1664))
    tv.turn()
    assert shows_red(tv.file)


@pytest.mark.parametrize(
    ("asked", "size"), [("", (640, 360)), ("video=HDMI-A-1:400x300@60D", (400, 300))]
)
def test_a_smaller_tv_gets_the_whole_picture_and_so_does_the_first_again(tv, asked, size):
    def corner(modes, command_line=""):
        tv.status.with_name("modes").write_text(modes)
        tv_support.write(tv.file.parent / "proc/cmdline", f"rootwait {command_line}\n")
        tv.turn()
        return look_at(tv.file).crop((0, 0, *size)).tobytes()

    plug_in(tv.file, Mode(*size, 16, 2 * size[0]))
    whole = corner("")
    plug_in(tv.file, Mode(960, 540, 16, 1920))
    cropped = corner("3840x2160\n960x540\n640x360\n")
    assert corner("640x360\n400x300i\n", asked) == whole != cropped
    assert corner("960x540\n") == cropped


def test_it_leaves_the_screen_to_the_console_when_asked_and_takes_it_back(tv):
    plug_in(tv.file, SMALL)
    tv.turn()
    with tv.consoles.accept()[0] as console:
        tv.helper.take(Options(str(tv.file), RED.size, at_the_console=True))
        tv.turn()
        assert console.recv(1) == b""
    plug_in(tv.file, SMALL)
    tv.helper.take(Scene(RED.tobytes()))
    tv.turn()
    assert not shows_red(tv.file)
    tv.helper.take(Options(str(tv.file), RED.size))
    tv.turn()
    assert shows_red(tv.file)


def test_what_the_console_drew_before_it_left_is_painted_over(tv):
    plug_in(tv.file, SMALL)
    assert tv.turn() == 0.05
    with tv.consoles.accept()[0] as console:
        plug_in(tv.file, SMALL)
        console.send(b"\x06")
        assert tv.turn() is None
        assert shows_red(tv.file)
        tv.helper.close()
        assert console.recv(1) == b""  # on which the console comes back


def test_a_console_helper_that_fails_is_named_and_asked_again(tv):
    plug_in(tv.file, SMALL)
    tv.turn()
    tv.consoles.accept()[0].close()
    with pytest.raises(DeviceError, match="text cannot be hidden"):
        tv.turn()
    tv.turn()
    tv.consoles.settimeout(0)
    tv.consoles.accept()[0].close()


def test_a_blank_cabinet_leaves_the_whole_screen_black_until_it_wakes(tv):
    plug_in(tv.file, SMALL)
    tv.helper.take(Scene(bytes(3 * 64 * 64)))
    tv.turn()
    assert look_at(tv.file).getbbox()
    tv.now += BLACK_OUT_SECONDS
    tv.turn()
    assert not look_at(tv.file).getbbox()
    tv.helper.take(Scene(RED.tobytes()))
    tv.turn()
    assert shows_red(tv.file)


def test_a_file_that_is_no_framebuffer_is_named(tmp_path):
    (tmp_path / "plain").write_text("text")
    with pytest.raises(DeviceError, match="plain is no usable framebuffer"):
        Framebuffer(str(tmp_path / "plain"))


def test_the_real_process_waits_for_its_tv_is_replaced_if_killed_and_ends(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(tv_support.__file__).parent))
    file, helpers = tmp_path / "fb0", tv_support.Helpers()
    driver = Hdmi(HdmiSettings(framebuffer=str(file)), Board(helpers, RealTime()), print)
    driver.start(lambda: None)
    try:
        driver.show(RED)
        until(lambda: "does not exist" in (driver.health.cause or ""))
        plug_in(tmp_path / "fb0.new", SMALL)
        (tmp_path / "fb0.new").rename(file)
        until(lambda: shows_red(file))
        (first,) = helpers.children
        first.process.kill()
        first.process.wait()
        plug_in(file, SMALL)
        driver.show(RED)
        until(lambda: shows_red(file) and driver.health.state == "ok")
    finally:
        driver.bus.close()
        driver.bus.closed.result(10)
    assert helpers.children[-1].process.returncode is not None
