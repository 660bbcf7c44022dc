"""Pixel fonts: capitals, digits and signs, with M, N and W wide enough to tell apart."""

import functools
import re
import unicodedata
from typing import TYPE_CHECKING

from PIL import Image

from funfair.games.kit._glyphs import LARGE_SHEET, NO_ROOM, SMALL_SHEET, Room, Shape, read_sheet

if TYPE_CHECKING:
    from funfair.games.kit._letters import Letters

_WORD = r"[\S\xa0\u202f]+"  # French has a no-break space before ! and ?


class Font:
    def __init__(self, sheet: str) -> None:
        self._glyphs = read_sheet(sheet)
        self.height = len(self._glyphs["A"])
        self._glyphs[" "] = ("." * (self.height // 2),) * self.height

    def width(self, text: str) -> int:
        return max(0, sum(len(glyph[0]) + 1 for glyph in self._shapes(text)) - 1)

    def wrap(self, text: str, width: int) -> list[str]:
        """Break text into lines that fit: between words, and inside one that is too long.

        Such a word is broken at a hyphen if it has one, or at a soft hyphen (U+00AD).
        """
        lines: list[str] = []
        for word in re.findall(_WORD, unicodedata.normalize("NFC", text)):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
                continue
            lines.append("")
            for character in word:
                while lines[-1] and self.width(lines[-1] + character) > width:
                    lines[-1:] = self._broken(lines[-1], width)
                lines[-1] += character
        return lines

    def missing(self, text: str) -> str:
        """The characters that it cannot draw, once each. They come out as ?, or with no accent."""
        characters = dict.fromkeys(unicodedata.normalize("NFC", text))
        return "".join(each for each in characters if not self._letters.has(each))

    def _broken(self, start: str, width: int) -> tuple[str, str]:
        """The line that the start of a long word makes, and what is left over for the next."""
        for at in range(len(start) - 1, 0, -1):
            if start[at] in "-\xad" and self.width(f"{start[:at]}-") <= width:
                return f"{start[:at]}-", start[at + 1 :]
        return start, ""

    def _shapes(self, text: str, room: Room = NO_ROOM) -> list[Shape]:
        if text.isascii():
            unknown = self._glyphs["?"]
            return [self._glyphs.get(character, unknown) for character in text.upper()]
        return self._letters.shapes(text, room)

    @functools.cached_property
    def _letters(self) -> "Letters":
        from funfair.games.kit._letters import Letters  # an English cabinet seldom needs them

        return Letters(self._glyphs)


SMALL = Font(SMALL_SHEET)
LARGE = Font(LARGE_SHEET)


@functools.lru_cache(maxsize=128)
def stencil(text: str, font: Font, scale: int, room: Room) -> Image.Image:
    """The mask of a line, and of the `room` above and below it."""
    rows = [".".join(row) for row in zip(*font._shapes(text, room), strict=True)]
    pixels = bytes(255 * (mark == "#") for row in rows for mark in row)
    mask = Image.frombytes("L", (len(rows[0]), len(rows)), pixels)
    return mask.resize((mask.width * scale, mask.height * scale), Image.Resampling.NEAREST)
