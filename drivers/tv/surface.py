"""Screen memory, and pictures in its pixel format."""

import mmap
from typing import NamedTuple

from PIL import Image, ImageChops

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.framebuffer import Mode

# A pixel of 16 bits has five of red, six of green and five of blue, its low byte first.
_PARTS_OF_16_BITS = (
    bytes(level & 0xF8 for level in range(256)),  # high byte, from red
    bytes(level >> 5 for level in range(256)),  # high byte, from green
    bytes(level << 3 & 0xE0 for level in range(256)),  # low byte, from green
    bytes(level >> 3 for level in range(256)),  # low byte, from blue
)
UNCHANGED = bytes(range(256))


class Shade(NamedTuple):
    """One of several pictures, with its levels put through a table."""

    picture: int
    table: bytes


class Surface:
    def __init__(self, memory: mmap.mmap | bytearray, mode: Mode) -> None:
        if mode.bits not in (16, 32):
            raise DeviceError(
                f"the screen has {mode.bits} bits a pixel; set 16 or 32, with a mode such as "
                "video=HDMI-A-1:1280x720-32@60 in cmdline.txt"
            )
        self.memory = memory
        self.mode = mode
        self.pixel_bytes = mode.bits // 8

    def offset(self, x: int, y: int) -> int:
        return self.mode.start + y * self.mode.line_bytes + x * self.pixel_bytes

    def pack(self, picture: Image.Image) -> bytes:
        """An RGB picture's pixels, as the screen stores them."""
        return bytes(self.pack_shades([picture], [Shade(0, UNCHANGED)])[0])

    def pack_shades(self, pictures: list[Image.Image], shades: list[Shade]) -> list[memoryview]:
        """Like `pack`, for many shades of a few pictures that have one size."""
        if self.mode.bits == 32:
            order = "RGBX" if self.mode.red_first else "BGRX"
            packed = [picture.tobytes("raw", order) for picture in pictures]
            return [memoryview(packed[index].translate(table)) for index, table in shades]
        colours = [picture.tobytes() for picture in pictures]
        size = (len(colours[0]) // 3, len(shades))
        parts = []
        channels = (2, 1, 1, 0) if self.mode.red_first else (0, 1, 1, 2)
        for channel, part in zip(channels, _PARTS_OF_16_BITS, strict=True):
            levels = [each[channel::3] for each in colours]
            shaded = b"".join([levels[at].translate(table.translate(part)) for at, table in shades])
            parts.append(Image.frombuffer("L", size, shaded, "raw", "L", 0, 1))
        high, low = ImageChops.add_modulo(*parts[:2]), ImageChops.add_modulo(*parts[2:])
        whole, length = memoryview(Image.merge("LA", (low, high)).tobytes()), 2 * size[0]
        return [whole[at : at + length] for at in range(0, len(whole), length)]

    def put(self, x: int, y: int, width: int, packed: bytes) -> None:
        at, length, lines = self.offset(x, y), width * self.pixel_bytes, memoryview(packed)
        for start in range(0, len(packed), length):
            self.memory[at : at + length] = lines[start : start + length]
            at += self.mode.line_bytes

    def clear(self) -> None:
        width = self.mode.width
        black = bytes(width * self.pixel_bytes)
        for y in range(self.mode.height):
            self.put(0, y, width, black)

    def picture(self) -> Image.Image:
        """Read the screen back."""
        mode = self.mode
        order = "RGB" if mode.red_first else "BGR"
        layout = order + ("X" if mode.bits == 32 else ";16")
        data = bytes(self.memory[mode.start :])
        return Image.frombytes("RGB", mode[:2], data, "raw", layout, mode.line_bytes)
