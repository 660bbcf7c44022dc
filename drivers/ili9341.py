"""ILI9341: a 320x240 LCD on SPI. Its MISO is left unwired, so it is only ever written to."""

import struct
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta
from PIL import Image, ImageChops

from funfair.drivers.buses.gatekeeper import Priority
from funfair.drivers.buses.spi import LARGEST_MESSAGE
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.pins import Pin
from funfair.drivers.core.settings import (
    ChipSelect,
    Claim,
    DeviceSettings,
    SpiBusNumber,
    require_pi_pin,
    spi_claims,
)
from funfair.drivers.mcp23017 import Mcp23017

NOP = 0x00
SOFTWARE_RESET = 0x01
SLEEP_OUT = 0x11
INVERSION_OFF = 0x20
INVERSION_ON = 0x21
DISPLAY_ON = 0x29
COLUMNS = 0x2A
ROWS = 0x2B
MEMORY_WRITE = 0x2C
MEMORY_ACCESS = 0x36

ROWS_REVERSED = 0x80
COLUMNS_REVERSED = 0x40
EXCHANGED = 0x20
BLUE_FIRST = 0x08

# Each is a command and its parameters: the values that the makers of the common modules use.
PANEL_SET_UP = (
    *("EF 03 80 02", "CF 00 C1 30", "ED 64 03 12 81", "E8 85 00 78"),  # timing
    *("CB 39 2C 00 34 02", "F7 20", "EA 00 00", "C0 23", "C1 10", "C5 3E 28", "C7 86"),  # power
    *("37 00", "3A 55", "B1 00 18", "B6 08 82 27"),  # no scroll, RGB565, refresh
    *("F2 00", "26 01", "E0 0F 31 2B 0C 0E 08 4E F1 37 07 10 03 0E 09 00"),  # gamma
    "E1 00 0E 14 03 11 07 31 C1 48 08 0F 0C 31 36 0F",
)
SETTLE_SECONDS = 0.15  # after a reset, and after leaving sleep
AWAKE_SECONDS = 0.005  # after SLEEP_OUT, until it takes the next command

SIZE = WIDTH, HEIGHT = 320, 240
BAND_ROWS = LARGEST_MESSAGE // (2 * WIDTH)  # a band is one message: 1.3 ms at 24 MHz
# Pillow lets go of the GIL often, but too briefly for a waiting thread to get it, and each time
# that thread's wait begins anew. Only a real rest lets a stop button through.
REST_SECONDS = 0.0002


class LcdSettings(DeviceSettings, frozen=True, kw_only=True):
    bus: SpiBusNumber = 0
    chip_select: ChipSelect = 0
    chip_select_pin: Pin | None = None
    """Where an overlay has moved the chip-select to."""
    dc_pin: Pin = Pin(14)
    """The D/C line, which tells commands from data."""
    speed_hz: Annotated[int, Meta(ge=1_000_000, le=40_000_000)] = 24_000_000
    """The SPI clock. Lower it for long wires."""
    upside_down: bool = False
    """Turn the picture round."""
    mirror: bool = False
    """For a panel that shows a mirror image, as an ST7789 sold as an ILI9341 does."""
    landscape_panel: bool = False
    """For a panel that is built 320 wide, as an ILI9342 is."""
    colour_order: Literal["BGR", "RGB"] = "BGR"
    """Change it if red and blue are swapped."""
    invert: bool = False
    """For a panel that shows a negative, as IPS panels do."""

    def claims(self) -> Iterator[Claim]:
        yield from spi_claims(self.bus, self.chip_select, self.chip_select_pin)
        require_pi_pin("dc_pin", self.dc_pin, "it changes between SPI messages")
        yield Claim(self.dc_pin, "dc_pin")


