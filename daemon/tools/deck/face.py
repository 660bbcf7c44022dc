"""One card's face, in millimetres from its bottom left. The left edge goes into the reader."""

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from funfair.games.balloon import pictures
from funfair.games.balloon.deck import Card, Kind
from funfair.games.kit import Translator
from funfair.games.kit.colours import BLACK, GREY, WHITE, Colour, blend

WIDTH, HEIGHT = 90, 60
HOLES = 5
HOLE_DIAMETER = 3
HOLE_PITCH = 10
HOLE_INSET = 8  # from the leading edge to the holes' centres

PANEL_LEFT, PANEL_RIGHT = 15, WIDTH - 3
DOT_PITCH = 2.6
NIGHT = (28, 26, 52)


def draw_face(canvas: Canvas, card: Card, say: Translator) -> None:
    colour = pictures.colour_of(card)
    canvas.setLineWidth(0.15)
    canvas.setStrokeGray(0.6)
    canvas.rect(0, 0, WIDTH, HEIGHT)
    _draw_holes(canvas, card.code)

    _fill(canvas, blend(colour, WHITE, 0.85))
    canvas.roundRect(PANEL_LEFT, 3, PANEL_RIGHT - PANEL_LEFT, HEIGHT - 6, 3, stroke=0, fill=1)
    _draw_picture(canvas, card, PANEL_LEFT + 3, 11)
    _fill(canvas, blend(colour, BLACK, 0.45))
    canvas.setFont("Helvetica-Bold", 9)
    canvas.drawString(PANEL_LEFT + 3, 47, say(card.name))
    left = PANEL_LEFT + 38
    canvas.setFont("Helvetica-Bold", 12)
    canvas.drawString(left, 33.5, _headline(card, say))

    _fill(canvas, NIGHT)
    canvas.setFont("Helvetica", 3.5)
    for row, line in enumerate(
        simpleSplit(_rule(card, say), "Helvetica", 3.5, PANEL_RIGHT - left - 2)
    ):
        canvas.drawString(left, 27.5 - 4.2 * row, line)
    canvas.setFont("Helvetica", 2.8)
    canvas.drawString(PANEL_LEFT + 3, 6, "\N{LEFTWARDS ARROW} " + say("this end in"))
    canvas.drawRightString(
        PANEL_RIGHT - 3, 6, say("{kind}, card {code}", kind=say(card.kind), code=card.code)
    )


def _draw_holes(canvas: Canvas, code: int) -> None:
    """The row is centred on the card, so turning the card over reverses the bits."""
    for bit in range(HOLES):
        if code >> bit & 1:
            y = HEIGHT / 2 + (bit - HOLES // 2) * HOLE_PITCH
            _fill(canvas, BLACK)
            canvas.circle(HOLE_INSET, y, HOLE_DIAMETER / 2, stroke=0, fill=1)
            # A punch hides its dot, so these lines show where the middle is.
            canvas.line(HOLE_INSET - 4, y, HOLE_INSET - 2, y)
            canvas.line(HOLE_INSET + 2, y, HOLE_INSET + 4, y)


def _draw_picture(canvas: Canvas, card: Card, left: float, bottom: float) -> None:
    """As it looks on the matrix: lit dots on a dark ground."""
    side = (pictures.SIZE + 1) * DOT_PITCH
    _fill(canvas, NIGHT)
    canvas.roundRect(left, bottom, side, side, 2, stroke=0, fill=1)
    dots = pictures.dots_of(card)
    for x in range(pictures.SIZE):
        for y in range(pictures.SIZE):
            _fill(canvas, dots.get((x, y), blend(NIGHT, GREY, 0.12)))
            centre = left + (x + 1) * DOT_PITCH, bottom + side - (y + 1) * DOT_PITCH
            canvas.circle(*centre, 0.45 * DOT_PITCH, stroke=0, fill=1)


def _headline(card: Card, say: Translator) -> str:
    if card.kind is Kind.PLAYER:
        return say("P{player}", player=card.amount)
    if card.amount:
        return f"{card.amount:+}".replace("-", "\N{EN DASH}") + "?" * card.aimed
    return {
        Kind.BLOCK: say("No?"),
        Kind.SUDDEN_DEATH: say("Go!"),
        Kind.FIFTY_FIFTY: "±½",
        Kind.UP_AND_DOWN: "±35",
        Kind.YIN_YANG: "99",
    }[card.kind]


def _rule(card: Card, say: Translator) -> str:
    """With what the card does before play begins."""
    sentences = [say(card.effect)]
    if card.kind is Kind.YIN_YANG:
        sentences.append(say("Before a game: the next mode."))
    elif card.kind is Kind.PLAYER and card.amount > 1:
        sentences.append(say("Before a game: {count} will play.", count=card.amount))
    return " ".join(sentences)


def _fill(canvas: Canvas, colour: Colour) -> None:
    canvas.setFillColorRGB(colour[0] / 255, colour[1] / 255, colour[2] / 255)
