"""The process that runs rpi-rgb-led-matrix for one connection. See `matrix_link`."""

import contextlib
import signal
import socket
import sys
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.matrix_link import ACKNOWLEDGE, READY
from funfair.drivers.matrix.hub75_options import PanelOptions

LONGEST_OPTIONS = 4096
MODEL = Path("/proc/device-tree/model")
PIO = Path("/dev/pio0")
PI5_MODELS = (b"Raspberry Pi 5", b"Raspberry Pi Compute Module 5")
# On a Pi 5 the library has two back ends. RIO rewrites every pin on each clock, the pump's too.
# The option that chooses PIO has had two names, and under the later one RIO is the default.
CHOOSE_PIO = {"rp1_rio": 0, "rp1_pio": 1}


def serve(connection: socket.socket) -> int:
    """Show frames until the stream ends. Returns the exit status."""
    # Killed outright, the library could leave the row that it was scanning lit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with connection, connection.makefile("rb") as stream:
        try:
            # Checked again: this process is root, and the library crashes on a bad option.
            options = msgspec.json.decode(stream.readline(LONGEST_OPTIONS), type=PanelOptions)
            panel = _start_panel(options)
        except msgspec.DecodeError as error:
            return _refuse(connection, f"the matrix helper refused its options: {error}")
        except ImportError as error:
            return _refuse(connection, f"{error}; run `sudo make install` to build the library")
        except DeviceError as error:
            return _refuse(connection, str(error))
        try:
            with contextlib.suppress(ConnectionError):
                _show_frames(connection, stream, panel, options.size)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            panel.Clear()
    return 0


def _start_panel(options: PanelOptions) -> Any:
    from rgbmatrix import RGBMatrix, RGBMatrixOptions

    wanted = RGBMatrixOptions()
    choose_pio = {name: value for name, value in CHOOSE_PIO.items() if hasattr(wanted, name)}
    if MODEL.exists() and MODEL.read_bytes().startswith(PI5_MODELS):
        _require_fit_for_pi5(options, can_choose_pio=bool(choose_pio))
    for name, value in (options.for_library() | choose_pio).items():
        setattr(wanted, name, value)
    return RGBMatrix(options=wanted)


def _require_fit_for_pi5(options: PanelOptions, can_choose_pio: bool) -> None:
    if options.pi5_problem:
        raise DeviceError(options.pi5_problem)
    if not can_choose_pio:
        raise DeviceError(
            "this matrix library cannot be held to a Pi 5's PIO, and might drive other pins; "
            "run `sudo make install` without RGBMATRIX to build one that can"
        )
    if not PIO.exists():
        raise DeviceError(f"there is no {PIO}, which a Pi 5 needs; run `funfair doctor`")


def _show_frames(
    connection: socket.socket, stream: BinaryIO, panel: Any, size: tuple[int, int]
) -> None:
    canvas = panel.CreateFrameCanvas()  # the library never frees one, so two take turns
    frame_bytes = size[0] * size[1] * 3
    # A library that was built for another Pillow crashes here, which then counts as a bad start.
    canvas.SetImage(Image.new("RGB", size))
    connection.sendall(READY)
    while len(frame := stream.read(frame_bytes)) == frame_bytes:
        canvas.SetImage(Image.frombytes("RGB", size, frame))
        canvas = panel.SwapOnVSync(canvas)
        connection.sendall(ACKNOWLEDGE)


def _refuse(connection: socket.socket, cause: str) -> int:
    with contextlib.suppress(ConnectionError):
        connection.sendall(" ".join(cause.split()).encode() + b"\n")
    return 1


if __name__ == "__main__":
    sys.exit(serve(socket.socket(fileno=0)))
