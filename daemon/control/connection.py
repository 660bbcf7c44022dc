"""One client of the control socket. Nothing here ever waits for it."""

import contextlib
import fcntl
import math
import selectors
import socket
import sys
import termios
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from funfair.daemon.cabinet.game_thread import CANCELLED
from funfair.daemon.control.errors import as_varlink_error
from funfair.daemon.control.stops import is_a_stop, sets_going
from funfair.daemon.control.varlink import (
    LARGEST_REQUEST,
    Call,
    CallReader,
    Feed,
    Router,
    VarlinkError,
    control_error,
    encode,
)
from funfair.drivers.buses.gatekeeper import Timer
from funfair.drivers.buses.stream import StreamGatekeeper

REPLY_SECONDS = 15.0
STOP_REPLY_SECONDS = 10.0  # by then the loads are long off, and the game ends once it returns
LINGER_SECONDS = 1.0  # for a dropped client to finish writing, and so to read why
# A client may spend this share of the thread's time, and may save up a little.
SHARE_OF_TIME = 0.1
SAVED_SECONDS = 0.5
LEAST_COST_SECONDS = 0.0001


class Connection:
    """Takes one call at a time, and the next only once the last reply has left.

    A stop does not wait for its turn: `on_stop` is called as soon as it has been read. With a
    `refusal`, the client may stop the cabinet, and is dropped if it does anything else.
    """

    def __init__(
        self,
        client: socket.socket,
        thread: StreamGatekeeper,
        router: Router,
        on_close: Callable[["Connection"], object],
        on_stop: Callable[["Connection"], object],
        refusal: VarlinkError | None = None,
    ) -> None:
        self.dropped = False
        self.refusal = refusal
        self._socket = client
        self._thread = thread
        self._router = router
        self._on_close = on_close
        self._on_stop = on_stop
        self._reader = CallReader()
        self._scout = CallReader()  # reads ahead of `_reader`, for stops
        self._bytes_read = 0
        self._bytes_cancelled = 0  # a call that ends within so many bytes came before a stop
        self._unsent = b""
        self._call: Call | None = None  # the one that is still being answered
        self._feed: Feed | None = None
        self._timer: Timer | None = None
        self._resting = False
        self._paid_until = -math.inf
        self._ended = False  # the client will write no more, but may still read
        self._closed = False
        self._watching = 0
        client.setblocking(False)
        if refusal is not None:
            self._set_timer(LINGER_SECONDS, lambda: self.drop(refusal))
        thread.call_later(0, self._ready)

    def cancel_calls(self) -> None:
        """All that the client has sent so far, read or not, came before a stop."""
        unread = fcntl.ioctl(self._socket, termios.FIONREAD, bytes(4))
        self._bytes_cancelled = self._bytes_read + int.from_bytes(unread, sys.byteorder)

    def drop(self, error: VarlinkError) -> None:
        self.dropped = True
        self._set_timer(LINGER_SECONDS, self.close)
        self._send(error.reply())
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def close_if_gone(self) -> None:
        """Writing nothing fails only if the client has closed for good."""
        if self._ended:
            self._send(b"")

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._end_call()
            self._thread.unwatch(self._socket)
            self._socket.close()
            self._on_close(self)

    def _ready(self) -> None:
        if self._unsent:
            self._send(b"")
        elif not self._closed:
            self._receive()
        # Every other client that is ready is read first, since one of them may have sent a stop.
        self._thread.call_later(0, self._go_on)

    def _receive(self) -> None:
        try:
            data = self._socket.recv(16384)
        except BlockingIOError:
            return None
        except OSError:
            return self.close()
        if not self.dropped:
            self._reader.pending += data
            self._bytes_read += len(data)
            self._look_for_stops(data)
        self._ended = not data
        if self._feed is not None:
            self.close_if_gone()

    def _look_for_stops(self, data: bytes) -> None:
        scout, stopped = self._scout, False
        scout.pending += data
        try:
            while call := scout.next_call():
                if is_a_stop(call):
                    stopped = True
                    sent_by_then = self._bytes_read - len(scout.pending)
                    self._bytes_cancelled = max(self._bytes_cancelled, sent_by_then)
        except VarlinkError:  # `_reader` comes to the same mistake in its turn
            scout.pending.clear()
        if stopped:
            self._on_stop(self)

    def _send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[self._socket.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self.close()

    def _go_on(self) -> None:
        """Take the next call if the last is done with, then wait for whatever is needed next."""
        if self._idle and not self.dropped:
            self._take_call()
        if self._idle and self._ended:
            self.close()
        if self._closed:
            return
        has_room = self.dropped or len(self._reader.pending) <= LARGEST_REQUEST
        wanted = selectors.EVENT_READ if has_room and not self._ended else 0
        wanted = selectors.EVENT_WRITE if self._unsent else wanted
        if wanted and wanted != self._watching:
            self._thread.watch(self._socket, self._ready, wanted)
        elif self._watching and not wanted:
            self._thread.unwatch(self._socket)
        self._watching = wanted

    @property
    def _idle(self) -> bool:
        return not (self._call or self._unsent or self._resting or self._closed)

    def _take_call(self) -> None:
        began = self._thread.now()
        try:
            if (call := self._reader.next_call()) is None:
                return None
        except VarlinkError as error:
            return self.drop(error)
        if self.refusal is not None and not is_a_stop(call):
            return self.drop(self.refusal)
        self._call = call
        came_before_a_stop = self._bytes_read - len(self._reader.pending) <= self._bytes_cancelled
        try:
            if came_before_a_stop and sets_going(call):
                raise control_error("WrongPhase", CANCELLED)
            answer = self._router.call(call)
        except Exception as error:
            self._reply(error)
        else:
            self._follow(answer)
        self._charge(began)

    def _follow(self, answer: object) -> None:
        if isinstance(answer, Feed):
            self._feed = answer
            self._poll_feed()
        elif isinstance(answer, Future):
            call = self._call
            late = TimeoutError(f"the daemon did not get to it in {REPLY_SECONDS:g} s")
            if call is not None and is_a_stop(call):
                self._set_timer(STOP_REPLY_SECONDS, lambda: self._reply(None))
            else:
                self._set_timer(REPLY_SECONDS, lambda: self._reply(late))
            answer.add_done_callback(lambda done: self._thread.post(lambda: self._done(call, done)))
        else:
            self._reply(answer)

    def _done(self, call: Call | None, future: Future[Any]) -> None:
        if call is self._call:
            self._reply(future.exception() or future.result())
            self._go_on()

    def _poll_feed(self) -> None:
        feed, call = self._feed, self._call
        assert feed is not None
        assert call is not None
        self._set_timer(feed.gap_seconds, self._poll_feed)
        try:
            news = None if self._unsent else feed.news()  # a slow reader skips to the newest
        except Exception as error:
            return self._reply(error)
        if news is not None and call.more and not (feed.finished or call.oneway):
            self._send(encode({"parameters": news, "continues": True}))
        elif news is not None:
            self._reply(news)

    def _reply(self, outcome: object) -> None:
        call = self._call
        self._end_call()
        if call is None or call.oneway:
            return
        if isinstance(outcome, BaseException):
            self._send(as_varlink_error(outcome).reply())
        else:
            self._send(encode({"parameters": outcome or {}}))

    def _end_call(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        if self._feed is not None:
            self._feed.close()
        self._call = self._feed = self._timer = None

    def _charge(self, began: float) -> None:
        """Slow a flooding client down, and let the others have a turn between its calls."""
        now = self._thread.now()
        cost = max(now - began, LEAST_COST_SECONDS) / SHARE_OF_TIME
        self._paid_until = max(self._paid_until, now - SAVED_SECONDS) + cost
        if self._paid_until > now or self._reader.pending:
            self._resting = True
            self._thread.call_at(self._paid_until, self._rested)

    def _rested(self) -> None:
        self._resting = False
        self._go_on()

    def _set_timer(self, seconds: float, action: Callable[[], object]) -> None:
        def ring() -> None:
            action()
            self._go_on()

        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._thread.call_later(seconds, ring)
