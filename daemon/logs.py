"""The log. A thread of its own writes it, so that a full pipe can hold up neither game nor pump."""

import itertools
import logging
import os
from collections import deque
from concurrent.futures import wait
from typing import NamedTuple

from funfair.daemon.escaping import printable, printable_traceback
from funfair.drivers.buses.gatekeeper import Gatekeeper, RealTime

LONGEST_ENTRY = 2000


class Entry(NamedTuple):
    number: int
    time: float
    level: str
    text: str


class Log(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.recent: deque[Entry] = deque(maxlen=50)
        self._numbers = itertools.count(1)
        self._destination = _destination()
        self._thread = Gatekeeper("log", RealTime())
        self._thread.start()
        logging.basicConfig(level=logging.INFO, handlers=[self], force=True)

    def emit(self, record: logging.LogRecord) -> None:
        level = record.levelname.lower()
        text = printable(record.getMessage()[:LONGEST_ENTRY])
        self.recent.append(Entry(next(self._numbers), record.created, level, text))
        if record.exc_info and (error := record.exc_info[1]):
            text += f"\n{printable_traceback(error)}"
        record.msg, record.args, record.exc_info = text, None, None
        self._thread.post(lambda: self._destination.handle(record))

    def drain(self) -> None:
        self._thread.close()
        wait([self._thread.closed], timeout=1)


def _destination() -> logging.Handler:
    # Children of a service inherit JOURNAL_STREAM, so it counts only if it names our own stderr.
    stderr = os.fstat(2)
    if os.environ.get("JOURNAL_STREAM") == f"{stderr.st_dev}:{stderr.st_ino}":
        try:
            from systemd.journal import JournalHandler
        except ImportError:
            return logging.StreamHandler()
        journal: logging.Handler = JournalHandler(SYSLOG_IDENTIFIER="funfair")
        return journal
    terminal = logging.StreamHandler()
    terminal.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    return terminal
