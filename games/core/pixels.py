"""The colours of a strip or a frame, packed once for the engine and the driver alike."""

import struct
from collections.abc import Iterable, Sequence
from itertools import starmap

from PIL import Image

_WANTED = "a strip takes a list of (red, green, blue), each a whole number from 0 to 255"
_COLOUR = struct.Struct("3B")
_last_packed: tuple[Image.Image | None, bytes] = None, b""


class Pixels(tuple[Sequence[int], ...]):
    levels: bytes
    """Red, green and blue, for each LED in turn."""

    def __new__(cls, colours: Iterable[Sequence[int]]) -> "Pixels":
        if isinstance(colours, Pixels):
            return colours
        try:
            pixels = super().__new__(cls, map(tuple, colours))
            pixels.levels = b"".join(starmap(_COLOUR.pack, pixels))
        except TypeError:
            raise TypeError(f"{_WANTED}, not {colours!r:.60}") from None
        except struct.error:
            raise ValueError(f"{_WANTED}, not {next(filter(_is_wrong, pixels))!r:.60}") from None
        return pixels


def levels_of(frame: Image.Image) -> bytes:
    """For a frame that has been shown, and so is drawn on no more. Any thread."""
    global _last_packed
    last, levels = _last_packed
    if frame is not last:
        _last_packed = frame, (levels := frame.tobytes())
    return levels


def _is_wrong(colour: Sequence[int]) -> bool:
    return len(colour) != 3 or not all(isinstance(part, int) and 0 <= part < 256 for part in colour)
