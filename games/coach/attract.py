"""What Coach shows in attract mode: a short voyage, and how to play, in pictures."""

import math
from functools import partial

from funfair.games.coach import drawing, pictures
from funfair.games.coach.presenter import FRAME_SECONDS, digits_text
from funfair.games.coach.settings import CoachSettings
from funfair.games.coach.states import GRUMBLING, Cause, State
from funfair.games.kit import Canvas, Stage, colours, lesson
from funfair.games.kit.boats import LOWEST_MORALE, Sticks
from funfair.games.kit.colours import GREY, OF_BUTTON, WHITE, YELLOW, dim

# The voyage: take a boat, cruise, drive it too hard, and shake the mutiny down.
TAKEN_AT, FULL_AHEAD_AT, MUTINY_AT, QUELLED_AT, DEMO_SECONDS = 0.8, 2.0, 3.6, 5.0, 6.0


def show_demo(stage: Stage, settings: CoachSettings) -> None:
    began, distance = stage.now, 0.0

    def frame() -> None:
        nonlocal distance
        view = _voyage(stage.now - began, settings)
        distance += view.sticks.speed * FRAME_SECONDS * (view.state is State.PAIRED)
        stage.digits.show(digits_text(view.boat, view.morale, stage.wiring.digit_count))
        if "matrix" in stage.wiring.devices:
            view = view._replace(distance=distance)
            stage.matrix.show(drawing.session(stage.wiring.matrix_size, stage.now, view, stage.say))

    stage.every(FRAME_SECONDS, frame)
    frame()


def _voyage(age: float, settings: CoachSettings) -> drawing.View:
    """The crew's mood changes about five times as fast as on the water."""
    in_command = max(0, min(age, MUTINY_AT) - TAKEN_AT) + max(0, age - QUELLED_AT)
    view = drawing.View(
        state=State.PAIRED,
        boat=settings.team_number,
        morale=None,
        team_colour=settings.team_colour,
        sticks=Sticks(0.3, 0.7 * math.sin(3 * age)),
        shake=0,
        distance=0,
        score=round(5 * in_command),
        time_left=1 - age / DEMO_SECONDS / 6,
        news="",
    )
    if age < TAKEN_AT:
        return view._replace(state=State.ASSERTING, sticks=Sticks())
    if age < FULL_AHEAD_AT:
        return view._replace(morale=round(5 * (age - TAKEN_AT)), news=drawing.NEWS[Cause.WON])
    if age < MUTINY_AT:
        strain = age - FULL_AHEAD_AT
        sticks = Sticks(min(1, 0.3 + 3 * strain), view.sticks.turn)
        return view._replace(morale=round(6 - 9.5 * strain), sticks=sticks)
    if age < QUELLED_AT:
        shake = max(0, age - QUELLED_AT + 1)
        return view._replace(state=State.MUTINY, morale=LOWEST_MORALE, sticks=Sticks(), shake=shake)
    morale = GRUMBLING + round(8 * (age - QUELLED_AT))
    return view._replace(morale=min(10, morale), news=drawing.NEWS[Cause.MORALE])


def show_help(stage: Stage, settings: CoachSettings) -> None:
    say = stage.say
    stage.digits.show(say("boAt"))
    lesson.show(
        stage,
        [
            lesson.Step(2, say("hit red"), partial(_taking_a_boat, settings.team_colour)),
            lesson.Step(2, say("steer"), partial(_driving, 0.35)),
            lesson.Step(2.2, say("too fast"), partial(_driving, 1)),
            lesson.Step(2.8, say("shake!"), _shaking),
        ],
    )


HAND = "..####. .###### ####### #.##### ..####. ..#.... ..#...."
BOAT = "....f.... ...s|.... ..ss|s... .sss|ss.. ....|.... hhhhhhhhh .hhhhhhh."


def _boat(canvas: Canvas, x: int, waterline: int, flag: colours.Colour) -> None:
    inks = {"f": flag, "s": WHITE, "|": pictures.TIMBER, "h": pictures.TIMBER}
    canvas.sprite(x, waterline - 6, BOAT, inks)


def _taking_a_boat(team: str, canvas: Canvas, progress: float) -> None:
    """A finger presses the button, and the boat gets a crew and our flag."""
    down, ours = 0.3 < progress < 0.55, progress > 0.3
    canvas.sprite(2, 9 if down else 3, HAND, {"#": WHITE})
    canvas.rect(1, 14 + 2 * down, 7, 4 - 2 * down, drawing.INKS["red"])
    canvas.rect(0, 18, 9, 2, GREY)
    _boat(canvas, 18, 22, OF_BUTTON[team] if ours else GREY)
    pictures.sea(canvas, 22, 4, 2 * progress, 0)
    pictures.face(canvas, 17, 2, 8 if ours else None)


def _driving(speed: float, canvas: Canvas, progress: float) -> None:
    """A lever, the boat that it moves, and what the crew thinks of that."""
    gentle = speed < 1
    lever = speed * min(1, 4 * progress + 0.35 * (not gentle))
    canvas.rect(5, 0, 1, 14, GREY)
    canvas.rect(2, 7, 7, 1, dim(GREY, 0.5))
    canvas.rect(2, 11 - round(11 * lever), 7, 3, YELLOW)
    pictures.face(canvas, 17, 2, 8 if gentle else max(LOWEST_MORALE, round(6 - 24 * progress)))
    x = round(1 + 10 * progress if gentle else 11 + 13 * min(1, 1.5 * progress))
    _boat(canvas, x, 22, WHITE)
    pictures.sea(canvas, 22, 4, 2 * progress, progress * speed)
    if progress < 0.67 or gentle:
        pictures.wake(canvas, x - 1, 22, 2 * progress, lever)


def _shaking(canvas: Canvas, progress: float) -> None:
    """Two hands shake the cabinet, until the face in it smiles."""
    shaking = progress < 0.7
    x = 8 + round(3 * math.sin(progress * 50)) * shaking
    canvas.outline(x, 4, 15, 17, GREY)
    pictures.face(canvas, x + 2, 7, LOWEST_MORALE if shaking else 8)
    for side in (x - 3, x + 15):
        canvas.rect(side, 10, 3, 5, WHITE)
        canvas.rect(side + (side > x), 15, 2, 6, WHITE)
    if shaking:
        canvas.text("<", 2, YELLOW, x=0)
        canvas.text(">", 2, YELLOW, x=29)
    canvas.rect(0, 23, round(32 * min(1, progress / 0.7)), 2, colours.CYAN)
