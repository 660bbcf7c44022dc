"""The matrix on a TV or monitor, through the Linux framebuffer."""

from typing import Literal

import msgspec
from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Report, Steps
from funfair.drivers.core.helped import HelpedDriver
from funfair.drivers.core.neighbours import Neighbours
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import DeviceSettings, PortPath
from funfair.drivers.gamepad.chords import AT_THE_CONSOLE
from funfair.drivers.gamepad.hub import hub_of
from funfair.drivers.tv.messages import Boat, Options, Scene, Sign
from funfair.games.kit import ENGLISH, Translator

BUS = "the TV"
CATCH_UP_SECONDS = 0.05
WORDS_ON_THE_SIGN = ("simulated", "boats", "{count} parts")


class HdmiSettings(DeviceSettings, frozen=True, kw_only=True):
    chip: Literal["hdmi"] = "hdmi"
    framebuffer: PortPath = "/dev/fb0"
    width: Literal[32, 64] = 64
    height: Literal[32, 64] = 64
    rotation_degrees: Literal[0, 90, 180, 270] = 0
    """Turns the whole picture clockwise."""

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class Hdmi(HelpedDriver):
    Settings = HdmiSettings
    sample_seconds: float | None = 0.05

    def __init__(self, settings: HdmiSettings, board: Board, report: Report) -> None:
        super().__init__(BUS, "funfair.drivers.tv.helper", board, report)
        self._settings = settings
        self._black = self._frame = Image.new("RGB", settings.size)
        self._digits: list[int] = []
        self._lamps: dict[str, bool] = {}
        self._sign = Sign()
        self._say = ENGLISH
        self._behind = False  # the helper took no more, and a timer will try again
        self._neighbours = Neighbours({}, {}, {})
        self._at_the_console = False
        self._hub = hub_of(board)
        self._hub.join((), self._keyboards_changed)

    def show(self, frame: Image.Image) -> None:
        """The driver keeps the image, so the caller must not draw on it again."""
        self._frame = frame
        self._changed()

    def clear(self) -> None:
        self.show(self._black)

    def show_digits(self, patterns: list[int]) -> None:
        self._digits = patterns
        self._changed()

    def show_lamps(self, lamps: dict[str, bool]) -> None:
        self._lamps = lamps
        self._changed()

    def set_language(self, say: Translator) -> None:
        self._say = say
        self.run_once(self.sample)

    def meet(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        if not neighbours.models.keys() & {"pump", "radio"}:
            self.sample_seconds = None  # nothing on the sign will ever move

    def set_up(self) -> Steps:
        settings = self._settings
        self._hub.start_looking()
        options = Options(
            settings.framebuffer, settings.size, settings.rotation_degrees, self._at_the_console
        )
        yield from self.connect(options)
        if options.at_the_console:
            raise DeviceError(AT_THE_CONSOLE)
        self._behind = False
        self._changed()

    def sample(self) -> None:
        if (sign := self._describe_sign()) != self._sign:
            self._sign = sign
            self._changed()

    def listening_changed(self) -> None:
        self.sample()

    def view(self) -> Image.Image:
        return self._frame

    def self_test(self, operator: Operator) -> None:
        width, height = self._settings.size
        pattern = Image.new("RGB", (width, height), "white")
        for band, colour in enumerate(("red", "lime", "blue")):
            left, right = max(1, band * width // 3), min(width - 1, (band + 1) * width // 3)
            pattern.paste(colour, (left, 1, right, height - 1))
        self.show(pattern)
        operator.confirm(
            "Does the TV show red, green and blue, from left to right?",
            "choose the Pi's input on the TV; on a Pi 4 or 5, use the socket beside the power; "
            "if the picture is turned, change rotation_degrees",
        )
        operator.confirm(
            "Do you see all four sides of the white frame?",
            'the TV crops the picture: set its picture size to "just scan", "full" or "1:1"',
        )

    def _keyboards_changed(self) -> None:
        if self._at_the_console != bool(self._hub.at_the_console):
            self._at_the_console = not self._at_the_console
            self.restart()

    def _describe_sign(self) -> Sign:
        drivers, models, _ = self._neighbours
        sign = Sign(list(models))
        sign.translations = {text: self._say(text) for text in (*WORDS_ON_THE_SIGN, *models)}
        if self.listening and "radio" in models and drivers["radio"].listening:
            sign.boats = msgspec.convert(models["radio"].get()["boats"], list[Boat])
        elif self.listening and "pump" in models and drivers["pump"].listening:
            sign.balloon_percent = round(models["pump"].get()["balloon"])
        return sign

    def _changed(self) -> None:
        self.run_once(self._send)

    def _send(self) -> None:
        scene = Scene(self._frame.tobytes(), self._digits, self._lamps, self._sign)
        if self.helper.send(scene):
            self.bus.bytes_moved += len(scene.pixels)
        elif not self._behind:
            self._behind = True
            self.later(CATCH_UP_SECONDS, self._catch_up)

    def _catch_up(self) -> None:
        self._behind = False
        self._send()
