"""The main thread's watch: it marks hung buses, breaks endless loops, and pings the watchdog."""

import functools
import gc
import logging
import math
import os
from collections.abc import Callable, Collection

from funfair.daemon import runaway
from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.drivers.buses.gatekeeper import Gatekeeper, Timer

log = logging.getLogger(__name__)

IDLE_TICK_SECONDS = 1.0
BUSY_TICK_SECONDS = 0.2
# A frozen process ends no lease. Then only the watchdog, and ExecStopPost after it, stop the pump.
LOAD_WATCHDOG_USEC = 1_000_000

Notify = Callable[[str], object]


@functools.cache
def systemd_notifier() -> Notify:
    if "NOTIFY_SOCKET" in os.environ:
        try:
            from systemd.daemon import notify
        except ImportError:
            log.warning("systemd-python is missing, so systemd will hear nothing from Funfair")
        else:
            return functools.partial(_try_to_tell, notify)
    return lambda _message: None


def _try_to_tell(notify: Notify, message: str) -> None:
    """A message that is refused must not cut short what the caller is doing, such as stopping."""
    try:
        notify(message)
    except OSError as error:
        log.warning("systemd did not hear %r: %s", message, error)


class Supervisor:
    def __init__(self, main: Gatekeeper, notify: Notify, watchdog_usec: int) -> None:
        self.cabinet: Cabinet | None = None
        self._main = main
        self._notify = notify
        self._usual_watchdog_usec = self._watchdog_usec = watchdog_usec
        self._tick_seconds = IDLE_TICK_SECONDS
        self._timer: Timer | None = None
        self._status_line = ""
        self._collection_due = False
        # The first ping arms the watchdog, and a Pi that is booting may be slow to start.
        # So pinging begins with the main loop, once the daemon is ready.
        self._pinging = False
        main.post(self._begin_pinging)

    def devices_in_use(self, devices: Collection[str]) -> None:
        """On the game thread, before the first command to those devices."""
        usual = self._usual_watchdog_usec
        wanted = min(usual, LOAD_WATCHDOG_USEC) if self._has_a_load(devices) else usual
        if wanted != self._watchdog_usec:
            self._watchdog_usec = wanted
            self._notify(f"WATCHDOG_USEC={wanted}")
        self._main.post(lambda: self._screen_changed(bool(devices)))

    def tick(self) -> None:
        """Look at everything now, and again on the next beat."""
        if self._timer is not None:
            self._timer.cancel()
        usual = min(self._tick_seconds, self._watchdog_usec / 4e6 or math.inf)
        hung = self.cabinet is not None and self.cabinet.game.thread.hung
        period = min(usual, runaway.LOOK_SECONDS) if hung else usual
        self._timer = self._main.call_at(self._main.next_beat(period), self._beat)
        if (cabinet := self.cabinet) is None:
            return
        cabinet.hardware.mark_hung_buses()
        cabinet.game.meter.tick(self._main.now())
        # A call that may yet be broken off is no reason for a restart.
        if cabinet.game.look_for_a_runaway():
            runaway.note.all_is_well(2.5 * usual)  # the watchdog waits for 4 such beats
            self.feed_watchdog()
        if (line := _status_line(cabinet)) != self._status_line:
            self._status_line = line
            self._notify(f"STATUS={line}")

    def feed_watchdog(self) -> None:
        """Any thread. It does nothing while the thread that switches the loads off is stuck."""
        buses = self.cabinet.hardware.buses if self.cabinet else []
        if self._pinging and not any(bus.hung for bus in buses if bus.name == "gpio"):
            self._notify("WATCHDOG=1")

    def _screen_changed(self, is_busy: bool) -> None:
        self._collection_due = True  # of the screen, or the wiring, that has just been left
        self._tick_seconds = BUSY_TICK_SECONDS if is_busy else IDLE_TICK_SECONDS
        self.tick()

    def _has_a_load(self, devices: Collection[str]) -> bool:
        wired = self.cabinet.hardware.settings if self.cabinet else {}
        return any(settings.is_load for name, settings in wired.items() if name in devices)

    def _begin_pinging(self) -> None:
        self._pinging = self._usual_watchdog_usec > 0

    def _beat(self) -> None:
        self.tick()
        # Python collects by the count of objects, so the few that hold a finished game's images
        # would pile up for hours. It holds the GIL meanwhile, so never during a play.
        if self._collection_due and self.cabinet and self.cabinet.game.snapshot.phase != "playing":
            self._collection_due = False
            gc.collect()
            _give_back_free_memory()


def _give_back_free_memory() -> None:
    """glibc keeps every freed page that lies below one in use, which comes to several MiB."""
    if trim := getattr(_libc(), "malloc_trim", None):  # other C libraries have none
        trim(0)


@functools.cache
def _libc() -> object:
    import ctypes

    return ctypes.CDLL(None)


def _status_line(cabinet: Cabinet) -> str:
    snapshot, drivers = cabinet.game.snapshot, cabinet.hardware.drivers
    down = [name for name, driver in drivers.items() if driver.health.state == "down"]
    return f"{snapshot.game}: {snapshot.phase}" + (f"; down: {', '.join(down)}" if down else "")
