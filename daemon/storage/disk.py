"""The thread that writes the stored files, so that a slow card holds up no game."""

import threading

from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Time

RETRY_SECONDS = 10.0


class Disk(Gatekeeper):
    def __init__(self, time: Time) -> None:
        super().__init__("disk", time)
        self._failed: set[Job] = set()
        self._failed_lock = threading.Lock()

    def retry(self, write: Job) -> None:
        """Try a failed write again in a while, or at closing if that comes first."""
        with self._failed_lock:
            if not self._failed:
                self.call_later(RETRY_SECONDS, self._try_again)
            self._failed.add(write)

    def _try_again(self) -> None:
        with self._failed_lock:
            failed, self._failed = self._failed, set()
        for write in failed:
            write()

    def _release(self) -> None:
        self._try_again()
