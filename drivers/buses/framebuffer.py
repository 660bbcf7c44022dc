"""A Linux framebuffer, mapped into memory."""

import contextlib
import fcntl
import mmap
import os
import re
import struct
from pathlib import Path
from typing import NamedTuple

from funfair.drivers.buses.errors import DeviceError, explain_open_failure

FBIOGET_VSCREENINFO, FBIOPUT_VSCREENINFO, FBIOGET_FSCREENINFO = 0x4600, 0x4601, 0x4602
FBIOBLANK, FB_BLANK_UNBLANK = 0x4611, 0
FB_ACTIVATE_FORCE = 128

VARIABLE_INFO = struct.Struct("40I")
X_OFFSET, Y_OFFSET, BITS, RED_OFFSET, ACTIVATE = 4, 5, 6, 8, 21
FIXED_INFO = struct.Struct("16sL4I3HI")  # as far as line_length
FIXED_INFO_BYTES = 80

NO_TV = "switch the TV on, and check its cable"
UNPLUGGED = f"no screen is plugged in; {NO_TV}"


class Mode(NamedTuple):
    width: int
    height: int
    bits: int
    line_bytes: int
    red_first: bool = False
    """Red is in a pixel's lowest bits, where blue usually is."""
    start: int = 0
    """The first byte that is on show."""


def _sockets(root: Path, framebuffer: str) -> dict[str, Path]:
    return {
        status.parent.name.split("-", 1)[1]: status.parent
        for status in root.glob(f"sys/class/graphics/{framebuffer}/device/drm/card*/card*-*/status")
        if "Writeback" not in status.parent.name
    }


def connectors(root: Path, framebuffer: str = "fb*") -> dict[str, bool]:
    """The video sockets behind a framebuffer, and whether each may have a screen on it."""
    return {
        name: (folder / "status").read_text().strip() != "disconnected"
        for name, folder in _sockets(root, framebuffer).items()
    }


def _size_on_show(root: Path, framebuffer: str, width: int, height: int) -> tuple[int, int]:
    """A framebuffer keeps its first screen's size, and a smaller one shows its top left corner.

    The kernel gives a screen the size that `video=` asks for, or else its first that fits.
    """
    shown = [(width, height)]
    for name, folder in _sockets(root, framebuffer).items():
        with contextlib.suppress(OSError):
            if (folder / "status").read_text().strip() != "connected":
                continue
            command_line = (root / "proc/cmdline").read_text(errors="replace")
            listed = re.findall(rf"\bvideo=(?:{re.escape(name)}:)?(\d+)x(\d+)", command_line)
            listed += re.findall(r"(\d+)x(\d+)", (folder / "modes").read_text())
            sizes = ((int(across), int(down)) for across, down in listed)
            shown += [size for size in sizes if size[0] <= width and size[1] <= height][:1]
    return min(across for across, _ in shown), min(down for _, down in shown)


class Framebuffer:
    def __init__(self, path: str, root: Path = Path("/")) -> None:
        self._path = path
        self._root = root
        self._name = os.path.basename(os.path.realpath(path))
        try:
            self._file = os.open(path, os.O_RDWR)
        except OSError as error:
            raise explain_open_failure(path, error, NO_TV) from error
        try:
            self._identity = os.fstat(self._file).st_ino
            self.mode = mode = self._read_mode()
            self.memory = mmap.mmap(self._file, mode.start + mode.line_bytes * mode.height)
        except (OSError, ValueError) as error:
            os.close(self._file)
            raise DeviceError(f"{path} is no usable framebuffer: {error}") from error

    def switch_on(self) -> None:
        """With the console away, nothing else sets a video mode for a TV that came late."""
        with contextlib.suppress(OSError):  # a driver that has neither call is always on
            info = self._variable_info()
            info[ACTIVATE] = FB_ACTIVATE_FORCE
            fcntl.ioctl(self._file, FBIOPUT_VSCREENINFO, VARIABLE_INFO.pack(*info))
        with contextlib.suppress(OSError):
            fcntl.ioctl(self._file, FBIOBLANK, FB_BLANK_UNBLANK)

    @property
    def is_current(self) -> bool:
        """False after a change of mode or size, or once another framebuffer has the name."""
        try:
            return os.stat(self._path).st_ino == self._identity and self._read_mode() == self.mode
        except OSError:
            return False

    @property
    def is_unplugged(self) -> bool:
        """A framebuffer stays when its TV goes. One with no sockets to ask counts as plugged in."""
        sockets = connectors(self._root, self._name)
        return bool(sockets) and not any(sockets.values())

    def close(self) -> None:
        self.memory.close()
        os.close(self._file)

    def _variable_info(self) -> list[int]:
        blank = bytes(VARIABLE_INFO.size)
        return list(VARIABLE_INFO.unpack(fcntl.ioctl(self._file, FBIOGET_VSCREENINFO, blank)))

    def _read_mode(self) -> Mode:
        info = self._variable_info()
        fixed = fcntl.ioctl(self._file, FBIOGET_FSCREENINFO, bytes(FIXED_INFO_BYTES))
        line_bytes = FIXED_INFO.unpack_from(fixed)[-1]
        start = info[Y_OFFSET] * line_bytes + info[X_OFFSET] * info[BITS] // 8
        size = _size_on_show(self._root, self._name, info[0], info[1])
        return Mode(*size, info[BITS], line_bytes, info[RED_OFFSET] == 0, start)
