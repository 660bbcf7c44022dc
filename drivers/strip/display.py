"""A strip of coloured LEDs, whichever chip lights it.

A frame is bytes, and every step works on all of them at once, with no loop over the LEDs.
"""

import functools
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Timer
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.games.core.pixels import Pixels
from funfair.games.kit.colours import BLACK, WHITE, Colour

Animation = Callable[[float, int], bytes]
"""Gives the red, green and blue of each LED, from a time in seconds and a number of LEDs."""

DARK_MILLIAMPS = 1  # what each LED's chip takes
STEP_MILLIAMPS = 55 / 3 / 255  # for each step of each colour; full white takes 55
FRAME_SECONDS = 1 / 30
FADE_SECONDS = 0.6
FULL = 1024  # in the steps by which a frame is dimmed


class StripSettings(DeviceSettings, frozen=True, kw_only=True):
    count: Annotated[int, Meta(ge=1, le=2000)] = 60
    max_milliamps: Annotated[int, Meta(ge=1, le=200_000)] = 850
    """A frame that would take more is dimmed."""
    white: bool = False
    """Each LED has a fourth, white part (RGBW)."""
    gamma: Annotated[float, Meta(ge=1, le=3)] = 1.0

    def claims(self) -> Iterator[Claim]:
        if self.max_milliamps <= (dark := self.count * DARK_MILLIAMPS):
            raise SettingError(
                "max_milliamps",
                f"{self.count} LEDs take {dark} mA even when they are dark; "
                "raise it to what the strip's supply can give",
            )
        yield from ()


class Strip(Driver):
    """A chip's driver adds `write`."""

    def __init__(
        self, settings: StripSettings, order: str, bus: Gatekeeper, report: Report
    ) -> None:
        """`order` is that in which the chip takes the colours, such as "grb"."""
        super().__init__(bus, report)
        self._settings = settings
        self._order = order + "w" * settings.white
        self._gamma = bytes(round(255 * (level / 255) ** settings.gamma) for level in range(256))
        self._dark = self._lit = self._fading = self._sent = bytes(3 * self.length)
        self._wanted: bytes | Animation = self._dark
        self._running: Animation | None = None
        self._running_since = -math.inf
        self._next_frame: Timer | None = None

    @property
    def length(self) -> int:
        return self._settings.count

    def write(self, levels: bytes) -> None:
        """Send one whole frame: three or four bytes for each LED, in the chip's order."""
        raise NotImplementedError

    def show(self, colours: Sequence[Colour]) -> None:
        self._want(Pixels(colours).levels)

    def clear(self) -> None:
        self._want(self._dark)

    def animate(self, animation: Animation) -> None:
        """Fade into it, and run it on this bus until told otherwise."""
        self._want(animation)

    def set_up(self) -> Steps:
        self.paint()
        return ()

    def check(self) -> None:
        """A strip cannot be read, and one that has been plugged in again needs its frame again."""
        self.paint()

    def leave_safe(self) -> Steps:
        self._wanted = self._dark
        self.paint()
        return ()

    def view(self) -> dict[str, object]:
        return {
            "colours": self._lit.translate(self._gamma).hex(),
            "milliamps": round(self.length * DARK_MILLIAMPS + sum(self._sent) * STEP_MILLIAMPS),
        }

    def self_test(self, operator: Operator) -> None:
        operator.say("The strip turns red, then green, then blue.")
        for colour in ((255, 0, 0), (0, 255, 0), (0, 0, 255)):
            self.show([colour] * self.length)
            operator.wait(1.0)
        operator.confirm(
            "Did it show those colours, in that order, with no flicker?",
            "if they were others, change the `order` of the colours; if they were mixed, set "
            "`white`; if it stayed dark or flickered, check its supply, ground and data wire",
        )
        self.show([WHITE if led in (0, self.length - 1) else BLACK for led in range(self.length)])
        operator.confirm("Are only its first and last LEDs lit?", "check `count`")
        self.clear()

    def _want(self, wanted: bytes | Animation) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self.run_once(self.paint, Priority.BULK)

    # On the bus.

    def paint(self) -> None:
        if self._next_frame is not None:
            self._next_frame.cancel()
        if callable(wanted := self._wanted):
            self._next_frame = self.later(FRAME_SECONDS, self.paint, Priority.BULK)
            self._lit = self._frame_of(wanted)
        else:
            self._running, self._lit = None, wanted
        self._sent = self._within_budget(self._in_order(self._lit.translate(self._gamma)))
        self.write(self._sent)

    def _frame_of(self, animation: Animation) -> bytes:
        now = self.bus.now()
        if animation != self._running:
            self._running, self._running_since, self._fading = animation, now, self._lit
        seconds = now - self._running_since
        frame = animation(seconds, self.length)
        if (share := int(32 * seconds / FADE_SECONDS) * FULL // 32) >= FULL:
            return frame
        new, old = frame.translate(_dimmer(share)), self._fading.translate(_dimmer(FULL - share))
        return bytes(map(operator.add, new, old))

    def _in_order(self, frame: bytes) -> bytes:
        parts = {name: frame[place::3] for place, name in enumerate("rgb")}
        if self._settings.white:
            white = bytes(map(min, *parts.values()))
            parts = {name: bytes(map(operator.sub, part, white)) for name, part in parts.items()}
            parts["w"] = white
        return interleaved([parts[name] for name in self._order])

    def _within_budget(self, levels: bytes) -> bytes:
        spare_milliamps = self._settings.max_milliamps - self.length * DARK_MILLIAMPS
        asked_milliamps = sum(levels) * STEP_MILLIAMPS
        if asked_milliamps <= spare_milliamps:
            return levels
        return levels.translate(_dimmer(int(FULL * spare_milliamps / asked_milliamps)))


def interleaved(parts: Sequence[bytes]) -> bytes:
    """The first byte of each part, then the second of each, and so on."""
    whole = bytearray(len(parts) * len(parts[0]))
    for place, part in enumerate(parts):
        whole[place :: len(parts)] = part
    return bytes(whole)


@functools.cache
def _dimmer(share: int) -> bytes:
    """A table for `translate`. It rounds down, so that no frame comes out over its budget."""
    return bytes(level * share // FULL for level in range(256))
