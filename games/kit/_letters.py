"""The letters and signs of western and central Europe, beyond ASCII.

An accent is always drawn, so no font needs to know the language. It stands in the leading. Where
that is too narrow, the letter under it is drawn one row shorter.
"""
# ruff: noqa: RUF001

import unicodedata
from collections.abc import Mapping

from funfair.games.kit._glyphs import Room, Shape, read_sheet

# The lower-case letters of a sheet are the short capitals.
SMALL_SHEET = """
Æ      Œ      Ø      Ł     Ľ    Ŀ    Đ      Þ    Ħ      ẞ     ¿    ¡  €      £     Ⅰ
.####  .####  .##.#  .#..  #.#  #..  .###.  #..  .#.#.  .##.  .#.  #  ..###  ..##  #
#.#..  #.#..  #..#.  .##.  #.#  #..  .#..#  ##.  #####  #..#  ...  .  ##...  .#..  #
####.  #.##.  #.#.#  ##..  #..  #.#  ###.#  #.#  .#.#.  #.#.  .#.  #  .###.  ###.  #
#.#..  #.#..  .#..#  .#..  #..  #..  .#..#  ##.  .###.  #..#  #..  #  ##...  .#..  #
#.###  .####  #.##.  .###  ###  ###  .###.  #..  .#.#.  #.#.  .##  #  ..###  ####  #

“    ”     „    «      »      ‹   ›   –     °    º    ª    ·  ×    ²
#.#  .#.#  ...  .....  .....  ..  ..  ....  .#.  ###  .##  .  ...  ##.
#.#  #.#.  ...  .#..#  #..#.  .#  #.  ....  #.#  #.#  #.#  .  #.#  .#.
...  ....  ...  #..#.  .#..#  #.  .#  ####  .#.  ###  .##  #  .#.  .##
...  ....  #.#  .#..#  #..#.  .#  #.  ....  ...  ...  ...  .  #.#  ...
...  ....  #.#  .....  .....  ..  ..  ....  ...  ###  ###  .  ...  ...

a    c    d    e    g     h    i    j    k    l    n     o    r    s    t    u    w      y    z
.#.  .##  ##.  ###  .###  #.#  ###  ..#  #.#  #..  #..#  .#.  ##.  .##  ###  #.#  #...#  #.#  ###
#.#  #..  #.#  ##.  #...  ###  .#.  ..#  ##.  #..  ##.#  #.#  #.#  ##.  .#.  #.#  #.#.#  #.#  .##
###  #..  #.#  #..  #..#  #.#  .#.  #.#  #.#  #..  #.##  #.#  ##.  ..#  .#.  #.#  ##.##  .#.  #..
#.#  .##  ##.  ###  .###  #.#  ###  .#.  #.#  ###  #..#  .#.  #.#  ##.  .#.  ###  #...#  .#.  ###
"""

LARGE_SHEET = """
Æ        Œ        Ø        Ł      Ľ     Ŀ     Đ       Þ      Ħ        ẞ      ¿      ¡  €       Ⅰ
.######  .######  ..###.#  .#...  #..#  #...  .####.  #....  .#...#.  .###.  ..#..  #  ..####  #
#..#...  #..#...  .#...#.  .#.#.  #..#  #...  .#...#  ####.  #######  #...#  .....  .  .#....  #
#..#...  #..#...  .#..##.  .##..  #.#.  #...  .#...#  #...#  .#...#.  #..#.  ..#..  #  #####.  #
######.  #..###.  .#.#.#.  ##...  #...  #.#.  ####.#  #...#  .#####.  #.##.  .##..  #  .#....  #
#..#...  #..#...  .##..#.  .#...  #...  #...  .#...#  #...#  .#...#.  #...#  #....  #  #####.  #
#..#...  #..#...  .#...#.  .#...  #...  #...  .#...#  ####.  .#...#.  #...#  #...#  #  .#....  #
#..####  .######  #.###..  .####  ####  ####  .####.  #....  .#...#.  #.##.  .###.  #  ..####  #

£      “      ”      „      «       »       ‹    ›    –      °     º     ª     ·  ×      ²
..##.  .#..#  .#..#  .....  ......  ......  ...  ...  .....  .##.  .##.  .###  .  .....  ##.
.#..#  #..#.  .#..#  .....  ..#..#  #..#..  ..#  #..  .....  #..#  #..#  #..#  .  #...#  ..#
.#...  #..#.  #..#.  .....  .#..#.  .#..#.  .#.  .#.  .....  #..#  #..#  #..#  .  .#.#.  .#.
####.  .....  .....  .....  #..#..  ..#..#  #..  ..#  #####  .##.  .##.  .###  #  ..#..  ###
.#...  .....  .....  .#..#  .#..#.  .#..#.  .#.  .#.  .....  ....  ....  ....  .  .#.#.  ...
.#...  .....  .....  .#..#  ..#..#  #..#..  ..#  #..  .....  ....  ####  ####  .  #...#  ...
#####  .....  .....  #..#.  ......  ......  ...  ...  .....  ....  ....  ....  .  .....  ...

a      c      d      e      g      h      i    j      k      l
.###.  .####  ####.  #####  .####  #...#  ###  ....#  #...#  #...
#...#  #....  #...#  #....  #....  #...#  .#.  ....#  #..#.  #...
#...#  #....  #...#  ####.  #..##  #####  .#.  ....#  ###..  #...
#####  #....  #...#  #....  #...#  #...#  .#.  ....#  #.#..  #...
#...#  #....  #...#  #....  #...#  #...#  .#.  #...#  #..#.  #...
#...#  .####  ####.  #####  .####  #...#  ###  .###.  #...#  ####

n      o      r      s      t      u      w      y      z
#...#  .###.  ####.  .####  #####  #...#  #...#  #...#  #####
##..#  #...#  #...#  #....  ..#..  #...#  #...#  #...#  ...#.
#.#.#  #...#  #...#  .###.  ..#..  #...#  #.#.#  .#.#.  ..#..
#.#.#  #...#  ####.  ....#  ..#..  #...#  #.#.#  ..#..  .#...
#..##  #...#  #..#.  ....#  ..#..  #...#  ##.##  ..#..  #....
#...#  .###.  #...#  ####.  ..#..  .###.  #...#  ..#..  #####
"""

