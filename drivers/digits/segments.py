"""Text as seven-segment patterns: segment a is bit 0, g is bit 6 and the point is bit 7."""

import unicodedata

POINT = 0x80

# Where two characters look alike, the first is the one that a pattern is read back as.
GLYPHS = {
    " ": 0x00, "0": 0x3F, "1": 0x06, "2": 0x5B, "3": 0x4F, "4": 0x66, "5": 0x6D, "6": 0x7D,
    "7": 0x07, "8": 0x7F, "9": 0x6F, "-": 0x40, "_": 0x08, "=": 0x48, "≡": 0x49, "‾": 0x01,
    "A": 0x77, "b": 0x7C, "C": 0x39, "c": 0x58, "d": 0x5E, "E": 0x79, "F": 0x71, "G": 0x3D,
    "H": 0x76, "h": 0x74, "I": 0x30, "J": 0x1E, "K": 0x75, "L": 0x38, "M": 0x37, "n": 0x54,
    "o": 0x5C, "O": 0x3F, "P": 0x73, "q": 0x67, "r": 0x50, "S": 0x6D, "t": 0x78, "U": 0x3E,
    "u": 0x1C, "V": 0x3E, "W": 0x2A, "X": 0x76, "y": 0x6E, "Z": 0x5B, "?": 0x53,
    "ĉ": 0x59, "ñ": 0x55, "ō": 0x5D, "ř": 0x51, "ū": 0x1D,
}  # fmt: skip
# These letters can stand low, and leave the top segment for any accent.
BARRED = {"c": "ĉ", "n": "ñ", "o": "ō", "r": "ř", "u": "ū"}
ABOVE = 230  # Unicode's class of the accents that stand above a letter
SPELLINGS = {
    "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ø": "ō", "ł": "l", "đ": "d", "ð": "d", "ħ": "h",
    "…": "...", "\N{EN DASH}": "-", "\N{EM DASH}": "-", "\xa0": " ", "\u202f": " ",
    **dict.fromkeys("¿¡„“”«»\u2018\u2019\xad", ""),
}  # fmt: skip
# How a language is written where its own letters cannot be. Finnish and Hungarian have no such way.
OWN_SPELLINGS = {
    "de": {"ä": "ae", "ö": "oe", "ü": "ue"},
    **{language: {"å": "aa", "ø": "oe"} for language in ("da", "nb", "nn", "no")},
}
_CHARACTERS = {pattern: character for character, pattern in reversed(GLYPHS.items())}


def encode(text: str, language: str = "en") -> list[int]:
    """A full stop joins the character before it. `language` is the text's, such as "de"."""
    patterns: list[int] = []
    if not text.isascii():
        text = "".join(_respell(each, language) for each in unicodedata.normalize("NFC", text))
    for character in text:
        if character != ".":
            patterns.append(GLYPHS.get(character, GLYPHS.get(character.swapcase(), GLYPHS["?"])))
        elif patterns and not patterns[-1] & POINT:
            patterns[-1] |= POINT
        else:
            patterns.append(POINT)
    return patterns


def _respell(character: str, language: str) -> str:
    if character.isascii():
        return character
    small = character.lower()
    if (spelled := OWN_SPELLINGS.get(language, {}).get(small, SPELLINGS.get(small))) is not None:
        return spelled
    letter, *accents = list(unicodedata.normalize("NFD", character))
    is_above = ABOVE in map(unicodedata.combining, accents)
    return BARRED.get(letter.lower(), letter) if is_above else letter


def decode(patterns: list[int]) -> str:
    return "".join(
        _CHARACTERS.get(pattern & ~POINT, "?") + "." * (pattern >> 7) for pattern in patterns
    )


def pages(text: str, count: int, language: str = "en") -> list[list[int]]:
    """Text that fits stands on the right. Longer text goes word by word, and ends in a blank."""
    if len(whole := encode(text, language)) <= count:
        pieces = [whole]
    else:
        words = [encode(word, language) for word in text.split()]
        pieces = [word[at : at + count] for word in words for at in range(0, len(word), count)]
        pieces.append([])
    return [[0] * (count - len(piece)) + piece for piece in pieces]
