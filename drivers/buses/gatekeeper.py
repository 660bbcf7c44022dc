"""A thread that owns one resource, and runs short jobs on it for everybody else."""

import heapq
import itertools
import logging
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from enum import IntEnum
from typing import Protocol, TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")
Job = Callable[[], object]


class Priority(IntEnum):
    URGENT = 0  # pump off, a button read
    NORMAL = 1
    BULK = 2  # pixels


class BusyError(Exception):
    """The gatekeeper's queue is full, or it has closed."""


class Time(Protocol):
    """Tells the time and keeps gatekeepers going. Tests pass one that they step by hand."""

    def now(self) -> float: ...

    def wall(self) -> float:
        """Seconds since 1970. Unlike `now`, it jumps when the system's clock is set."""

    def launch(self, gatekeeper: "Gatekeeper") -> None: ...


class RealTime:
    now = staticmethod(time.monotonic)
    wall = staticmethod(time.time)
    # Threads that wake together queue for the GIL, which costs each of them more wake-ups.
    _beat_offsets = itertools.cycle([0.003 * turn for turn in range(1, 17)])

    def launch(self, gatekeeper: "Gatekeeper") -> None:
        gatekeeper.beat_offset = next(self._beat_offsets)
        # A daemon thread, so that a transfer that never returns cannot keep the process alive.
        threading.Thread(target=gatekeeper.serve, name=gatekeeper.name, daemon=True).start()


class Timer:
    __slots__ = ("cancelled", "job", "priority")

    def __init__(self, job: Job, priority: Priority) -> None:
        self.job = job
        self.priority = priority
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def __call__(self) -> None:
        if not self.cancelled:
            self.job()


class Gatekeeper:
    """Runs jobs one at a time: by priority, and in order of arrival within one priority."""

    capacity = 256  # of each priority, so that bulk work can never crowd out urgent work
    hung_after_seconds = 0.5

    def __init__(self, name: str, time: Time) -> None:
        self.name = name
        self.now = time.now
        self.bytes_moved = 0
        self.errors = 0
        self.beat_offset = 0.0
        self.closed: Future[None] = Future()
        self._time = time
        self._queues: tuple[deque[Job], ...] = tuple(deque() for _ in Priority)
        self._timers: list[tuple[float, int, Timer]] = []
        self._timer_order = itertools.count()
        self._timer_lock = threading.Lock()
        self._bell = threading.Lock()  # held while there is nothing to wake up for
        self._thread_id: int | None = None
        self._busy_since: float | None = None
        self._closing = False

    def start(self) -> None:
        self._time.launch(self)

    def post(self, job: Job, priority: Priority = Priority.NORMAL) -> bool:
        """Queue a job whose result nobody needs. False means that there was no room."""
        queue = self._queues[priority]
        if self._closing or len(queue) >= self.capacity:
            return False
        queue.append(job)
        if threading.get_ident() != self._thread_id:
            self._wake()
        return True

    def submit(
        self, job: Callable[[], T], priority: Priority = Priority.NORMAL, timeout: float = 5.0
    ) -> Future[T]:
        """Queue a job for its result. One still waiting after `timeout` seconds is never run."""
        future: Future[T] = Future()
        expires = self.now() + timeout

        def run() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                if self.now() > expires:
                    raise TimeoutError(f"{self.name} did not get to the request in {timeout:g} s")
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

        if not self.post(run, priority):
            future.set_exception(BusyError(f"{self.name} can take no more requests"))
        return future

    def call_at(self, when: float, job: Job, priority: Priority = Priority.NORMAL) -> Timer:
        timer = Timer(job, priority)
        with self._timer_lock:
            heapq.heappush(self._timers, (when, next(self._timer_order), timer))
            is_first = self._timers[0][2] is timer  # or the thread wakes in time as it is
        if is_first and threading.get_ident() != self._thread_id:
            self._wake()
        return timer

    def call_later(self, seconds: float, job: Job, priority: Priority = Priority.NORMAL) -> Timer:
        return self.call_at(self.now() + seconds, job, priority)

    def next_beat(self, seconds: float) -> float:
        """When to repeat something with this period, so that one wake-up serves a whole bus."""
        beats = math.floor((self.now() - self.beat_offset) / seconds + 1e-6)
        return self.beat_offset + (beats + 1) * seconds

    def close(self) -> None:
        """Finish what is queued, release the resource and end. `closed` tells when it has."""
        self._closing = True
        self._wake()

    @property
    def busy_seconds(self) -> float:
        """How long the present job has run. Any thread may ask, and nothing wakes."""
        since = self._busy_since
        return 0.0 if since is None else self.now() - since

    @property
    def hung(self) -> bool:
        return self.busy_seconds > self.hung_after_seconds

    @property
    def next_due(self) -> float:
        """When the next timer is due; infinity if there is none."""
        with self._timer_lock:
            timers = self._timers
            while timers and timers[0][2].cancelled:
                heapq.heappop(timers)
            return timers[0][0] if timers else math.inf

    def serve(self) -> None:
        self._thread_id = threading.get_ident()
        try:
            self._run_ready()
            while not self._closing:
                due = self.next_due
                self._wait(None if due == math.inf else max(0.0, due - self.now()))
                self._run_ready()
            self.step()
        finally:
            if not self.closed.done():
                self._busy_since = self.now()  # a thread that died counts as hung

    def step(self) -> bool:
        """Do all that can be done now, without waiting. Returns whether there was anything."""
        self._wait(0.0)
        worked = self._run_ready()
        if self._closing and not self.closed.done():
            self._run(self._release)
            self.closed.set_result(None)
        return worked

    def _run_ready(self) -> bool:
        worked = False
        while (job := self._next_job()) is not None:
            self._run(job)
            worked = True
        return worked

    def _next_job(self) -> Job | None:
        timers = self._timers
        if timers and not self._closing:
            now = self.now()
            while timers and timers[0][0] <= now:
                with self._timer_lock:
                    timer = heapq.heappop(timers)[2]
                self._queues[timer.priority].append(timer)
        for queue in self._queues:
            if queue:
                return queue.popleft()
        return None

    def _run(self, job: Job) -> None:
        self._busy_since = self.now()
        try:
            job()
        except Exception:
            log.exception("a job on %s failed", self.name)
        self._busy_since = None

    def _wait(self, seconds: float | None) -> None:
        self._bell.acquire(timeout=-1 if seconds is None else seconds)

    def _wake(self) -> None:
        try:  # noqa: SIM105 (this is the hot path of every input)
            self._bell.release()
        except RuntimeError:
            pass  # rung already

    def _release(self) -> None:
        """Close whatever this gatekeeper owns."""
