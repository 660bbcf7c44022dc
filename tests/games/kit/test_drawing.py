import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funfair.games.kit import LARGE, SMALL, Canvas, colours


def written(text, font=SMALL, **options):
    canvas = Canvas((64, 16))
    canvas.text(text, 0, font=font, **options)
    return canvas.image


@pytest.mark.parametrize("font", [SMALL, LARGE])
def test_no_two_characters_look_alike(font):
    characters = string.ascii_uppercase + string.digits + "?!-:"
    assert len({written(each, font).tobytes() for each in characters}) == len(characters)


def test_case_is_dropped_and_the_unknown_is_a_question_mark():
    assert written("café ☃") == written("CAFÉ ?") != written("CAFE ?")


@pytest.mark.parametrize(("align", "left"), [("left", 30), ("centre", 24), ("right", 19)])
def test_text_is_aligned_on_x(align, left):
    assert written("HHH", x=30, align=align).getbbox() == (left, 0, left + 11, SMALL.height)


@given(st.text(max_size=60), st.integers(8, 64))
def test_wrapped_text_fits_and_loses_nothing(text, width):
    lines = SMALL.wrap(text, width)
    shown, given = (each.replace("\xad", "-") for each in ("".join(lines), text))
    assert "".join(shown.split()) == "".join(given.split())
    assert all(SMALL.width(line) <= width or len(line) == 1 for line in lines)


def test_a_sprite_is_clear_where_the_palette_has_no_colour_and_is_cut_at_the_edge():
    canvas = Canvas((2, 2), colours.BLUE)
    canvas.sprite(-1, 0, "##. .o#", {"#": colours.RED})
    pixels = [canvas.image.getpixel((x, y)) for y in (0, 1) for x in (0, 1)]
    assert pixels == [colours.RED, colours.BLUE, colours.BLUE, colours.RED]
