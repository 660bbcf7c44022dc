"""Pixel fonts: capitals, digits and a few signs, with M, N and W wide enough to tell apart."""

import functools
import unicodedata

from PIL import Image

from funfair.games.kit._glyphs import LARGE_SHEET, SMALL_SHEET


class Font:
    def __init__(self, sheet: str) -> None:
        self._glyphs: dict[str, tuple[str, ...]] = {}
        for block in sheet.strip().split("\n\n"):
            characters, *rows = (line.split() for line in block.splitlines())
            self._glyphs.update(zip(characters, zip(*rows, strict=True), strict=True))
        self.height = len(self._glyphs["A"])
        self._glyphs[" "] = ("." * (self.height // 2),) * self.height

    def width(self, text: str) -> int:
        return max(0, sum(len(glyph[0]) + 1 for glyph in self._shapes(text)) - 1)

    def wrap(self, text: str, width: int) -> list[str]:
        """Break text into lines that fit: between words, and inside one that is too long."""
        lines: list[str] = []
        for word in text.split():
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
                continue
            lines.append("")
            for character in word:
                if lines[-1] and self.width(lines[-1] + character) > width:
                    lines.append("")
                lines[-1] += character
        return lines

    def _shapes(self, text: str) -> list[tuple[str, ...]]:
        letters = unicodedata.normalize("NFD", text.upper())
        unknown = self._glyphs["?"]
        return [self._glyphs.get(c, unknown) for c in letters if not unicodedata.combining(c)]


SMALL = Font(SMALL_SHEET)
LARGE = Font(LARGE_SHEET)


@functools.lru_cache(maxsize=128)
def stencil(text: str, font: Font, scale: int) -> Image.Image:
    rows = [".".join(row) for row in zip(*font._shapes(text), strict=True)]
    pixels = bytes(255 * (mark == "#") for row in rows for mark in row)
    mask = Image.frombytes("L", (len(rows[0]), font.height), pixels)
    return mask.resize((mask.width * scale, mask.height * scale), Image.Resampling.NEAREST)
