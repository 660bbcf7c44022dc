"""The printed deck, measured on its rendered pages as a person with a ruler would."""

from collections import Counter
from itertools import product

import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import ImageOps

from funfair.daemon.cli import main
from funfair.daemon.tools.deck import face
from funfair.drivers.card_reader import either_way_up
from funfair.drivers.sim import card_reader as optics
from funfair.games.balloon.deck import BY_CODE

PIXELS_PER_MM = 5
POINTS_PER_MM = 72 / 25.4
COPIES = {1: 6, 2: 6, 6: 6, 7: 6, 3: 4, 9: 4, 4: 3, 10: 3, 5: 2, 11: 2, 13: 3, 14: 3, 27: 1}
COPIES |= dict.fromkeys((15, 17, 19, 21, 23), 1)


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """Each card's picture and text, cut out on a grid of 90 x 60 mm."""
    path = tmp_path_factory.mktemp("deck") / "deck.pdf"
    assert CliRunner().invoke(main, ["cards", str(path)]).exit_code == 0
    cards = []
    for page in pypdfium2.PdfDocument(path):
        assert [round(side / POINTS_PER_MM) for side in page.get_size()] == [210, 279]
        sheet = page.render(scale=PIXELS_PER_MM / POINTS_PER_MM).to_pil().convert("L")
        for left in (15, 105):
            for top in (17, 77, 137, 197):
                box = (left, top, left + 90, top + 60)
                points = (left, 279 - top - 60, left + 90, 279 - top)
                text = page.get_textpage().get_text_bounded(*(p * POINTS_PER_MM for p in points))
                if text:
                    cards.append((sheet.crop([side * PIXELS_PER_MM for side in box]), text))
    return cards


def holes(picture):
    places = ((8 * PIXELS_PER_MM, y * PIXELS_PER_MM) for y in (10, 20, 30, 40, 50))
    return sum((picture.getpixel(place) < 50) << bit for bit, place in enumerate(places))


def test_each_cards_holes_read_back_to_the_card_that_it_names_either_way_up(printed):
    codes = []
    for picture, text in printed:
        codes.append(code := either_way_up(holes(picture)))
        assert either_way_up(holes(ImageOps.flip(picture))) == code
        assert BY_CODE[code].name in text
        assert f"card {code}" in text

    assert Counter(codes) == COPIES
    assert len(codes) == 54


def test_a_hole_is_3_mm_across_and_the_cutting_lines_are_90_by_60(printed):
    picture = next(picture for picture, text in printed if "Guardian" in text)

    strip = picture.crop((PIXELS_PER_MM, PIXELS_PER_MM, 14 * PIXELS_PER_MM, 59 * PIXELS_PER_MM))
    left, top, right, bottom = strip.point(lambda grey: grey < 100).getbbox()
    assert (right - left) / PIXELS_PER_MM == pytest.approx(3, abs=0.25)
    assert (bottom - top) / PIXELS_PER_MM == pytest.approx(3, abs=0.25)
    width, height = picture.size
    for edge in ((0, 25), (width - 1, 25), (25, 0), (25, height - 1)):
        assert picture.getpixel(edge) < 250


def test_a_translated_card_has_the_screens_name_and_its_rule_stays_above_its_foot(tmp_path):
    for language, name in {"de": "Münzwurf", "fr": "Mèche", "es": "Ráfaga"}.items():
        path = tmp_path / f"{language}.pdf"
        assert CliRunner().invoke(main, ["cards", str(path), "--language", language]).exit_code == 0
        pages = [page.get_textpage() for page in pypdfium2.PdfDocument(path)]
        assert any(name in page.get_text_bounded() for page in pages)
        for page, bottom in product(pages, (22, 82, 142, 202)):
            gap = (0, bottom + 8.6, 210, bottom + 9.2)
            assert not page.get_text_bounded(*(side * POINTS_PER_MM for side in gap)).strip()


def test_the_simulated_reader_takes_the_printed_card():
    printed = (face.HOLE_INSET, face.HOLE_PITCH, face.HOLE_DIAMETER)

    assert printed == (optics.HOME, optics.PITCH, 2 * optics.RADIUS)


def test_a_file_that_cannot_be_written_is_one_line(tmp_path):
    result = CliRunner().invoke(main, ["cards", str(tmp_path / "gone" / "deck.pdf")])

    assert result.exit_code == 1
    assert "cannot write" in result.output