# Each accent in the small font, and in the large.
ABOVE = {
    "\N{COMBINING GRAVE ACCENT}": ("#.. .#.", "#.. .#."),
    "\N{COMBINING ACUTE ACCENT}": ("..# .#.", "..# .#."),
    "\N{COMBINING CIRCUMFLEX ACCENT}": (".#. #.#", ".#. #.#"),
    "\N{COMBINING CARON}": ("#.# .#.", "#.# .#."),
    "\N{COMBINING TILDE}": (".#.# #.#.", ".##.# #..#."),
    "\N{COMBINING BREVE}": ("#.# ###", "#...# .###."),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": ("#.# #.#", ".#..# #..#."),
    "\N{COMBINING RING ABOVE}": ("### #.# .#.", ".#. #.# .#."),
    "\N{COMBINING DIAERESIS}": ("#.#", "#.#"),
    "\N{COMBINING DOT ABOVE}": ("#", "#"),
    "\N{COMBINING MACRON}": ("###", "###"),
}
BELOW = {
    "\N{COMBINING CEDILLA}": (".#.", ".##.."),
    "\N{COMBINING COMMA BELOW}": ("#..", ".#..."),
    "\N{COMBINING OGONEK}": ("..#", "...##"),
}
DRAWN_AS = {
    "\N{LATIN CAPITAL LETTER ETH}": "Đ",
    "Ĳ": "IJ",
    "…": "...",
    "\N{HEAVY BLACK HEART}": "♥",
    "\N{BULLET}": "·",
    "\N{EM DASH}": "\N{EN DASH}",
    "\N{SINGLE LOW-9 QUOTATION MARK}": ",",
    **dict.fromkeys("\u2018\u2019\u02bc\xb4", "'"),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\xa0\u2009\u202f", " "),
    **dict.fromkeys("\xad\u200b\u2060\ufe0f\ufeff", ""),  # these are invisible anywhere
}


class Letters:
    """Extends a font. One that is not as high as the small or the large font gains no glyph."""

    def __init__(self, glyphs: Mapping[str, Shape]) -> None:
        self._height = len(glyphs["A"])
        sheet = {5: SMALL_SHEET, 7: LARGE_SHEET}.get(self._height)
        more = read_sheet(sheet) if sheet else {}
        self._short = {name.upper(): more.pop(name) for name in [*more] if name.isascii()}
        self._glyphs = {**more, **glyphs}

    def has(self, character: str) -> bool:
        return all(each in self._glyphs or self._parts(each) for each in self._capitals(character))

    def shapes(self, text: str, room: Room) -> list[Shape]:
        """Each has the rows of the `room` too. Its width does not depend on that."""
        capitals = "".join(map(self._capitals, unicodedata.normalize("NFC", text)))
        return [self._shape(each, room) for each in capitals if not unicodedata.combining(each)]

    def _capitals(self, character: str) -> str:
        if character == "ß" and "ẞ" in self._glyphs:  # with SS, Maße would read as Masse
            return "ẞ"
        return "".join(
            each if each in self._glyphs else DRAWN_AS.get(each, each) for each in character.upper()
        )

    def _parts(self, capital: str) -> tuple[str, str] | None:
        """Its letter and its accent, if it has no glyph of its own and can be made of those."""
        letter, accent = (parts := unicodedata.normalize("NFD", capital))[0], parts[1:]
        is_known = letter in self._short and (accent in ABOVE or accent in BELOW)
        return (letter, accent) if is_known and capital not in self._glyphs else None

    def _shape(self, capital: str, room: Room) -> Shape:
        above, below = room
        if parts := self._parts(capital):
            return self._accented(*parts, room)
        bare = self._glyphs.get(unicodedata.normalize("NFD", capital)[0], self._glyphs["?"])
        shape = self._glyphs.get(capital, bare)
        blank = ("." * len(shape[0]),)
        return blank * above + shape + blank * below

    def _accented(self, letter: str, accent: str, room: Room) -> Shape:
        above, below = room
        tall, short = self._glyphs.get(letter, self._short[letter]), self._short[letter]
        mark = (ABOVE | BELOW)[accent][self._height > 5].split()
        if accent in BELOW:
            body = tall if below else short
            layers = [(0, body), (len(body), tuple(mark))]
        elif above > len(mark):  # there is a row to spare between the two
            layers = [(0, tall), (-len(mark) - 1, tuple(mark))]
        else:
            layers = [(1, short), (-above, tuple(mark))]
        width = max(len(tall[0]), len(short[0]), len(mark[0]))
        lit = {
            (top + y, (width - len(row)) // 2 + x)
            for top, rows in layers
            for y, row in enumerate(rows)
            for x, dot in enumerate(row)
            if dot == "#"
        }
        heights = range(-above, self._height + below)
        return tuple("".join(".#"[(y, x) in lit] for x in range(width)) for y in heights)
