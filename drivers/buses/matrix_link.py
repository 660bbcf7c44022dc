"""The matrix gatekeeper's end of its connection to the helper process.

The library holds the GIL while it waits for a refresh, can segfault, and needs root. So it runs in
a process of its own (`matrix.helper`). The daemon sends one line of JSON with the options and gets
one line back, "ok" or a cause. Then it sends raw RGB frames, each acknowledged by one byte.
"""

import contextlib
import os
import socket
import sys
from typing import Protocol

from funfair.drivers.buses.errors import DeviceError

HELPER_SOCKET = "/run/funfair-matrix.sock"
READY = b"ok\n"
ACKNOWLEDGE = b"\x06"


class MatrixLink(Protocol):
    def ready(self) -> bool:
        """Whether the panel has started. Never waits."""

    def send(self, frame: bytes) -> None: ...

    def close(self) -> None: ...


class HelperLink:
    """Reaches the installed helper unit if there is one, and otherwise starts a child."""

    def __init__(self, options: bytes, helper_socket: str = HELPER_SOCKET) -> None:
        import subprocess  # every board imports this module, but few have a real matrix

        self._child: subprocess.Popen[bytes] | None = None
        self._reply = b""
        if os.path.exists(helper_socket):
            self._socket = socket.socket(socket.AF_UNIX)
        else:
            self._socket, theirs = socket.socketpair()
            with theirs:
                command = [sys.executable, "-P", "-m", "funfair.drivers.matrix.helper"]
                # In a session of its own, Ctrl-C cannot end it before it has blanked the panel.
                self._child = subprocess.Popen(
                    command, stdin=theirs.fileno(), start_new_session=True
                )
        try:
            self._socket.settimeout(0.4)
            if self._child is None:
                self._socket.connect(helper_socket)
            self._socket.sendall(options + b"\n")
            self._socket.setblocking(False)
        except OSError as error:
            self.close()
            raise DeviceError(
                f"cannot reach the matrix helper at {helper_socket} ({error}); run `funfair doctor`"
            ) from error

    def ready(self) -> bool:
        with contextlib.suppress(BlockingIOError):
            self._reply += self._receive(1024)
        if not self._reply.endswith(b"\n"):
            return False
        if self._reply != READY:
            raise DeviceError(self._reply.decode(errors="replace").strip())
        self._socket.settimeout(0.4)
        return True

    def send(self, frame: bytes) -> None:
        try:
            self._socket.sendall(frame)
            self._receive(len(ACKNOWLEDGE))
        except OSError as error:
            raise DeviceError(f"the matrix helper took no frame ({error}); see its log") from error

    def close(self) -> None:
        self._socket.close()
        if self._child is not None:
            from subprocess import TimeoutExpired

            try:
                self._child.wait(0.4)
            except TimeoutExpired:
                self._child.kill()
                self._child.wait()

    def _receive(self, count: int) -> bytes:
        with contextlib.suppress(ConnectionResetError):
            if data := self._socket.recv(count):
                return data
        raise DeviceError(
            "the matrix library exited; it needs root and, with a PWM mapping, snd_bcm2835 "
            "unloaded: run `funfair doctor`"
        )
