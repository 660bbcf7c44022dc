import math
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from funfair.games.maze.ball import Ball
from funfair.games.maze.layout import make_level

SLOPE = st.floats(-100, 100)
SHOVES = st.lists(st.tuples(SLOPE, SLOPE, st.floats(0.001, 5), st.integers(1, 30)), max_size=20)
SIZES = st.sampled_from([(64, 64), (64, 32), (32, 32)])


def pixels_touched(ball):
    xs, ys = (range(math.floor(at), math.ceil(at) + 2) for at in ball.position)
    return {(x, y) for x in xs for y in ys}


@given(st.integers(0, 10**6), st.integers(1, 8), SIZES, SHOVES)
def test_no_tilt_puts_the_ball_in_a_wall(seed, number, size, shoves):
    level = make_level(number, size, Random(seed))
    ball = Ball(level.start.x, level.start.y, level.walls)
    for x, y, seconds, times in shoves:
        for _ in range(times):
            ball.roll((x, y), seconds)
            assert not pixels_touched(ball) & level.walls
            assert all(0 < at < side for at, side in zip(ball.position, size, strict=True))


def test_no_speed_passes_a_thin_wall():
    ball = Ball(0, 0, {(5, y) for y in range(-5, 5)})
    ball.roll((100, 0), 10)
    assert ball.pixel == (3, 0)


def test_the_ball_slides_along_a_wall():
    ball = Ball(3, 0, {(5, y) for y in range(100)})
    for _ in range(60):
        ball.roll((0.3, 0.3), 1 / 60)
    assert ball.pixel[0] == 3
    assert ball.pixel[1] > 10


def test_it_rolls_on_when_level_until_friction_stops_it():
    ball = Ball(0, 0, set())
    ball.roll((1, 0), 0.1)
    pushed_to = ball.position[0]
    for _ in range(600):
        ball.roll((0, 0), 1 / 60)
    assert ball.position[0] > pushed_to + 3
    assert abs(ball.velocity[0]) < 0.01
