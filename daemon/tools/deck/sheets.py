"""Lays the deck out at true size, on pages that fit both A4 and Letter paper."""

import io

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from funfair.daemon.tools.deck.face import HEIGHT, WIDTH, draw_face
from funfair.games.balloon.deck import DECK
from funfair.games.balloon.game import Balloon
from funfair.games.engine.catalogues import Catalogues

# Millimetres. The page is as wide as A4 and as tall as Letter, so neither paper scales it down.
PAGE = (210, 279)
COLUMNS, ROWS = 2, 4
LEFT = (PAGE[0] - COLUMNS * WIDTH) / 2
BOTTOM = 22
RULER = 100


def deck_pdf(language: str) -> bytes:
    say = Catalogues().translator(language, Balloon)
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(PAGE[0] * mm, PAGE[1] * mm), invariant=True)
    canvas.setTitle("Funfair: the balloon game's deck")
    canvas.setAuthor("Funfair")
    canvas.setViewerPreference("PrintScaling", "None")
    cards = [card for card in DECK for _ in range(card.copies)]
    for first in range(0, len(cards), COLUMNS * ROWS):
        canvas.scale(mm, mm)
        _draw_footer(canvas)
        for place, card in enumerate(cards[first : first + COLUMNS * ROWS]):
            row, column = divmod(place, COLUMNS)
            canvas.saveState()
            canvas.translate(LEFT + column * WIDTH, BOTTOM + (ROWS - 1 - row) * HEIGHT)
            draw_face(canvas, card, say)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def _draw_footer(canvas: Canvas) -> None:
    canvas.setLineWidth(0.2)
    canvas.line(LEFT, 16, LEFT + RULER, 16)
    for x in range(0, RULER + 1, 10):
        canvas.line(LEFT + x, 16, LEFT + x, 18)
    canvas.setFont("Helvetica", 2.8)
    canvas.drawString(LEFT + RULER + 3, 16, f"At true size, this ruler is {RULER} mm long.")
    canvas.drawString(
        LEFT, 11, "Use card that lets little light through. Cut along the grey lines, and punch "
        "out each black dot with a 3 mm punch."
    )  # fmt: skip
