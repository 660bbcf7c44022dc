"""Deals with a call into a game that does not return.

A `Watch` raises an exception inside such a call, which ends an ordinary endless loop. Where that
fails, only a new process helps. So this one writes a `Note`, from which the next one learns which
game was stuck.
"""

import _thread
import contextlib
import faulthandler
import os
import re
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

CALL_SECONDS = 2.0
IMPORT_SECONDS = 10.0  # a large library is slow to load on a Pi that is booting
GIVE_UP_SECONDS = 1.0  # after the first try to break a call off
LOOK_SECONDS = 0.1
# Its handler is a line of Python, which ends a sleep on the main thread. Windows lacks it.
_WAKE = getattr(signal, "SIGURG", None)
NAME_BYTES = 64

_DAEMON = os.path.dirname(__file__)
_FUNFAIR = os.path.dirname(_DAEMON)
_CALLERS = (f"{_DAEMON}/config/", f"{_FUNFAIR}/games/engine/")  # all that calls into a game
_HOSTS = (f"{_DAEMON}/", f"{_FUNFAIR}/drivers/")
_KIT = (f"{_FUNFAIR}/games/kit/", f"{_FUNFAIR}/games/core/")


class NeverReturnsError(BaseException):
    """Not an `Exception`, which the loop itself might catch."""

    def __str__(self) -> str:
        return "this goes on for too long; use stage.every in place of a loop that waits"


