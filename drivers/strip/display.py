"""A strip of coloured LEDs, whichever chip lights it.

A frame is an image one pixel high, so that Pillow does all the work that is done for each LED.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Annotated

from msgspec import Meta
from PIL import Image, ImageChops

from funfair.drivers.buses.errors import SettingError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Timer
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import Claim, DeviceSettings
from funfair.games.kit.colours import BLACK, WHITE, Colour

Animation = Callable[[float, int], Sequence[Colour]]
"""Gives the colours at a time in seconds, for a number of LEDs."""

DARK_MILLIAMPS = 1  # what each LED's chip takes
STEP_MILLIAMPS = 55 / 3 / 255  # for each step of each colour; full white takes 55
FRAME_SECONDS = 1 / 30
FADE_SECONDS = 0.6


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
        self._levels = [round(255 * (level / 255) ** settings.gamma) for level in range(256)] * 3
        self._dark = (BLACK,) * self.length
        self._wanted: Sequence[Colour] | Animation = self._dark
        self._running: Animation | None = None
        self._running_since = -math.inf
        self._lit = self._fading = self._image(self._dark)
        self._milliamps = self.length * DARK_MILLIAMPS
        self._next_frame: Timer | None = None

    @property
    def length(self) -> int:
        return self._settings.count

    def write(self, levels: bytes) -> None:
        """Send one whole frame: three or four bytes for each LED, in the chip's order."""
        raise NotImplementedError

    def show(self, colours: Sequence[Colour]) -> None:
        self._want(colours)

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
        colours = self._lit.point(self._levels).tobytes().hex()
        return {"colours": colours, "milliamps": self._milliamps}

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

    def _want(self, wanted: Sequence[Colour] | Animation) -> None:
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
            self._running, self._lit = None, self._image(wanted)
        self.write(self._within_budget(self._in_order(self._lit.point(self._levels))))

    def _frame_of(self, animation: Animation) -> Image.Image:
        now = self.bus.now()
        if animation != self._running:
            self._running, self._running_since, self._fading = animation, now, self._lit
        seconds = now - self._running_since
        frame = self._image(animation(seconds, self.length))
        return Image.blend(self._fading, frame, min(seconds / FADE_SECONDS, 1))

    def _image(self, colours: Sequence[Colour]) -> Image.Image:
        return Image.frombytes("RGB", (self.length, 1), bytes(chain.from_iterable(colours)))

    def _in_order(self, frame: Image.Image) -> bytes:
        parts = dict(zip("rgb", frame.split(), strict=True))
        if self._settings.white:
            white = ImageChops.darker(ImageChops.darker(parts["r"], parts["g"]), parts["b"])
            parts = {name: ImageChops.subtract(part, white) for name, part in parts.items()}
            parts["w"] = white
        mode = "RGBA" if self._settings.white else "RGB"
        return Image.merge(mode, [parts[name] for name in self._order]).tobytes()

    def _within_budget(self, levels: bytes) -> bytes:
        dark = self.length * DARK_MILLIAMPS
        allowed = int((self._settings.max_milliamps - dark) / STEP_MILLIAMPS)
        if (asked := sum(levels)) > allowed:
            levels = levels.translate(bytes(level * allowed // asked for level in range(256)))
        self._milliamps = dark + round(sum(levels) * STEP_MILLIAMPS)
        return levels
