"""The demonstration and the lesson."""

from funfair.games.kit import Canvas, Stage, colours, lesson
from funfair.games.whack import drawing, pictures
from funfair.games.whack.layout import Layout
from funfair.games.whack.presenter import Presenter
from funfair.games.whack.rules import KING_POINTS, STREAK, Round
from funfair.games.whack.view import View

STEP_SECONDS = 0.05
ROUND_SECONDS = 11.0  # its first six seconds have every wave but the frenzy
REACTION_SECONDS = 0.65
HOLE = drawing.Hole(16, 21, pictures.BIG)


def show_demo(stage: Stage, layout: Layout, presenter: Presenter) -> None:
    round_ = Round(layout.shares(1), stage.random.getrandbits(32), ROUND_SECONDS, pace=1)

    def step() -> None:
        round_.step(stage.now)
        for hole, mole in round_.moles.items():
            if stage.now >= mole.came_at + REACTION_SECONDS:
                round_.lawns[0].whack(hole, stage.now)
        presenter.show(View(layout, "playing", stage.now, round_, stage.best))

    stage.every(STEP_SECONDS, step)
    step()


def show_help(stage: Stage) -> None:
    say = stage.say
    steps = [
        lesson.Step(2.5, say("whack!"), _whack),
        lesson.Step(2.0, say("king"), _king),
        lesson.Step(2.5, say("streak"), _streak),
        lesson.Step(2.0, say("oops!"), _empty_hole),
    ]
    lesson.show(stage, steps)
    stage.digits.show(say("press what is lit"))


def _whack(canvas: Canvas, share: float) -> None:
    HOLE.dig(canvas)
    drawing.bop(canvas, HOLE, share)
    if share > drawing.BOP_AT:
        canvas.text("+1", 0, colours.WHITE)


def _king(canvas: Canvas, share: float) -> None:
    HOLE.dig(canvas)
    drawing.bop(canvas, HOLE, share, is_king=True)
    canvas.text(f"+{KING_POINTS}", 0, colours.YELLOW)


def _streak(canvas: Canvas, share: float) -> None:
    hits, part = divmod(share * (STREAK + 2), 1)
    HOLE.dig(canvas)
    if hits < STREAK:
        drawing.bop(canvas, HOLE, part)
        for hit in range(int(hits) + (part >= drawing.BOP_AT)):
            canvas.rect(4 + 5 * hit, 1, 3, 3, colours.ORANGE)
    else:
        HOLE.show(canvas, "dazed")
        canvas.heading("x2", 3, colours.YELLOW)


def _empty_hole(canvas: Canvas, share: float) -> None:
    HOLE.dig(canvas)
    if share < 0.4:
        canvas.sprite(12, round(share * 32), pictures.MALLET, pictures.MALLET_COLOURS)
    else:
        HOLE.cross(canvas)
        canvas.text("-1", 2, colours.RED)