class Line(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"{os.path.basename(self.file)}, line {self.number}"


def game_lines(stack: Sequence[Line]) -> list[Line]:
    """The lines of a stack that are a game's own. In both lists, the outermost call is first."""
    called, own = False, list[Line]()
    for line in stack:
        file = line.file
        if own:
            if file.startswith(os.path.dirname(own[0].file) + "/") and not _is_shared(file):
                own.append(line)
        elif file.startswith(_CALLERS + _HOSTS):
            called = file.startswith(_CALLERS)
        elif called and not _is_shared(file):
            own.append(line)
    return own


def _is_shared(file: str) -> bool:
    """Whether it is part of Python, of Pillow or of Funfair, and so of no one game."""
    is_python = file.startswith(("<", os.path.dirname(os.__file__))) and "-packages/" not in file
    return is_python or "/PIL/" in file or file.startswith(_CALLERS + _HOSTS + _KIT)


class Culprit(NamedTuple):
    game: str
    lines: list[Line]
    is_certain: bool
    """False if the process was merely in this game when it crashed, or when systemd aborted it."""
    noted_ns: int


class Note:
    """A file with the name of the game that runs, followed by the threads' stacks if it is stuck.

    It lies beside the control socket, which is in RAM. A call that holds the GIL stops all Python,
    so `faulthandler` writes the stacks: when `all_is_well` has not come in time, or at an abort.
    """

    def __init__(self) -> None:
        self._file: int | None = None
        self.game = ""
        """The one that the game thread is running. Only that thread sets it."""
        self._loading = ""  # only the main thread sets it
        self._lock = threading.Lock()  # so that an old name never overwrites a newer one
        self.while_loading: Callable[[], object] = lambda: None
        """Feeds systemd's watchdog while the main thread is busy loading a game."""

    def open(self, path: Path) -> Culprit | None:
        """Returns the game in which the last daemon was stuck, if it was."""
        import fcntl  # Windows lacks it, and must be able to import this module

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = os.open(path, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o600)
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:  # the socket will fail in the same way, and say why
            return None
        culprit = _read_note(os.read(file, 2**20), os.fstat(file).st_mtime_ns)
        self._file = file
        self._rub_out(file)
        faulthandler.enable(file)
        faulthandler.register(signal.SIGPROF, file)
        return culprit

    def close(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        self._file = None

    @contextlib.contextmanager
    def naming(self, game: str) -> Iterator[None]:
        """While a game is loaded, the note names it, whichever game is on show."""
        self._loading = game
        self._write_name()
        self.all_is_well(CALL_SECONDS)
        try:
            yield
        finally:
            self._loading = ""
            self._write_name()

    def name_game(self, name: str) -> None:
        self.game = name
        self._write_name()

    def write_stacks(self) -> None:
        if self._file is not None:
            faulthandler.dump_traceback(self._file)

    def all_is_well(self, cpu_seconds: float) -> None:
        """Put off writing the stacks. Only processor time counts, so SIGSTOP does no harm."""
        if (file := self._file) is not None:
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            if os.lseek(file, 0, os.SEEK_CUR) > NAME_BYTES:
                self._rub_out(file)

    def _write_name(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            if (file := self._file) is not None:
                os.pwrite(file, (self._loading or self.game).encode().ljust(NAME_BYTES), 0)

    @staticmethod
    def _rub_out(file: int) -> None:
        os.ftruncate(file, os.lseek(file, NAME_BYTES, os.SEEK_SET))


note = Note()  # a process has one set of signal handlers, and so one note


def _read_note(data: bytes, noted_ns: int) -> Culprit | None:
    game = data[:NAME_BYTES].decode(errors="replace").strip()
    stacks = data[NAME_BYTES:].decode("unicode_escape", errors="replace")
    for thread in stacks.split("(most recent call first)"):
        frames = re.findall(r'^  File "(.*)", line (\d+)', thread, re.MULTILINE)
        if lines := game_lines([Line(file, int(number)) for file, number in reversed(frames)]):
            return Culprit(game, lines, not stacks.startswith("Fatal"), noted_ns)
    return None


class Watch:
    """Times one thread's calls into games. That thread makes it, and another calls `look`."""

    def __init__(self, seconds: float, now: Callable[[], float] = time.monotonic) -> None:
        self.stuck_at: Line | None = None
        """Where a call is that could not be broken off."""
        self._limit = seconds
        self._now = now
        self._thread = threading.current_thread()
        self._call: object = None
        self._seconds = self._looked_at = 0.0

    def look(self) -> bool:
        """Returns whether the thread is in a call that may yet end."""
        top = sys._current_frames().get(self._thread.ident or 0)
        frames = [*traceback.walk_stack(top)][::-1] if top else []
        stack = [Line(frame.f_code.co_filename, number or 0) for frame, number in frames]
        if not (own := game_lines(stack)):
            self.stuck_at = None
            return False
        call, now = frames[stack.index(own[0])][0], self._now() - self._seconds_without_a_core()
        if call is not self._call:
            self._call, self._seconds, self.stuck_at = call, 0.0, None
        else:  # a long gap between looks means that the whole process stood still
            self._seconds += min(now - self._looked_at, 2 * LOOK_SECONDS)
        self._looked_at = now
        if self._seconds > self._limit + GIVE_UP_SECONDS and self.stuck_at is None:
            self.stuck_at = own[-1]
            note.write_stacks()
        if self._seconds > self._limit:
            self._interrupt()
        return self.stuck_at is None

    def rest(self) -> None:
        """The thread is known to be well."""
        self._call = self.stuck_at = None

    def _seconds_without_a_core(self) -> float:
        """How long the thread has waited for other programs, which is not the game's fault."""
        with contextlib.suppress(OSError):
            figures = Path(f"/proc/self/task/{self._thread.native_id}/schedstat").read_text()
            return int(figures.split()[1]) / 1e9
        return 0.0

    def _interrupt(self) -> None:
        """The thread raises at its next line of Python."""
        import ctypes

        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
        raise_in(ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(NeverReturnsError))
        if _WAKE and self._thread is threading.main_thread():
            signal.pthread_kill(self._thread.ident or 0, _WAKE)


@contextlib.contextmanager
def watched(game: str, seconds: float = CALL_SECONDS) -> Iterator[None]:
    """For the calls that load a game. The supervisor looks after those of the game thread."""
    watch, ended = Watch(seconds), threading.Event()

    def keep_looking() -> None:
        while not ended.wait(LOOK_SECONDS):
            if watch.look():
                note.all_is_well(CALL_SECONDS)
                note.while_loading()

    if _WAKE and threading.current_thread() is threading.main_thread():
        signal.signal(_WAKE, lambda _number, _frame: None)
    with note.naming(game):
        _thread.start_new_thread(keep_looking, ())  # `Thread.start` would wait for it, each time
        try:
            yield
        finally:
            ended.set()
