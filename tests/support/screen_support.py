"""`Proofreader` watches all text that is drawn or translated, and says what is wrong with it.

    with Proofreader(as_is=["cpu"]) as proof:
        bench = Bench(Maze, language="de", matrix_size=(32, 32))
        ...
    assert proof.faults == []

Use one for each language and size. With FUNFAIR_SHEETS=FOLDER, `save_sheet` writes pictures there.
"""

import contextlib
import os
import re
import weakref
from pathlib import Path
from unittest import mock

from PIL import Image, ImageChops, ImageDraw

from funfair.games.engine.lobby import picture
from funfair.games.kit import SMALL, Canvas, Font, Translator
from funfair.games.kit._font import stencil

LANGUAGES = ("en", "de", "fr", "es")
SIZES = ((32, 32), (64, 32), (64, 64))
PRINTED_ON_BUTTONS = ("start", "select", "stop")


class Proofreader(contextlib.ExitStack):
    """`as_is` are texts that need no translation, such as a player's name."""

    def __init__(self, as_is=()):
        super().__init__()
        self._as_is = {*as_is, *PRINTED_ON_BUTTONS}
        self._faults = set()
        self.asked = set()
        self._said = set()
        self._is_english = True
        self._drawn = {}  # for each text and font, whether it has ever been drawn whole
        self._letters = []  # of the titles that are drawn one letter at a time
        self._wrapped = set()
        self._used_wraps = set()
        self._boxes = weakref.WeakKeyDictionary()
        self._scrolling = False

    def __enter__(self):
        picture._rendered.cache_clear()
        for kind, name, spy in (
            (Canvas, "text", self._text),
            (Canvas, "scroll", self._scroll),
            (Font, "wrap", self._wrap),
            (Translator, "__call__", self._say),
            (Translator, "plural", self._plural),
        ):
            self.enter_context(mock.patch.object(kind, name, _around(getattr(kind, name), spy)))
        return self

    @property
    def faults(self):
        cut = {f"cut off: {text}" for (text, _), whole in self._drawn.items() if not whole}
        return sorted({*self._faults, *cut, *self._lost_in_wrapping(), *self._never_translated()})

    def _say(self, real, say, message, /, **values):
        return self._note(say, message, None, real(say, message, **values))

    def _plural(self, real, say, one, many, count, /, **values):
        return self._note(say, one, count, real(say, one, many, count, **values))

    def _note(self, say, message, count, text):
        self.asked.add(message)
        self._said.add(text)
        if say.language != "en":
            self._is_english = False
            if message and message not in self._as_is and not say._lookup(message, count):
                self._faults.add(f"no translation: {message}")
        return text

    def _scroll(self, real, canvas, *args, **options):
        self._scrolling = True
        try:
            real(canvas, *args, **options)
        finally:
            self._scrolling = False

    def _wrap(self, real, font, text, width):
        lines = list(map(_Line, real(font, text, width)))
        self._wrapped.add(wrap := (text, font, tuple(lines)))
        for line in lines:
            line.wrap = wrap
        return lines

    def _text(
        self, real, canvas, text, y, *args, x=None, align="left", font=SMALL, scale=1, **more
    ):
        if missing := font.missing(text):
            self._faults.add(f"no glyph for {missing}: {text}")
        if isinstance(text, _Line):
            self._used_wraps.add(text.wrap)
        if len(text) == 1:
            self._letters.append(text)
        width, height = font.width(text) * scale, font.height * scale
        middle = (canvas.width // 2 if x is None else x) - (width + 1) // 2
        left = middle if x is None else {"left": x, "centre": middle, "right": x - width}[align]
        box = (left, y, left + width, y + height)
        fits_across = self._scrolling or (left >= 0 and box[2] <= canvas.width)
        if not self._drawn.get((text, font)):
            self._drawn[text, font] = fits_across and y >= 0 and box[3] <= canvas.height
        earlier = self._boxes.setdefault(canvas, [])
        for other, other_box, ink, colour in earlier:
            # A text that is drawn twice has a shadow or an outline.
            if other != text and _shows_within(canvas.image, other_box, ink, colour, box):
                self._faults.add(f"overlap: {other} and {text}")
        real(canvas, text, y, *args, x=x, align=align, font=font, scale=scale, **more)
        if text.strip():
            colour = args[0] if args else more.get("colour", (255, 255, 255))
            earlier.append((text, box, stencil(text, font, scale, (0, 0)), colour))

    def _lost_in_wrapping(self):
        """A wrap counts only if one of its lines was drawn, since some are tried and dropped."""
        letters, whole = "".join(self._letters), set()
        faults = {}
        for text, font, lines in self._wrapped:
            shown = [(line, font) in self._drawn or line in letters for line in lines]
            is_spelt_out = lines and len(lines[0]) > 1 and lines[0] in letters
            if not (is_spelt_out or (text, font, lines) in self._used_wraps):
                continue
            if not all(shown):
                faults[text] = f"cut off: {text}"
            elif _breaks_a_word(text, lines):
                faults[text] = f"a word is broken: {' / '.join(lines)}"
            else:
                whole.add(text)
        return {fault for text, fault in faults.items() if text not in whole | self._as_is}

    def _never_translated(self):
        known = _plain(" ".join((*self._said, *self._as_is)))
        for text, _ in () if self._is_english else self._drawn:
            if any(word not in known for word in re.findall(r"[^\W\d_]{3,}", _plain(text))):
                yield f"not from `say`: {text}"


class _Line(str):
    """It remembers the call of `wrap` that made it."""


def _around(real, spy):
    return lambda *args, **options: spy(real, *args, **options)


def _plain(text):
    return text.replace("\N{ROMAN NUMERAL ONE}", "i").replace("\xad", "").casefold()


def _breaks_a_word(text, lines):
    words = {_plain(word) for word in text.split()}
    ends = (line.split()[-1] for line in lines[:-1] if line.strip())
    return any(_plain(end) not in words and not end.endswith("-") for end in ends)


def _shows_within(image, box, ink, colour, area):
    """Whether any of a text that was drawn in `box` is still to be seen in `area`."""
    left, top = max(box[0], area[0], 0), max(box[1], area[1], 0)
    right, bottom = min(box[2], area[2], image.width), min(box[3], area[3], image.height)
    if left >= right or top >= bottom:
        return False
    patch = image.crop((left, top, right, bottom))
    mask = ink.crop((left - box[0], top - box[1], right - box[0], bottom - box[1]))
    painted = patch.copy()
    painted.paste(colour, mask=mask)
    return bool(mask.getbbox()) and not ImageChops.difference(patch, painted).getbbox()


def save_sheet(name, pictures, across=10):
    """A contact sheet, to be looked at. `pictures` maps a label to each."""
    if not (folder := os.environ.get("FUNFAIR_SHEETS")):
        return
    width, height = next(iter(pictures.values())).size
    zoom = max(1, 128 // width)
    cell = (width * zoom + 6, height * zoom + 16)
    rows = -(-len(pictures) // across)
    sheet = Image.new("RGB", (cell[0] * across, cell[1] * rows), (50, 50, 60))
    for index, (label, each) in enumerate(pictures.items()):
        x, y = index % across * cell[0], index // across * cell[1]
        sheet.paste(each.resize((width * zoom, height * zoom), Image.NEAREST), (x + 3, y + 13))
        ImageDraw.Draw(sheet).text((x + 3, y + 1), label)
    Path(folder).mkdir(parents=True, exist_ok=True)
    sheet.save(Path(folder) / f"{name}.png")
