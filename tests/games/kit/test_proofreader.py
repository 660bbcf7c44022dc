"""The tests of the translations stand on `Proofreader`, so it must be able to fail."""

import pytest

from funfair.games.engine.lobby.covers import Notice
from funfair.games.kit import Canvas, Translator, colours

from screen_support import Proofreader

GERMAN = {"go": "los", "star": "★", "wide": "viel zu breit dafür", "speed": "Geschwindigkeit"}
say = Translator._using("de", lambda message, _count: GERMAN.get(message))


def overlap(canvas):
    canvas.text(say("go"), 4)
    canvas.text("12", 7)


def cover_first(canvas):
    canvas.text(say("go"), 4)
    canvas.rect(0, 6, 32, 9, colours.BLACK)
    canvas.text("12", 7)


@pytest.mark.parametrize(
    ("draw", "fault"),
    [
        (lambda canvas: canvas.text(say("wait"), 4), "no translation: wait"),
        (lambda canvas: canvas.text(f"{say('go')} now", 4), "not from `say`: los now"),
        (lambda canvas: canvas.text(say("star"), 4), "no glyph for ★: ★"),
        (lambda canvas: canvas.text(say("wide"), 4), "cut off: viel zu breit dafür"),
        (lambda canvas: canvas.text(say("go"), 28), "cut off: los"),
        (lambda canvas: canvas.text(say("go"), 4, x=8, align="right"), "cut off: los"),
        (
            lambda canvas: canvas.paragraph(say("speed"), 4),
            "a word is broken: Geschwi / ndigkei / t",
        ),
        (
            lambda _: Notice(say("wide"), "1111111 2222222 3333333 4").drawn_over((32, 32), None),
            "cut off: 1111111 2222222 3333333 4",
        ),
        (overlap, "overlap: los and 12"),
        (cover_first, None),
        (lambda canvas: canvas.scroll(say("wide"), 4, 0), None),
        (lambda canvas: canvas.paragraph(say("wide"), 4), None),
    ],
)
def test_it_finds_each_kind_of_fault_and_no_other(draw, fault):
    with Proofreader() as proof:
        draw(Canvas((32, 32)))
    assert proof.faults == ([fault] if fault else [])
