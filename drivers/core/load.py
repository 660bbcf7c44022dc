"""A load is a part that does harm if it is left on: a pump, a coil, a motor.

Every safeguard is here, in the drivers' base class, so that no driver can leave one out.
"""

import logging
import math
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Literal, final

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Priority, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import OK, Driver, Report, Steps
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim, DeviceSettings, require_pi_pin
from funfair.games.core.ports import LEASE_SECONDS, REST_SECONDS

log = logging.getLogger(__name__)

HIGH_DURING_BOOT = (*range(9), 14, 15)  # 0 to 8 are pulled up; 14 and 15 are the serial port's
WATCH_SECONDS = 0.05
NEGLIGIBLE_SECONDS = 1e-6

Cause = Literal["stopped", "fault", "lease", "limit"]
Interlock = Callable[[], bool]
"""Whether a person could stop a load now. Any thread may call it."""


def _refuse_overrides(subclass: type, base: type) -> None:
    for name, value in vars(base).items():
        if getattr(getattr(value, "fget", value), "__final__", False) and name in vars(subclass):
            raise TypeError(f"{subclass.__name__} may not override {name}, which keeps a load safe")


class LoadSettings(DeviceSettings, frozen=True, kw_only=True):
    is_load = True

    pin: Pin
    """The load is on while this pin is high. It is one of the Pi's own: 9 to 13, or 16 to 27."""

    def __init_subclass__(cls) -> None:
        _refuse_overrides(cls, LoadSettings)

    def more_claims(self) -> Iterator[Claim]:
        """What it claims besides `pin`."""
        yield from ()

    @final
    def claims(self) -> Iterator[Claim]:
        require_pi_pin("pin", self.pin, "the expander would keep it on after a crash")
        if self.pin.number in HIGH_DURING_BOOT:
            raise SettingError(
                "pin",
                f"{self.pin} is high while the Pi boots, which would switch it on; "
                "use 9 to 13, or 16 to 27",
            )
        yield Claim(self.pin, "pin")
        yield from self.more_claims()

    @property
    @final
    def safe_off_pin(self) -> int:
        return self.pin.number


