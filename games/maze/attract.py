"""What the maze shows in attract mode: a level being played, and how to play, in pictures."""

import itertools
import math
from collections import deque
from functools import partial

from funfair.games.kit import LARGE, Canvas, Stage, colours, lesson, screens
from funfair.games.maze import drawing
from funfair.games.maze.drawing import FLAG, GOAL, SKULL, SPRITES, TRAP, WALL, ball, stamp
from funfair.games.maze.layout import Level, PickUp, make_level
from funfair.games.maze.rules import (
    EXTRA_SECONDS,
    GEM_POINTS,
    PICK_UP_MARGIN,
    Attempt,
    Happening,
)

FRAME_SECONDS = 1 / 30
DEMO_LEVEL = 2
LEVELS_TO_CHOOSE_FROM = 8
RUN_SECONDS = 4.2
FASTEST = 40.0  # pixels a second
TURN_WITHIN = 3.0  # pixels of a cell's middle
TILT_PER_SPEED = 0.1


def show_demo(stage: Stage, traps: bool) -> None:
    size = stage.wiring.matrix_size
    levels = [
        make_level(DEMO_LEVEL, size, stage.random, traps) for _ in range(LEVELS_TO_CHOOSE_FROM)
    ]
    level = max(levels, key=_appeal)
    # Slow motion would outlast the page, and the pilot cuts the corners in which spikes lie.
    level.traps = [trap for trap in level.traps if trap.width > 2]
    level.pick_ups = {box: kind for box, kind in level.pick_ups.items() if kind is not PickUp.SLOW}
    attempt = Attempt(level, level.seconds, shielded=False)
    field, pilot = drawing.Field(attempt, size, stage.now), _Pilot(attempt)

    def play() -> None:
        happening = attempt.step(pilot.slope(), FRAME_SECONDS)
        if isinstance(happening, PickUp):
            field.ripple(stage.now, happening)
        stage.matrix.show(field.draw(stage.now).image)
        stage.digits.show(str(math.ceil(attempt.seconds_left)))
        if happening is Happening.GOAL:
            playing.cancel()
            stage.digits.show(str(attempt.points))
            stage.every(2 * FRAME_SECONDS, celebrate)

    def celebrate() -> None:
        canvas = field.draw(stage.now)
        canvas.darken(0.3)
        screens.confetti(canvas, stage.now)
        scale = 1 + (min(size) > 32)
        y = (canvas.height - LARGE.height * scale) // 2
        canvas.text(f"+{attempt.points}", y, colours.YELLOW, font=LARGE, scale=scale)
        stage.matrix.show(canvas.image)

    playing = stage.every(FRAME_SECONDS, play)
    play()


def _length(level: Level) -> float:
    return sum(itertools.starmap(math.dist, itertools.pairwise(level.way)))


def _appeal(level: Level) -> tuple[float, int]:
    """First that it can be finished in time, and then how much lies on the way."""
    prizes = sum(box.holds(*at, PICK_UP_MARGIN) for box in level.pick_ups for at in level.way)
    return min(0.0, FASTEST * RUN_SECONDS - _length(level)), prizes


class _Pilot:
    """Tilts towards the next cell of the way."""

    def __init__(self, attempt: Attempt) -> None:
        self._ball = attempt.ball
        self._way = deque(attempt.level.way)
        self._speed = min(FASTEST, _length(attempt.level) / RUN_SECONDS)

    def slope(self) -> tuple[float, float]:
        (x, y), (speed_x, speed_y) = self._ball.centre, self._ball.velocity
        if len(self._way) > 1 and math.dist((x, y), self._way[0]) < TURN_WITHIN:
            self._way.popleft()
        to_x, to_y = self._way[0]
        heading = math.atan2(to_y - y, to_x - x)
        return (
            TILT_PER_SPEED * (self._speed * math.cos(heading) - speed_x),
            TILT_PER_SPEED * (self._speed * math.sin(heading) - speed_y),
        )


