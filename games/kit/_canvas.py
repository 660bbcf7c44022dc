"""Drawing in whole pixels. What falls outside the canvas is cut off."""

import functools
from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from PIL import Image

from funfair.games.kit._font import LARGE, SMALL, Font, stencil
from funfair.games.kit._glyphs import NO_ROOM, Room
from funfair.games.kit.colours import BLACK, OF_BUTTON, WHITE, Colour

SCROLL_PIXELS_A_SECOND = 20
SCROLL_REST = 16  # as long as it takes to move this many pixels
_PALETTE = {"#": WHITE} | {name[0]: colour for name, colour in OF_BUTTON.items()}


class Canvas:
    """Draw, then pass `image` to a screen's `show`. Pillow's `ImageDraw` can draw on it too."""

    def __init__(self, size: tuple[int, int], background: Colour = BLACK) -> None:
        self.image = Image.new("RGB", size, background)
        self.width, self.height = size

    def dot(self, x: int, y: int, colour: Colour) -> None:
        self.rect(x, y, 1, 1, colour)

    def rect(self, x: int, y: int, width: int, height: int, colour: Colour) -> None:
        self.image.paste(colour, (x, y, x + width, y + height))

    def outline(self, x: int, y: int, width: int, height: int, colour: Colour) -> None:
        self.rect(x, y, width, 1, colour)
        self.rect(x, y + height - 1, width, 1, colour)
        self.rect(x, y, 1, height, colour)
        self.rect(x + width - 1, y, 1, height, colour)

    def sprite(
        self, x: int, y: int, rows: str, palette: Mapping[str, Colour] = _PALETTE, *, scale: int = 1
    ) -> None:
        """Draw rows such as ".#. ### .#.", with spaces or new lines between them.

        `palette` gives each character its colour, and any other character is clear. By default,
        `#` is white, and `r`, `g`, `y` and `b` are red, green, yellow and blue.
        """
        for mark, mask in _masks(rows, scale).items():
            if mark in palette:
                self.image.paste(palette[mark], (x, y), mask)

    def picture(self, x: int, y: int, picture: Image.Image, *, scale: int = 1) -> None:
        """Draw a picture, such as `load_picture` gives. Where it is clear, the canvas shows."""
        if not isinstance(picture, Image.Image):
            raise TypeError(f"a picture is what load_picture gives, not {picture!r:.60}")
        size = (picture.width * scale, picture.height * scale)
        picture = picture.convert("RGBA").resize(size, Image.Resampling.NEAREST)
        self.image.paste(picture, (x, y), picture)

    def text(
        self,
        text: str,
        y: int,
        colour: Colour = WHITE,
        *,
        x: int | None = None,
        align: Literal["left", "centre", "right"] = "left",
        font: Font = SMALL,
        scale: int = 1,
    ) -> None:
        """Write one line with its top at `y`. With no `x`, it is centred on the canvas.

        Accents stand above and below the line where there is room, so draw the background first.
        """
        if not (width := font.width(text) * scale):
            return
        if x is None:
            x, align = self.width // 2, "centre"
        left = x - {"left": 0, "centre": (width + 1) // 2, "right": width}[align]
        room = NO_ROOM
        if not text.isascii():
            y = y or scale  # at the very top, it moves down a row to make room for an accent
            room = self._room(left, y, width, font, scale)
        self.image.paste(colour, (left, y - room[0] * scale), stencil(text, font, scale, room))

    def scroll(
        self, text: str, y: int, seconds: float, colour: Colour = WHITE, *, font: Font = SMALL
    ) -> None:
        """Write a centred line. If it is too long, it scrolls: pass `stage.now` as `seconds`."""
        if (width := font.width(text)) <= self.width:
            self.text(text, y, colour, font=font)
            return
        lap = width + self.width // 2
        moved = max(0, int(seconds * SCROLL_PIXELS_A_SECOND) % (lap + SCROLL_REST) - SCROLL_REST)
        for x in (-moved, lap - moved):
            self.text(text, y, colour, x=x, font=font)

    def heading(self, text: str, y: int, colour: Colour = WHITE) -> None:
        """Write a centred line in the large font if that fits, and otherwise in the small."""
        fits = LARGE.width(text) <= self.width
        self.text(text, y if fits else y + 1, colour, font=LARGE if fits else SMALL)

    def paragraph(self, text: str, y: int, colour: Colour = WHITE, *, scale: int = 1) -> int:
        """Write centred lines that fit the width. Returns the `y` below the last."""
        for line in SMALL.wrap(text, self.width // scale):
            self.text(line, y, colour, scale=scale)
            y += (SMALL.height + 2) * scale
        return y

    def darken(self, brightness: float) -> None:
        self.image.paste(self.image.point([round(level * brightness) for level in range(256)] * 3))

    def _room(self, left: int, y: int, width: int, font: Font, scale: int) -> Room:
        """A line has one row of leading on each side, and more above where nothing is drawn."""
        start, end = (max(0, min(self.width, edge)) for edge in (left, left + width))
        above = max(0, min(y // scale, font.height // 2))
        while (
            above > 1 and self.image.crop((start, y - above * scale, end, y)).getcolors(1) is None
        ):
            above -= 1
        return above, int(y + (font.height + 1) * scale <= self.height)


@functools.lru_cache(maxsize=128)
def _masks(rows: str, scale: int) -> Mapping[str, Image.Image]:
    """For each character of a sprite, where it is."""
    lines = rows.split()
    size = (max(map(len, lines), default=0) * max(0, scale), len(lines) * max(0, scale))
    masks: dict[str, Image.Image] = defaultdict(lambda: Image.new("1", size))
    for y, line in enumerate(lines):
        for x, mark in enumerate(line):
            masks[mark].paste(1, (x * scale, y * scale, (x + 1) * scale, (y + 1) * scale))
    return masks
