from random import Random
from statistics import mean

from funfair.games.maze.layout import PickUp, make_level


def levels(number, traps=True):
    return [make_level(number, (64, 64), Random(seed), traps) for seed in range(20)]


def test_a_maze_follows_from_its_seed():
    assert levels(2) == levels(2)
    assert len({level.walls for level in levels(2)}) == 20


def test_levels_grow_harder():
    for measure in (lambda level: len(level.walls), lambda level: len(level.traps)):
        first, second, third = (mean(map(measure, levels(number))) for number in (1, 2, 3))
        assert first < second < third


def test_the_way_runs_from_top_left_to_bottom_right():
    for level in levels(1) + levels(5):
        assert max(level.start.centre) < 12
        assert min(level.goal.centre) > 50


def test_with_no_traps_there_is_no_shield_either():
    for level in levels(3, traps=False):
        assert level.traps == []
        assert PickUp.SHIELD not in level.pick_ups.values()
