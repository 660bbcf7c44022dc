"""A gatekeeper that also wakes when a file has bytes to read or room to write."""

import contextlib
import selectors
import socket
from typing import Protocol

from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Priority, Time


class File(Protocol):
    def fileno(self) -> int: ...


class StreamGatekeeper(Gatekeeper):
    def __init__(self, name: str, time: Time) -> None:
        super().__init__(name, time)
        self._selector = selectors.DefaultSelector()
        self._bell_out, self._bell_in = socket.socketpair()
        self._bell_out.setblocking(False)
        self._bell_in.setblocking(False)
        self._selector.register(self._bell_in, selectors.EVENT_READ, self._silence_bell)

    def watch(self, file: File, job: Job, events: int = selectors.EVENT_READ) -> None:
        """Run `job` whenever `file` is ready. Call this, and `unwatch`, from a job."""
        try:
            self._selector.modify(file, events, job)
        except KeyError:
            self._selector.register(file, events, job)

    def unwatch(self, file: File) -> None:
        with contextlib.suppress(KeyError, ValueError):
            self._selector.unregister(file)

    def _wait(self, seconds: float | None) -> None:
        if not self.closed.done():
            for key, _ in self._selector.select(seconds):
                self._queues[Priority.NORMAL].append(key.data)

    def _wake(self) -> None:
        with contextlib.suppress(OSError):  # full, so rung already; or closed
            self._bell_out.send(b"\0")

    def _silence_bell(self) -> None:
        self._bell_in.recv(4096)

    def _release(self) -> None:
        self._selector.close()
        self._bell_in.close()
        self._bell_out.close()
