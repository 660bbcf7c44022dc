"""A game's mistake costs that play and no more, and is the same error wherever the game runs."""

import math
import sys

import pytest

from funfair.daemon.config.devices import driver_class, model_class
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.tools.replay import read_recording, replay
from funfair.games.engine.kinds import BUILT_IN
from funfair.games.kit import Canvas, Game, Needs, air
from funfair.games.kit.testing import Bench

from rig import CONFIGS, Rig, installed


def throw(error):
    raise error


def spin(stage):
    stage.after(0, lambda: spin(stage))


MISTAKES = {
    "what the digits show is text, not 0": lambda stage: stage.digits.show(0),
    "such as tune": lambda stage: stage.buzzer.play("C5 E5"),
    "length in seconds is a number, not nan": lambda stage: stage.buzzer.play([(440, math.nan)]),
    "a track is a number": lambda stage: stage.mp3.play("theme"),
    "'purple' is not an LED": lambda stage: stage.leds.show("purple"),
    "canvas's `image`": lambda stage: stage.matrix.show(Canvas((64, 64))),
    "no attribute 'shwo'": lambda stage: stage.matrix.shwo(),
    "no attribute 'set_volume'": lambda stage: stage.mp3.set_volume(30),
    "'pmup' is not a device": lambda stage: stage.output("pmup"),
    "pump is a Pump, not a Valve": lambda stage: stage.device("pump", air.Valve),
    "must name it in its Needs": lambda stage: stage.output("pump").inflate(1, 10, 255),
    "at least 0, not -1": lambda stage: stage.output("valve").deflate(1, -1, 255),
    "from 1 to 255, not 256": lambda stage: stage.output("pump").inflate(1, 10, 256),
    "a finite amount": lambda stage: stage.output("pump").inflate(1, math.inf, 255),
    "from -7 to 7, not 100": lambda stage: stage.output("radio").steer(100, 0),
    "wait is a number, not nan": lambda stage: stage.after(math.nan, print),
    "a timer takes a function": lambda stage: stage.after(1, None),
    "times in one second": spin,
    "outcome is not valid Unicode": lambda stage: stage.finish("\ud800"),
    "pause is not valid Unicode": lambda stage: stage.pause("\ud800"),
    "it called exit": lambda stage: sys.exit(),
    "it raised .*KeyboardInterrupt": lambda stage: throw(KeyboardInterrupt),
}


def game(**methods):
    return type("Test", (Game,), {"title": "Test", "start": lambda self: None, **methods})


@pytest.mark.parametrize(("message", "mistake"), MISTAKES.items(), ids=range(len(MISTAKES)))
def test_it_is_the_same_error_live_on_the_bench_and_in_a_replay(tmp_path, caplog, message, mistake):
    test = game(start=lambda self: self.stage.after(0.1, lambda: mistake(self.stage)))
    with pytest.raises(Exception, match=message) as on_bench:
        Bench(test).start()
    caplog.clear()
    with installed(test=test), Rig(tmp_path, "maze", "game=test") as rig:
        rig.do("start")
        rig.wait(1)
        status = rig.status
        (live,) = (record.exc_info[1] for record in caplog.records if record.exc_info)
        replayed = replay(read_recording(*tmp_path.glob("recordings/*")))
        rig.do("select", "maze")
        rig.do("start")
        assert rig.phase == "playing"
    assert (status["phase"], status["last_result"]["outcome"]) == ("idle", "error")
    assert {device["state"] for device in status["devices"]} == {"ok"}
    assert str(live) == str(replayed.error) == str(on_bench.value)


@pytest.mark.parametrize(
    "methods",
    [
        {"show_title": lambda self: self.stage.digits.show(0)},
        {"details": lambda self: sys.exit()},
        {"details": lambda self: {"name": "\ud800"}},
        {"__init__": lambda *_: sys.exit()},
    ],
)
def test_a_broken_first_title_is_a_problem_and_the_cabinet_goes_on(tmp_path, methods):
    with installed(test=game(**methods)), Rig(tmp_path, "maze", "game=test") as rig:
        rig.wait(1)
        assert "in its title screen" in rig.status["problems"][0]
        assert rig.screenshot().getbbox() is not None
        rig.do("select", "maze")
        rig.do("start")
        assert rig.phase == "playing"


@pytest.mark.parametrize(
    ("needs", "cause"),
    [
        (lambda: sys.exit(), "SystemExit"),
        (lambda: Needs(devices=("pump")), "with its comma"),
        (lambda: Needs(uses=("buzer",)), "is not a device"),
        (lambda: Needs(buttons=(7,)), "is text"),
        (lambda: None, "returns a Needs"),
    ],
)
def test_a_game_with_bad_needs_is_skipped_with_the_cause(needs, cause):
    with installed(test=game(needs=classmethod(lambda *_: needs()))):
        config = load_config(Source(CONFIGS / "maze.toml"))
    assert "test" not in config.setup.games
    assert cause in config.warnings[0]


@pytest.mark.parametrize(("name", "kind"), BUILT_IN.items())
def test_every_chip_has_a_model_and_takes_each_call_of_its_port(name, kind):
    calls = [call for call in dir(kind.port) if not call.startswith("_")]
    for chip in [None] if isinstance(kind.driver, str) else kind.driver:
        assert [call for call in calls if not hasattr(driver_class(name, chip), call)] == []
        assert hasattr(model_class(name, chip), "set_fault")