class Load(Driver):
    """A subclass asks for the pin with `switch`. The pin is high only while all of these hold:

    - A play or a self-test has called `allow`, and nothing has called `halt` since.
    - The stop button works and is not pressed, and the pin works.
    - The lease has been renewed in the last 250 ms, which shows that the game's thread is alive.
    - It has been on for less than `longest_on_seconds` since its last rest.

    Its jobs and timers go straight to the bus, because `run` and `later` drop theirs when a device
    is marked down, and one of them may be what switches the load off.
    """

    longest_on_seconds = 1.0
    _game_renews: ClassVar[bool] = False
    """Otherwise the cabinet renews the lease, from the game's thread."""
    _vents: ClassVar[bool] = False
    """The balloon's valve must open after a stop too, so only its time is limited."""

    def __init_subclass__(cls) -> None:
        _refuse_overrides(cls, Load)
        opts_out = cls._vents or cls._stop is not Load._stop
        if opts_out and not cls.__module__.startswith("funfair.drivers.air."):
            raise TypeError("only the balloon's valve may run outside a play")

    def __init__(self, settings: LoadSettings, board: Board, report: Report) -> None:
        self.__gpio = board.gpio()
        super().__init__(self.__gpio, report)
        self.pin = settings.pin
        self.__interlock: Interlock | None = None
        self.__renewal: Timer | None = None
        self.__renewed_at = -math.inf
        self.__watch: Timer | None = None
        self.__on = False
        # The last driver on this pin, before a reload or a restart, may have used up its time.
        self.__changed_at = -math.inf if self._vents else self.bus.now()
        self.__used_seconds = math.inf

    # What a subclass may override. These run on the bus.

    def cut_off(self, cause: Cause) -> None:
        """Called when the load has been switched off for `cause`. Drop any work in hand."""
        if cause in ("lease", "limit"):
            why = "the game is too slow" if cause == "lease" else "it was on for too long"
            log.warning("the load on %s was cut off: %s", self.pin, why)

    def rest_seconds(self, on_seconds: float) -> float:
        """How long it must be off without a break, after being on for so long in all."""
        return REST_SECONDS

    def allowed(self) -> None:
        """Called when a play or a self-test may begin to use the load."""

    # What a subclass may call.

    @final
    def ask(self, job: Job) -> None:
        """Renew the lease, and run on the bus a job that the game has asked for. Any thread."""
        self.renew()
        self.urgently(job)

    @final
    def urgently(self, job: Job) -> None:
        self.post_without_fail(lambda: self.guard(job), Priority.URGENT)

    @final
    def switch(self, on: bool) -> bool:
        """Switch it, from the bus, and return whether it is on. A refusal calls `cut_off`."""
        if on and (cause := self.objection()):
            self.__cut(cause)
        else:
            self.__write(on)
        return self.__on

    @final
    def objection(self, with_limits: bool = True) -> Cause | None:
        """Why it may not be on now, if it may not."""
        if not self._vents:
            if (interlock := self.__interlock) is None:
                return "stopped"
            if not interlock():
                return "fault"
        if self.chip_health is not OK:
            return "fault"
        due, cause = self.__limit()
        return cause if with_limits and self.bus.now() >= due - NEGLIGIBLE_SECONDS else None

    @property
    @final
    def is_on(self) -> bool:
        return self.__on

    @property
    @final
    def off_seconds(self) -> float:
        return 0.0 if self.__on else self.bus.now() - self.__changed_at

    @property
    @final
    def on_seconds(self) -> float:
        """How long it has been on, in all, since its last rest."""
        if self.__on:
            return self.__used_seconds + self.bus.now() - self.__changed_at
        used = self.longest_on_seconds if self.__used_seconds == math.inf else self.__used_seconds
        return 0.0 if self.off_seconds >= self.rest_seconds(used) - NEGLIGIBLE_SECONDS else used

    def view(self) -> dict[str, Any]:
        return {"on": self.__on}

    # What the cabinet and the port call, from any thread.

    @final
    def allow(self, interlock: Interlock, game_thread: Gatekeeper) -> None:
        def keep_renewing() -> None:
            if self.__interlock is not None:
                self.renew()
                self.__renewal = game_thread.call_later(2 * WATCH_SECONDS, keep_renewing)

        self.__interlock = interlock
        if not (self._game_renews or self._vents):
            if self.__renewal is not None:
                self.__renewal.cancel()
            keep_renewing()
        self.urgently(self.allowed)

    @final
    def renew(self) -> None:
        self.__renewed_at = self.bus.now()

    @final
    def halt(self) -> None:
        self.__interlock = None
        self.stop()

    @final
    def stop(self) -> None:
        self.urgently(self._stop)

    @final
    def close(self, then: Job) -> None:
        self.__interlock = None
        self.urgently(self.switch_off)
        super().close(then)

    @final
    def switch_off(self) -> None:
        """On the bus. Unlike `stop`, this ends a vent too."""
        self.__cut("stopped")

    @final
    def _set_up(self) -> Steps:
        self.switch_off()
        return self.set_up()

    def check(self) -> None:
        if not self.__on:
            self.__write(False)

    def _stop(self) -> None:
        self.switch_off()

    def __limit(self) -> tuple[float, Cause]:
        limit = self.bus.now() + self.longest_on_seconds - self.on_seconds
        lease = math.inf if self._vents else self.__renewed_at + LEASE_SECONDS
        return (lease, "lease") if lease <= limit else (limit, "limit")

    def __cut(self, cause: Cause) -> None:
        try:
            self.__write(False)
        finally:
            self.cut_off(cause)

    def __write(self, on: bool) -> None:
        """Even if nothing changes, so that a pin that has failed is found at once."""
        if self.__watch is not None:
            self.__watch.cancel()
        try:
            self.__gpio.claim_load(self.pin.number)
            self.__gpio.write({self.pin.number: on})
        finally:
            if on != self.__on:
                self.__used_seconds = self.on_seconds
                self.__on, self.__changed_at = on, self.bus.now()
            if on:
                due = min(self.__limit()[0], self.bus.now() + WATCH_SECONDS)
                self.__watch = self.bus.call_at(due, self.__look, Priority.URGENT)

    def __look(self) -> None:
        self.guard(lambda: self.switch(True))