class Ili9341(Driver):
    """Paints a frame band by band, and of each band only the box that has changed."""

    Settings = LcdSettings

    def __init__(self, settings: LcdSettings, board: Board, report: Report) -> None:
        self._spi = board.spi(settings.bus, settings.chip_select, settings.speed_hz)
        super().__init__(self._spi.bus, report)
        self._settings = settings
        self._gpio = board.gpio()
        self._black = Image.new("RGB", SIZE)
        self._newest = self._painted = self._black
        self._busy = False
        for driver in board.drivers.values():
            if isinstance(driver, Mcp23017):
                driver.after_reset_lines_rise(self.restart)

    def show(self, frame: Image.Image) -> None:
        """The driver keeps the image, so the caller must not draw on it again."""
        self._newest = frame
        self.run_once(self._begin, Priority.BULK)

    def clear(self) -> None:
        self.show(self._black)

    def set_up(self) -> Steps:
        self._busy = True
        self._command(SOFTWARE_RESET)
        yield SETTLE_SECONDS
        yield from self._configure()
        yield SETTLE_SECONDS
        yield from self._paint(self._newest, over=None)  # its memory begins as noise
        self._command(DISPLAY_ON)
        self._finish()

    def check(self) -> None:
        self._command(NOP)  # this proves the bus and the D/C pin; the chip cannot answer

    def leave_safe(self) -> Steps:
        return self._paint(self._black, over=None if self._busy else self._painted)

    def view(self) -> Image.Image:
        return self._newest

    def self_test(self, operator: Operator) -> None:
        pattern = Image.new("RGB", SIZE)
        for band, colour in enumerate(("red", "lime", "blue")):
            pattern.paste(colour, (band * WIDTH // 3, HEIGHT // 2, (band + 1) * WIDTH // 3, HEIGHT))
        pattern.paste("white", (20, 20, 80, 80))
        self.show(pattern)
        operator.confirm(
            "Do you see a square and three bars, with clean edges?",
            f"if it is blank, check SCK, MOSI, CS, D/C on {self._settings.dc_pin}, and that RESET "
            "is high; if it is dark, the backlight; for speckles, lower speed_hz; if it is "
            "turned, with a quarter left out, change landscape_panel",
        )
        operator.confirm(
            "Is the square at the top left?",
            "at the bottom right, change upside_down; at the top right, mirror; "
            "at the bottom left, both",
        )
        operator.confirm("Is the square white, on black?", "change invert")
        operator.confirm("Is the left bar red?", "change colour_order")

    def _begin(self) -> None:
        """One frame is finished before the next is begun, and only the newest waits."""
        if not self._busy and self._newest is not self._painted:
            self._busy = True
            self.perform(self._update(self._newest), self._finish, Priority.BULK)

    def _finish(self) -> None:
        self._busy = False
        self.run_once(self._begin, Priority.BULK)

    def _update(self, frame: Image.Image) -> Steps:
        if self._painted is not self._black:
            yield from self._paint(frame, over=self._painted)
            return
        # An LCD that lost its power cannot say so. Starting afresh after a blank screen mends it.
        yield from self._configure()
        yield from self._paint(frame, over=None)
        self._command(DISPLAY_ON)

    def _configure(self) -> Steps:
        settings = self._settings
        for command in map(bytes.fromhex, PANEL_SET_UP):
            self._command(command[0], command[1:])
        if settings.landscape_panel:
            access = COLUMNS_REVERSED * settings.mirror
        else:
            access = EXCHANGED | ROWS_REVERSED * settings.mirror
        access ^= (ROWS_REVERSED | COLUMNS_REVERSED) * settings.upside_down
        access |= BLUE_FIRST * (settings.colour_order == "BGR")
        self._command(MEMORY_ACCESS, bytes([access]))
        self._command(INVERSION_ON if settings.invert else INVERSION_OFF)
        self._command(SLEEP_OUT)
        yield AWAKE_SECONDS

    def _paint(self, frame: Image.Image, over: Image.Image | None) -> Steps:
        """`over` is what the LCD shows now, if that is known."""
        rested_at = self.bus.now()
        for top in range(0, HEIGHT, BAND_ROWS):
            whole = (0, top, WIDTH, top + BAND_ROWS)
            band = frame.crop(whole)
            if over is None:
                self._write(0, top, band)
            elif box := ImageChops.difference(band, over.crop(whole)).getbbox():
                self._write(box[0], top + box[1], band.crop(box))
            if self.bus.now() - rested_at < REST_SECONDS:
                yield 0  # the ADC may be read between two bands
            else:
                yield REST_SECONDS
                rested_at = self.bus.now()
        self._painted = frame

    def _write(self, left: int, top: int, piece: Image.Image) -> None:
        self._command(COLUMNS, struct.pack(">2H", left, left + piece.width - 1))
        self._command(ROWS, struct.pack(">2H", top, top + piece.height - 1))
        self._command(MEMORY_WRITE, rgb565(piece))

    def _command(self, command: int, data: bytes = b"") -> None:
        pin = self._settings.dc_pin.number
        self._gpio.write({pin: False})
        self._spi.send(bytes([command]))
        if data:
            self._gpio.write({pin: True})
            self._spi.send(data)


def rgb565(image: Image.Image) -> bytes:
    """Two bytes a pixel, the high one first.

    Pillow cannot write this form. So each channel becomes one long integer with 16 bits to a
    pixel, and a mask and a shift then put all its pixels in place at once.
    """
    count = image.width * image.height
    pixels, spaced, packed = image.tobytes(), bytearray(2 * count), 0
    for channel, (mask, shift) in enumerate(((b"\xf8\0", 0), (b"\xfc\0", 5), (b"\xf8\0", 11))):
        spaced[::2] = pixels[channel::3]
        packed |= (int.from_bytes(spaced) & int.from_bytes(mask * count)) >> shift
    return packed.to_bytes(2 * count)
