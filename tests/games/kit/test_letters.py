"""The letters beyond ASCII, on the screens and on seven segments."""

import subprocess
import sys
import unicodedata

import pytest

from funfair.daemon.config.advice import advice
from funfair.daemon.config.loader import Source, load_config
from funfair.drivers.digits import segments
from funfair.games.engine.lobby.covers import Banner
from funfair.games.engine.lobby.posters import Poster
from funfair.games.kit import LARGE, SMALL, Canvas, Font, Game, colours

from live import CONFIGS
from rig import installed

ALPHABETS = {
    "de": "äöüß",
    "fr": "àâæçéèêëîïôœùûüÿ",
    "es": "áéíñóúü¿¡ºª",
    "pt": "áâãàçéêíóôõú",
    "da": "æøåé",
    "sv": "åäöé",
    "is": "áðéíóúýþæö",
    "pl": "ąćęłńóśźż",
    "cs": "áčďéěíňóřšťúůýž",
    "sk": "áäčďéíĺľňóôŕšťúýž",
    "hu": "áéíóöőúüű",
    "ro": "ăâîșț",
    "hr": "čćđšž",
    "signs": "€£„“”«»\N{EN DASH}…°·",
}


def written(text, font=SMALL, y=4):
    canvas = Canvas((200, 16))
    canvas.text(text, y, x=0, font=font)
    return canvas.image


@pytest.mark.parametrize("y", [0, 1, 4, 9, 11])
@pytest.mark.parametrize("font", [SMALL, LARGE])
def test_no_letter_of_a_language_looks_like_another_wherever_it_stands(font, y):
    y = min(y, 16 - font.height)
    for alphabet in ALPHABETS.values():
        assert font.missing(alphabet + alphabet.upper()) == ""
        letters = alphabet + "abcdefghijklmnopqrstuvwxyz?"
        assert len({written(each, font, y).tobytes() for each in letters}) == len(letters), alphabet


@pytest.mark.parametrize("size", [(32, 32), (64, 64)])
def test_decomposed_text_and_capitals_draw_the_same(size):
    text = "Győr año Dvořák"
    for other in (unicodedata.normalize("NFD", text), text.upper()):
        assert written(other) == written(text)
        assert Poster(other).drawn_over(size, None) == Poster(text).drawn_over(size, None)


def test_an_accent_keeps_off_the_line_above():
    canvas = Canvas((32, 16))
    canvas.text("EEE", 0)
    line = canvas.image.crop((0, 0, 32, 5))
    canvas.text("ÄÉÅ", 6, colours.RED)
    assert canvas.image.crop((0, 0, 32, 5)) == line


@pytest.mark.parametrize(("x", "y"), [(-99, 5), (99, 5), (0, -99), (0, 99)])
def test_text_off_the_canvas_is_cut_off(x, y):
    canvas = Canvas((32, 32))
    canvas.text("Ärger", y, x=x, scale=2)
    assert canvas.image.getbbox() is None


def test_a_no_break_space_holds_and_an_invisible_character_takes_no_room():
    assert SMALL.wrap("Tu es prêt\xa0?", SMALL.width("Tu es prêt")) == ["Tu es", "prêt\xa0?"]
    assert written("Lauf\xadzeit ♥\ufe0f") == written("Laufzeit ♥")


def test_it_tells_what_it_cannot_draw():
    assert SMALL.missing("Größe & Ж☃☃ Việt q\u0301") == "Ж☃ệ\u0301"
    own = Font("A ? S\n# . #\n. # #")
    assert (own.missing("aäß"), own.width("äß")) == ("ä", 5)


def test_ascii_does_not_load_them():
    code = (
        "import sys; from funfair.games.kit import Canvas; Canvas((9, 9)).paragraph('a b', 0);"
        "sys.exit('funfair.games.kit._letters' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("text", "language", "read"),
    [
        ("schön", "de", "5choEn"),
        ("Ärger", "de", "AErGEr"),
        ("år", "da", "AAr"),
        ("Győr", "hu", "Gyōr"),
        ("öljy", "fi", "ōLJy"),
        ("AÑO", "es", "Añ0"),
        ("an\u0303o", "en", "Año"),
        ("¿Café?", "es", "CAFE?"),
        ("Łuß…", "en", "Lu55. . ."),
        ("Ж", "en", "?"),
    ],
)
def test_seven_segments_use_a_bar_or_the_languages_own_spelling(text, language, read):
    assert segments.decode(segments.encode(text, language)) == read


def test_check_warns_of_the_owners_text_that_cannot_be_drawn():
    game = type("Mine", (Game,), {"title": "Größe ★", "start": lambda self: None})
    with installed(mine=game):
        overrides = ("name=Музей Köln", "game=mine", 'staff.code=["start"]')
        name, title = advice(load_config(Source(CONFIGS / "starter.toml", overrides)))
    assert name.startswith("name: the screens cannot draw " + " ".join("Музей") + ";")
    assert title.startswith("the title of mine: the screens cannot draw ★;")


@pytest.mark.parametrize("text", ["MUNZE", "MÜNZE", "ÉTÉ"])
@pytest.mark.parametrize("y", range(48, 60))
def test_a_banner_leaves_all_of_a_line_in_view_or_none_of_it_not_even_an_accent(text, y):
    canvas = Canvas((64, 64))
    canvas.text(text, y)
    above = Banner("1 coin").drawn_over((64, 64), canvas.image).crop((0, 0, 64, 56))
    is_cut = y + SMALL.height > 56
    assert above.getbbox() == (None if is_cut else canvas.image.getbbox())
