"""A HUB75 LED matrix, driven by rpi-rgb-led-matrix in a helper process."""

from collections.abc import Iterator

import msgspec
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.buses.matrix_link import MatrixLink
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import Claim
from funfair.drivers.matrix.hub75_options import PanelOptions
from funfair.games.core.pixels import levels_of

START_SECONDS = 15.0  # a new Python process, on a Pi 3 that is still booting
POLL_SECONDS = 0.02
LONGEST_REST_SECONDS = 60.0


class MatrixSettings(PanelOptions, frozen=True, kw_only=True):
    def claims(self) -> Iterator[Claim]:
        # The library bypasses the kernel, so nothing but this would notice a clash.
        for number in self.pins:
            yield Claim(Pin(number), "mapping")


class MatrixBus(Gatekeeper):
    link: MatrixLink | None = None

    def disconnect(self) -> None:
        link, self.link = self.link, None
        if link is not None:
            link.close()

    def _release(self) -> None:
        self.disconnect()


class Hub75(Driver):
    Settings = MatrixSettings

    def __init__(self, settings: MatrixSettings, board: Board, report: Report) -> None:
        self._matrix = board.bus("matrix", lambda: MatrixBus("matrix", board.time))
        super().__init__(self._matrix, report)
        self._settings = settings
        self._backend = board.backend
        self._black = self._frame = Image.new("RGB", settings.size)
        self._rest_seconds = 0.0

    def show(self, frame: Image.Image) -> None:
        """The driver keeps the image, so the caller must not draw on it again."""
        self._frame = frame
        self.run_once(self._send)

    def clear(self) -> None:
        self.show(self._black)

    def set_up(self) -> Steps:
        self._matrix.disconnect()
        if self._rest_seconds:
            yield self._rest_seconds
        link = self._matrix.link = self._backend.open_matrix(msgspec.json.encode(self._settings))
        # Each start costs a Pi a second of a core, and what stops one seldom mends itself.
        self._rest_seconds = min(4 * self._rest_seconds or 1.0, LONGEST_REST_SECONDS)
        deadline = self.bus.now() + START_SECONDS
        while not link.ready():
            if self.bus.now() > deadline:
                raise DeviceError("the matrix helper did not start; see its log")
            yield POLL_SECONDS
        self._rest_seconds = 0.0
        self._send()

    def check(self) -> None:
        self._send()

    def view(self) -> Image.Image:
        return self._frame

    def self_test(self, operator: Operator) -> None:
        width, height = self._settings.size
        pattern = Image.new("RGB", (width, height))
        for band, colour in enumerate(("red", "lime", "blue")):
            pattern.paste(colour, (band * width // 3, 0, (band + 1) * width // 3, height))
        self.show(pattern.point(lambda level: level // 2))
        operator.confirm(
            "Do you see red, green and blue, from left to right?",
            "if it is dark, check its power, the ribbon and `mapping`, or try panel_type = "
            '"FM6126A"; otherwise set colour_order to the order that you saw, such as "RBG"',
        )
        pattern = Image.new("RGB", (width, height))
        for row in range(height):
            pattern.paste("grey", (0, row, 1 + row * (width - 1) // (height - 1), row + 1))
        self.show(pattern)
        operator.confirm(
            "Do you see one smooth triangle, with its point at the top left?",
            "if it is turned, change rotation_degrees; if its halves are swapped, plug the Pi into "
            "the other panel; dark or repeated bands mean that the E line is missing: bridge the "
            "E pad to 8 on an Adafruit board. For speckles, raise gpio_slowdown",
        )

    def _send(self) -> None:
        assert self._matrix.link is not None
        frame = levels_of(self._frame)
        self.bus.bytes_moved += len(frame)
        self._matrix.link.send(frame)