TICK = "......## .....##. ##..##.. .####... ..##...."
CROSS = "##...## .##.##. ..###.. .##.##. ##...##"
HAND = "###. #### ##.. #### ###. ##.. ##.. ##.."
SKIN = (255, 190, 130)


def show_help(stage: Stage, traps: bool) -> None:
    say = stage.say
    steps = [
        lesson.Step(2.6, say("TILT"), _tilting),
        lesson.Step(1.7, say("goal"), _reaching_the_flag),
    ]
    if traps:
        steps.append(lesson.Step(1.7, say("avoid"), _meeting_a_skull))
    rest = 9 - sum(step.seconds for step in steps)
    steps.append(lesson.Step(rest / 2, say("collect"), _prizes))
    steps.append(lesson.Step(rest / 2, say("collect"), partial(_powers, traps=traps)))
    stage.digits.show(say("tilt"))
    lesson.show(stage, steps)


def _tilting(canvas: Canvas, progress: float) -> None:
    """Two hands tip a board one way and the other."""
    slope = 0.3 * math.sin(progress * math.tau)
    along = round(-8 * math.cos(progress * math.tau))
    for offset in range(-13, 13):
        canvas.rect(16 + offset, 13 + round(slope * offset), 1, 2, WALL)
    ball(canvas, 15 + along, 10 + round(slope * along))
    drop = round(slope * 13)
    canvas.sprite(0, 11 - drop, HAND, {"#": SKIN})
    canvas.sprite(28, 11 + drop, " ".join(row[::-1] for row in HAND.split()), {"#": SKIN})
    canvas.text(">>" if slope > 0 else "<<", 1, colours.YELLOW)


def _rolling_at(canvas: Canvas, progress: float, frames: tuple[str, str], goal: bool) -> bool:
    """True once the ball is there."""
    arrived = progress > 0.5
    canvas.rect(0, 22, 32, 2, WALL)
    stamp(canvas, 18, 10, frames[int(progress * 6) % 2], GOAL if goal else TRAP, 2)
    if goal or not arrived:
        ball(canvas, 1 + round(14 * min(1, 2 * progress) ** 2), 19)
    return arrived


def _reaching_the_flag(canvas: Canvas, progress: float) -> None:
    if _rolling_at(canvas, progress, FLAG, goal=True):
        screens.confetti(canvas, 2 * progress)
        canvas.sprite(5, 6, TICK, {"#": GOAL})


def _meeting_a_skull(canvas: Canvas, progress: float) -> None:
    if _rolling_at(canvas, progress, SKULL, goal=False):
        canvas.sprite(5, 6, CROSS, {"#": TRAP})
        for angle in range(0, 360, 45):
            x, y = (20 * (progress - 0.45) * f(math.radians(angle)) for f in (math.cos, math.sin))
            canvas.dot(16 + round(x), 19 + round(y), colours.dim(colours.WHITE, 2 - 2 * progress))


def _prizes(canvas: Canvas, progress: float) -> None:
    stamp(canvas, 1, 2, *SPRITES[PickUp.GEM], 3)
    canvas.text(f"+{GEM_POINTS}", 3, x=14, font=LARGE)
    stamp(canvas, 1, 15, *SPRITES[PickUp.TIME], 3)
    canvas.text(f"+{EXTRA_SECONDS}", 16, x=14, font=LARGE)
    canvas.text("s", 18, colours.GREY, x=27)


def _powers(canvas: Canvas, progress: float, traps: bool) -> None:
    y = 15 if traps else 8
    stamp(canvas, 1, y, *SPRITES[PickUp.SLOW], 3)
    snail = "..###...#.# .#...#..#.# .#.#.#...#. .#..##..##. ##########."
    canvas.sprite(14 + round(5 * progress), y + 3, snail, {"#": colours.WHITE})
    if traps:
        stamp(canvas, 1, 2, *SPRITES[PickUp.SHIELD], 3)
        if progress < 0.6:
            stamp(canvas, 25, 3, SKULL[0], TRAP)
        ball(canvas, x := 15 + round(13 * progress**2), 5, colours.CYAN)
        if progress < 0.6:
            drawing.shield(canvas, x, 5)
