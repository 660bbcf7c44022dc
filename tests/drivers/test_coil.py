"""A coil, judged by its pin."""

import pytest

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.drivers.core.operator import ProcedureError
from funfair.games.kit import Game, Needs, booth
from funfair.games.kit.testing import Bench

from chips_support import Person
from rig import CONFIGS, Parts, Rig, installed


@pytest.fixture
def parts():
    with Parts(bell={"type": "coil", "pin": 20}) as parts:
        parts.drivers["bell"].allow(lambda: True, parts.world.thread)
        parts.wait(1)
        yield parts


def ring(parts, seconds, then=0.0):
    parts.drivers["bell"].pulse(seconds)
    parts.wait(then)


@pytest.mark.parametrize(("asked", "given"), [(0.03, 0.03), (0.05, 0.05), (9, 0.05), (0, 0)])
def test_a_pulse_is_as_long_as_asked_up_to_the_limit(parts, asked, given, caplog):
    ring(parts, asked, then=1)
    assert parts.get("bell")["on_seconds"] == given
    assert ("shortened" in caplog.text, "cut off" in caplog.text) == (asked > given, False)


def test_a_thread_that_is_held_up_as_the_pin_goes_high_makes_the_pulse_no_longer(parts):
    def hold_up(on):
        parts.time._now += 0.004 * on

    parts.models["bell"].switched = hold_up
    ring(parts, 0.01, then=1)
    assert parts.get("bell")["on_seconds"] == 0.01


@pytest.mark.parametrize("seconds", [0.001, 0.01, 0.03, 0.05, 1])
@pytest.mark.parametrize("every", [0.005, 0.08, 0.29, 0.49])
def test_the_duty_holds_at_any_pace(parts, seconds, every):
    for _ in range(round(4 / every)):
        ring(parts, seconds, then=every)
    assert 0 < parts.get("bell")["on_seconds"] <= 0.1 * 4 + 0.05
    assert parts.get("bell")["longest_pulse_ms"] <= 50


def test_a_pulse_that_does_not_fit_is_dropped_whole_and_logged_once(parts, caplog):
    for _ in range(4):
        ring(parts, 0.02, then=0.05)
    assert (parts.get("bell")["pulses"], parts.get("bell")["on_seconds"]) == (2, 0.04)
    assert caplog.text.count("dropped") == 1


def test_the_self_test_gives_three_pulses_and_catches_a_relay_board(parts):
    with pytest.raises(ProcedureError, match="active-low"):
        Person(parts, lambda _line: False).self_test("bell")
    Person(parts).self_test("bell")
    assert parts.get("bell")["pulses"] == 3


@pytest.mark.parametrize(
    ("pin", "cause"), [('"expander.1"', "after a crash"), (4, "high while"), (15, "high while")]
)
def test_a_pin_that_could_leave_it_on_is_refused(pin, cause):
    overrides = ("devices.bell.type=coil", f"devices.bell.pin={pin}")
    with pytest.raises(ConfigError, match=f"devices.bell.pin: .*{cause}"):
        load_config(Source(CONFIGS / "tv.toml", overrides, simulate=True))


def test_a_real_one_needs_its_stop_on_a_wire():
    with pytest.raises(ConfigError, match="a real bell needs its stop on a wire"):
        load_config(Source(CONFIGS / "tv.toml", ("devices.bell.type=coil", "devices.bell.pin=20")))


class Ringer(Game):
    title = "Ringer"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("bell",))

    def start(self):
        self.stage.every(0.01, lambda: self.stage.device("bell", booth.Coil).pulse(1), runs_on=True)

    show_title = start


def test_its_rest_outlasts_plays_pauses_and_new_drivers(tmp_path):
    bell = ("type=coil", "pin=20", "max_duty_percent=1")
    with (
        installed(test=Ringer),
        Rig(tmp_path, "tv", "game=test", *(f"devices.bell.{each}" for each in bell)) as rig,
    ):
        began = rig.time.now()
        while rig.time.now() < began + 3:  # an earlier driver may have just used its time
            for command in ("start", "pause", "resume", "stop"):
                rig.do(command)
                rig.wait(0.1)
        assert rig.get("bell")["pulses"] == 0
        while rig.time.now() < began + 9:
            for command in ("start", "pause", "resume", "stop"):
                rig.do(command)
                rig.wait(0.1)
        assert rig.get("bell")["on_seconds"] == 0.05


@pytest.mark.parametrize("devices", [["bell"], {"bell": "coil"}, []])
def test_the_bench_shows_its_calls_and_a_cabinet_without_it_drops_them(devices):
    bench = Bench(Ringer, devices=devices)
    bench.wait(1)
    assert bench.calls("bell") in ([], [("stop", ())])
    bench.start()
    assert (("pulse", (1,)) in bench.calls("bell")) == bool(devices)
