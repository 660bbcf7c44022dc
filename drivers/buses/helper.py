"""Both ends of the connection to a helper: a child process that does a device's heavy work.

Painting a TV and mixing sound would hold the GIL while a game or the pump waits for it. So the
daemon only sends short messages. The helper answers each `Check` with an `Answer`, and nothing
else. It outlives a missing TV or speaker, and tries that again at the next `Check`.
"""

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
from typing import Any, Protocol

import msgspec

from funfair.drivers.buses.errors import DeviceError

LARGEST_MESSAGE = 128 * 1024
PATIENCE_SECONDS = 0.4  # less than it takes a bus to count as hung
# Or glibc hands a frame's buffers back to the kernel, and faults them in again for the next frame.
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(8 << 20), "MALLOC_MMAP_THRESHOLD_": str(2 << 20)}


class Check(msgspec.Struct, tag=True):
    """Open the device if it is not open, and say how it is."""


class Answer(msgspec.Struct):
    trouble: str | None = None
    warnings: list[str] = []
    note: str | None = None


class Port(Protocol):
    """Carries whole messages. Raises `OSError` once the helper has gone."""

    def send(self, message: bytes) -> None: ...

    def receive(self) -> bytes | None:
        """Never waits."""

    def close(self) -> None: ...


class Child:
    def __init__(self, module: str) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 8 * LARGEST_MESSAGE)
        self._socket.setblocking(False)
        with theirs:
            # In a session of its own, Ctrl-C cannot end it before it has tidied up.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=theirs.fileno(),
                start_new_session=True,
                env=KEEP_MEMORY | os.environ,
            )

    def send(self, message: bytes) -> None:
        self._socket.send(message)

    def receive(self) -> bytes | None:
        with contextlib.suppress(BlockingIOError):
            if message := self._socket.recv(LARGEST_MESSAGE):
                return message
            raise BrokenPipeError
        return None

    def close(self) -> None:
        self._socket.close()
        try:
            self.process.wait(PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


class Helper(Protocol):
    """What runs in the child. `check` and `work` may raise `DeviceError`."""

    warnings: list[str]

    def check(self) -> str | None:
        """Open the device if it is not open. It may return a note for the owner."""

    def take(self, message: Any) -> None: ...

    def work(self) -> float | None:
        """Act on what was taken. Returns the seconds until there is more to do, if ever."""

    def close(self) -> None:
        """Close the device if it is open."""


def serve(helper: Helper, messages: Any) -> None:
    """Run `helper` until the daemon goes, however it goes. `messages` is the union of its types."""
    signal.signal(signal.SIGTERM, lambda _number, _frame: sys.exit())
    decode = msgspec.msgpack.Decoder(messages | Check).decode
    daemon = socket.socket(fileno=0)
    wait: float | None = None
    failure: str | None = None
    with contextlib.closing(helper), contextlib.suppress(ConnectionError):
        while True:
            while select.select([daemon], [], [], wait)[0]:
                if not (data := daemon.recv(LARGEST_MESSAGE)):
                    return
                if isinstance(message := decode(data), Check):
                    daemon.send(msgspec.msgpack.encode(_answer(helper, failure)))
                    failure = None
                else:
                    helper.take(message)
                wait = 0
            try:
                wait = helper.work()
            except DeviceError as error:
                wait, failure = None, str(error)


def _answer(helper: Helper, failure: str | None) -> Answer:
    """A failure since the last answer is told even if the device opens again."""
    answer = Answer(failure)
    try:
        answer.note = helper.check()
    except DeviceError as error:
        answer.trouble = str(error)
    # A file's name need not be valid text.
    answer.warnings = [text.encode(errors="replace").decode() for text in helper.warnings[:100]]
    helper.warnings.clear()
    return answer
