"""The process that paints the TV."""

import math
import time
from collections.abc import Callable

from funfair.drivers.buses.console import Console
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import UNPLUGGED, Framebuffer
from funfair.drivers.buses.helper import serve
from funfair.drivers.tv.messages import Options, Scene
from funfair.drivers.tv.painter import Painter
from funfair.drivers.tv.surface import Surface

CONSOLE_POLL_SECONDS = 0.05
BLACK_OUT_SECONDS = 10.0  # after the cabinet blanks, or the sign would burn into the screen


class TvHelper:
    _options: Options

    def __init__(
        self,
        open_framebuffer: Callable[[str], Framebuffer] = Framebuffer,
        open_console: Callable[[], Console] = Console,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self.warnings: list[str] = []
        self._open_framebuffer = open_framebuffer
        self._open_console = open_console
        self._framebuffer: Framebuffer | None = None
        self._console: Console | None = None
        self._painter: Painter | None = None
        self._scene: Scene | None = None
        self._now = now
        self._black_at = math.inf

    def take(self, message: Options | Scene) -> None:
        if isinstance(message, Options):
            self._options = message
        else:
            self._scene = message
            soonest = min(self._black_at, self._now() + BLACK_OUT_SECONDS)
            self._black_at = soonest if message.is_dark else math.inf

    def check(self) -> None:
        if self._options.at_the_console:
            self.close()
            return
        # Even with no TV, so that one that comes late never shows a login prompt.
        self._console = self._console or self._open_console()
        if self._framebuffer and not self._framebuffer.is_current:
            self._close_framebuffer()
        if self._framebuffer is None:
            self._framebuffer = self._open_framebuffer(self._options.framebuffer)
        if self._framebuffer.is_unplugged:
            self._painter = None
            raise DeviceError(UNPLUGGED)
        if self._painter is None:
            self._start_afresh(self._framebuffer)

    def work(self) -> float | None:
        if not (self._framebuffer and self._console and self._painter):
            return None
        try:
            if self._console.has_just_left():
                self._start_afresh(self._framebuffer)
        except DeviceError:
            self.close()
            raise
        until_black = self._black_at - self._now()
        if until_black <= 0:
            self._painter.black_out()
        elif self._scene:
            self._painter.paint(self._scene)
        if self._console.leaving:
            return CONSOLE_POLL_SECONDS
        return until_black if 0 < until_black < math.inf else None

    def close(self) -> None:
        self._close_framebuffer()
        console, self._console = self._console, None
        if console:
            console.close()

    def _start_afresh(self, framebuffer: Framebuffer) -> None:
        framebuffer.switch_on()
        surface = Surface(framebuffer.memory, framebuffer.mode)
        self._painter = Painter(surface, self._options.size, self._options.rotation_degrees)

    def _close_framebuffer(self) -> None:
        framebuffer, self._framebuffer, self._painter = self._framebuffer, None, None
        if framebuffer:
            framebuffer.close()


if __name__ == "__main__":
    serve(TvHelper(), Options | Scene)
