"""The moles, in three sizes. `f` is fur, `m` the muzzle, `n` the nose and `c` the crown."""

import functools
from typing import Literal, NamedTuple

from PIL import Image

from funfair.games.kit import Canvas, colours
from funfair.games.kit.colours import Colour

Face = Literal["plain", "king", "dazed"]

FUR = (185, 100, 40)
GOLD = (255, 190, 0)


class Drawing(NamedTuple):
    plain: str
    king: str
    dazed: str

    @property
    def width(self) -> int:
        return len(self.plain.split()[0])

    @property
    def height(self) -> int:
        return len(self.king.split())


_FACE = """
    ..ffffffffff..
    .ff##ffff##ff.
    .ff#kffffk#ff.
    .ffffmnnmffff.
    .fffmmnnmmfff.
    .fffmmmmmmfff.
    .ffffk##kffff.
    .fffff##fffff.
    mmmffffffffmmm
    m.mffffffffm.m
"""
BIG = Drawing(
    plain=f".....ffff..... ...ffffffff... {_FACE}",
    king=f"...c..cc..c... ...cc.cc.cc... ...cccccccc... ...cnccccnc... {_FACE}",
    dazed="""
        ...ffffffff...
        .ffffffffffff.
        ffkfkffffkfkff
        fffkffnnffkfff
        ffkfkmnnmkfkff
        ffffmmkkmmffff
        mmmfffnnfffmmm
    """,
)
SMALL = Drawing(
    plain="..fff.. .fffff. f#fff#f ffmnmff fff#fff mfffffm",
    king=".c.c.c. .ccccc. f#fff#f ffmnmff fff#fff mfffffm",
    dazed=".fffff. fkfnfkf mfffffm",
)
TINY = Drawing(plain="fff #f# fnf", king="c.c ccc fff", dazed="fff")
SIZES = ((BIG, 2), (BIG, 1), (SMALL, 1), (TINY, 1))
"""Each drawing with a scale, the largest first."""

MALLET = """
    .rrrrr......
    .#####......
    .rrrrr......
    .rrrrrhhhhhh
    .rrrrr......
    .#####......
    .rrrrr......
"""
MALLET_COLOURS = {"r": colours.RED, "#": colours.WHITE, "h": (230, 180, 110)}
PERSON = ".###. .###. ..#.. ##### ..#.. .#.#. .#.#."
CROSS = "#...# .#.#. ..#.. .#.#. #...#"


@functools.lru_cache(maxsize=64)
def mole(drawing: Drawing, scale: int, face: Face, fur: Colour) -> tuple[Image.Image, Image.Image]:
    """Its picture, and the mask of that picture."""
    rows: str = getattr(drawing, face)
    size = (drawing.width * scale, len(rows.split()) * scale)
    palette = {"f": fur, "m": (255, 205, 160), "n": (255, 70, 120), "c": (255, 240, 90)}
    palette |= {"#": colours.WHITE, "k": colours.BLACK}
    picture, mask = Canvas(size), Canvas(size)
    picture.sprite(0, 0, rows, palette, scale=scale)
    mask.sprite(0, 0, rows, dict.fromkeys(palette, colours.WHITE), scale=scale)
    return picture.image, mask.image.convert("1")
