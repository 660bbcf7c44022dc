"""The real helper process. A stand-in for `rgbmatrix` always comes first on its path."""

import contextlib
import json
import signal
import socket
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.matrix_link import HelperLink
from funfair.drivers.core.board import Board
from funfair.drivers.matrix import helper as matrix_helper
from funfair.drivers.matrix.hub75 import Hub75, MatrixSettings

from live import PATIENCE_SECONDS, until

EMULATOR = """
import json, pathlib
import RGBMatrixEmulator
from RGBMatrixEmulator import RGBMatrixOptions

class RGBMatrix(RGBMatrixEmulator.RGBMatrix):
    def SwapOnVSync(self, canvas):
        spare = super().SwapOnVSync(canvas)
        pathlib.Path("panel").write_bytes(canvas.display_adapter._last_frame().tobytes())
        pathlib.Path("options").write_text(json.dumps(vars(self.options), default=str))
        return spare
"""

# It starts far sooner than the emulator.
MINIMAL = """
import os, pathlib, types
RGBMatrixOptions = types.SimpleNamespace

class RGBMatrix:
    def __init__(self, options):
        pathlib.Path("pid").write_text(str(os.getpid()))
    def CreateFrameCanvas(self):
        return self
    def SetImage(self, image):
        if os.path.exists("crash"):
            os.remove("crash")
            os.kill(os.getpid(), 9)
        pathlib.Path("panel").write_bytes(image.tobytes())
    def SwapOnVSync(self, canvas):
        return canvas
    def Clear(self):
        pathlib.Path("panel").write_bytes(b"blank")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "rgbmatrix.py").write_text(MINIMAL)
    # The emulator's default adapter would open a port.
    (tmp_path / "emulator_config.json").write_text('{"display_adapter": "raw"}')
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@contextlib.contextmanager
def helper(options, *entry):
    """Started as systemd starts it, with a connection as its standard input."""
    ours, theirs = socket.socketpair()
    with theirs:
        command = [sys.executable, "-P", *(entry or ("-m", matrix_helper.__name__))]
        process = subprocess.Popen(command, stdin=theirs.fileno())
    ours.settimeout(PATIENCE_SECONDS)
    with process, ours, ours.makefile("rb") as replies:
        ours.sendall(options + b"\n")
        yield SimpleNamespace(process=process, socket=ours, replies=replies)


@contextlib.contextmanager
def matrix():
    """The real driver on its own thread, with the helper as its child."""
    backend = SimpleNamespace(open_matrix=partial(HelperLink, helper_socket="none.sock"))
    driver = Hub75(MatrixSettings(), Board(backend, RealTime()), print)
    driver.start(lambda: None)
    try:
        yield driver
    finally:
        driver.bus.close()
        driver.bus.closed.result(PATIENCE_SECONDS)


def test_frames_and_options_reach_the_emulator_and_it_is_left_blank(folder):
    (folder / "rgbmatrix.py").write_text(EMULATOR)
    frame = Image.new("RGB", (64, 32))
    frame.putpixel((50, 3), (255, 128, 1))
    options = {"height": 32, "brightness_percent": 100, "hardware_pulsing": False}
    with helper(json.dumps(options).encode()) as running:
        assert running.replies.readline() == b"ok\n"
        running.socket.sendall(frame.tobytes())
        assert running.replies.read(1) == b"\x06"
        assert (folder / "panel").read_bytes() == frame.tobytes()
    assert running.process.returncode == 0
    assert (folder / "panel").read_bytes() == bytes(64 * 32 * 3)
    told = json.loads((folder / "options").read_text())
    assert (told["rows"], told["cols"], told["hardware_mapping"]) == (32, 64, "adafruit-hat")
    assert (told["disable_hardware_pulsing"], told["drop_privileges"]) == (True, False)


@pytest.mark.parametrize("options", [b'{"height": 7}', b"nonsense"])
def test_bad_options_never_reach_the_library(folder, options):
    with helper(options) as running:
        assert running.replies.readline().startswith(b"the matrix helper refused its options")
    assert running.process.returncode == 1
    assert not (folder / "pid").exists()


@pytest.fixture
def pi5(folder, monkeypatch):
    """Serves one connection in this process, for a library that has the given options."""
    (folder / "model").write_bytes(b"Raspberry Pi 5 Model B Rev 1.0\0")
    (folder / "pio0").touch()
    monkeypatch.setattr(matrix_helper, "MODEL", folder / "model")
    monkeypatch.setattr(matrix_helper, "PIO", folder / "pio0")
    handler = signal.getsignal(signal.SIGTERM)

    def serve(options, **defaults):
        library = Mock(RGBMatrixOptions=lambda: SimpleNamespace(**defaults))
        monkeypatch.setitem(sys.modules, "rgbmatrix", library)
        ours, theirs = socket.socketpair()
        with ours:
            ours.sendall(options + b"\n")
            ours.shutdown(socket.SHUT_WR)
            matrix_helper.serve(theirs)
            return ours.recv(999).decode(), library.RGBMatrix.call_args

    yield serve
    signal.signal(signal.SIGTERM, handler)


@pytest.mark.parametrize(("name", "rio", "pio"), [("rp1_rio", 1, 0), ("rp1_pio", 0, 1)])
def test_a_pi_5_gets_pio_whichever_the_library_prefers(pi5, name, rio, pio):
    reply, call = pi5(b'{"row_address_type": 2}', **{name: rio})
    assert (reply, getattr(call.kwargs["options"], name)) == ("ok\n", pio)


def test_a_pi_5_is_refused_what_would_crash_or_drive_other_pins(pi5, folder):
    refusals = [pi5(b'{"row_address_type": 1}', rp1_rio=0), pi5(b"{}", rp1_by_a_new_name=0)]
    (folder / "pio0").unlink()
    refusals.append(pi5(b"{}", rp1_rio=0))
    causes = ("only row_address_type 0 or 2", "might drive other pins", "pio0, which")
    for (reply, call), cause in zip(refusals, causes, strict=True):
        assert cause in reply
        assert call is None


def test_the_installed_command_blanks_the_panel_when_it_is_stopped(folder):
    # It differs from the module only in how it finds its connection.
    entry = "from funfair.drivers.matrix.helper import *; serve(socket.socket(fileno=0))"
    with helper(b"{}", "-c", entry) as running:
        running.replies.readline()
        running.socket.sendall(b"half a frame")
        running.process.send_signal(signal.SIGTERM)
        assert running.process.wait(PATIENCE_SECONDS) == 0
    assert (folder / "panel").read_bytes() == b"blank"


def test_a_helper_that_crashes_is_replaced_and_gets_the_picture(folder):
    frame = Image.new("RGB", (64, 64), "red")
    with matrix() as driver:
        until(lambda: driver.health.state == "ok")
        first = (folder / "pid").read_text()
        (folder / "crash").touch()
        driver.show(frame)
        until(lambda: (folder / "panel").read_bytes() == frame.tobytes())
        until(lambda: driver.health.state == "ok")
        assert (folder / "pid").read_text() != first
        assert driver.bus.errors > 0


@pytest.mark.parametrize(
    ("library", "advice"),
    [("import os; os._exit(1)", "it needs root"), ("import a_missing_part", "make install")],
)
def test_a_library_that_will_not_start_is_explained(folder, library, advice):
    (folder / "rgbmatrix.py").write_text(library)
    with matrix() as driver:
        until(lambda: advice in (driver.health.cause or ""))


def test_an_installed_helper_is_reached_by_its_socket_and_a_frozen_one_given_up():
    with socket.socket(socket.AF_UNIX) as unit:
        unit.bind("helper.sock")
        with pytest.raises(DeviceError, match="cannot reach the matrix helper"):
            HelperLink(b"{}", "helper.sock")
        unit.listen()
        with contextlib.closing(HelperLink(b"{}", "helper.sock")) as link, unit.accept()[0] as end:
            assert end.recv(99) == b"{}\n"
            for piece in (b"o", b"k\n"):
                assert not link.ready()
                end.sendall(piece)
            assert link.ready()
            with pytest.raises(DeviceError, match="took no frame"):
                link.send(b"frame")
