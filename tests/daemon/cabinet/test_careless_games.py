"""No game gets air into the balloon unseen, however it is written."""

import json
import os
from pathlib import Path
from random import Random

import pytest

from funfair.games.engine import DeviceDownError
from funfair.games.kit import Game, Needs, air

from careless import Careless
from rig import Rig, installed

CONFIG = Path(__file__).parents[2] / "released/38f4a8e/configs/balloon.toml"
SMALL = ("devices.pump.fill_seconds=3", "devices.valve.empty_seconds=2", "recordings_megabytes=0")
SEEDS = range(int(os.environ.get("FUNFAIR_CARELESS_GAMES", 12)))


class Greedy(Game):
    """Asks for the next stroke whenever one has ended."""

    title = "Greedy"
    percent, rest_seconds = 20, 0

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("pump",))

    def start(self):
        self.pump = self.stage.output("pump")
        self.stage.every(0.05, self.pump.renew, runs_on=True)
        self.inflate()

    show_title = resume = start

    def handle(self, event):
        if isinstance(event, air.StrokeEnded):
            self.stage.after(self.rest_seconds + 0.01, self.inflate, runs_on=True)

    def inflate(self):
        self.pump.inflate(1, self.percent, 255)


@pytest.fixture
def cabinet(tmp_path):
    def make(*overrides, game=Greedy, config=CONFIG, **attributes):
        with installed(test=type("Test", (game,), attributes)):
            rigs.append(Rig(tmp_path, config, "game=test", *SMALL, *overrides))
        return rigs[-1]

    rigs = []
    yield make
    for rig in rigs:
        rig.time.close()


def balloon(rig):
    return rig.get("pump")["balloon"]


def pumping(rig):
    rig.do("start")
    rig.until(lambda: balloon(rig) > 10)
    return rig


def device(rig, name):
    return next(each for each in rig.status["devices"] if each["name"] == name)


class Coil:
    """Watches a pin, and knows nothing of its driver."""

    def __init__(self, rig, name, on_switch=lambda on: None):
        self.longest_run = self.longest_on = 0.0
        self._on_seconds = self._began = self._changed = -1e9
        wire, now = rig.models[name]._wire, rig.time.now
        model = wire.on_level

        def switched(on):
            if on and now() - self._changed >= air.REST_SECONDS - 1e-6:
                self._began, self._on_seconds = now(), 0.0
            elif not on:
                self._on_seconds += now() - self._changed
                self.longest_run = max(self.longest_run, now() - self._began)
                self.longest_on = max(self.longest_on, self._on_seconds)
            self._changed = now()
            model(on)
            on_switch(on)

        wire.on_level = switched


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_careless_game_never_passes_a_limit(tmp_path, seed):
    chance, broken, fullest = Random(seed), [], []
    limits = ("devices.pump.max_on_seconds=4", "devices.pump.max_fill_percent=140")
    with installed(careless=Careless):
        rig = Rig(
            tmp_path, CONFIG, "game=careless", "attract.after_seconds=3", *SMALL, *limits, seed=seed
        )

    def pump_switched(on):
        fullest.append(balloon(rig))
        if on and (rig.cabinet.game._engine.phase != "playing" or rig.get("buttons")["stop"]):
            broken.append(rig.status)

    def stall_the_game():
        rig.time.gatekeepers.remove(thread := rig.cabinet.game.thread)
        rig.wait(chance.uniform(0.1, 1))
        rig.time.gatekeepers.append(thread)

    def upset():
        name = chance.choice(["pump", "valve", "buttons"])
        rig.fault(name, "absent")
        rig.wait(chance.uniform(0, 1.5))
        rig.fault(name, "none")

    pump, valve = Coil(rig, "pump", pump_switched), Coil(rig, "valve")
    with rig:
        rig.set("pump", balloon=chance.choice([0, 100]))
        for _ in range(40):
            if rig.phase != "playing" and chance.random() < 0.7:
                rig.press("start")
            chance.choices(
                [
                    lambda: None,
                    stall_the_game,
                    upset,
                    lambda: rig.press(chance.choice(["start", "stop"])),
                ],
                [8, 1, 1, 2],
            )[0]()
            rig.wait(chance.uniform(0, 3))
            assert rig.phase == "playing" or not rig.get("pump")["on"]
        rig.do("stop")
        rig.wait(8)
        assert (balloon(rig), rig.get("valve")["open"], broken) == (0, False, [])
    assert 0 < max(fullest) <= 140.001
    assert pump.longest_run <= 4.001
    assert valve.longest_on <= 3.001


def test_a_title_screen_moves_no_air(cabinet, caplog):
    rig = cabinet()
    rig.wait(10)
    assert rig.get("pump")["on_seconds"] == 0
    assert "inflate was refused" in caplog.text


@pytest.mark.parametrize("how", ["pause", "buttons"])
def test_no_air_goes_in_during_a_pause(cabinet, how):
    rig = pumping(cabinet())
    rig.do("pause") if how == "pause" else rig.fault("buttons", "absent")
    rig.until(lambda: rig.phase == "paused")
    before = balloon(rig)
    rig.wait(10)
    assert balloon(rig) == before


def test_a_game_that_did_not_declare_the_pump_is_told_so(cabinet):
    rig = cabinet(needs=classmethod(lambda *_: Needs()))
    rig.do("start")
    rig.wait(5)
    assert (rig.status["last_result"]["outcome"], rig.get("pump")["on_seconds"]) == ("error", 0)


@pytest.mark.parametrize("attributes", [{"percent": 1000}, {"rest_seconds": 1}])
def test_the_driver_stops_at_a_full_balloon_and_the_cabinet_says_why(cabinet, attributes, caplog):
    rig = pumping(cabinet(**attributes))
    rig.until(lambda: rig.phase == "paused", 30)
    assert (balloon(rig), rig.status["paused_because"]) == (150, "pump cut off: balloon full")
    assert "balloon full" in caplog.text
    rig.do("resume")
    rig.wait(2)
    assert (balloon(rig), rig.phase) == (150, "paused")
    rig.do("stop")
    rig.wait(3.1)
    assert balloon(rig) == 0


def test_a_play_waits_for_an_empty_balloon(cabinet):
    rig = cabinet()
    rig.set("pump", balloon=140)
    rig.do("start")
    rig.until(lambda: rig.get("pump")["on"])
    assert balloon(rig) < 1


@pytest.mark.parametrize("button", ["stop", "start"])
def test_the_stop_button_needs_no_help_from_the_games_thread(cabinet, tmp_path, button):
    lines = CONFIG.read_text().splitlines()
    kept = [line for line in lines if button == "stop" or not line.startswith("stop")]
    (tmp_path / "config.toml").write_text("\n".join(kept))
    rig = pumping(cabinet(percent=1000, config=tmp_path / "config.toml"))
    rig.time.gatekeepers.remove(rig.cabinet.game.thread)

    def loop_in_the_game(seconds):
        for _ in range(round(seconds * 10)):
            rig.game.inflate()
            rig.wait(0.1)

    rig.set("buttons", **{button: True})
    loop_in_the_game(0.1 if button == "stop" else 2.1)
    rig.set("buttons", **{button: False})
    before = balloon(rig)
    loop_in_the_game(1)
    assert balloon(rig) == before < 100


def test_nothing_pumps_while_stop_is_jammed_and_the_owner_is_told(cabinet):
    rig = cabinet()
    rig.set("buttons", stop=True)
    rig.wait(0.1)
    rig.do("start")
    rig.wait(10)
    assert (rig.phase, rig.get("pump")["on_seconds"]) == ("paused", 0)
    assert "stop button is stuck" in device(rig, "pump")["detail"]
    assert "stop button is stuck" in rig.status["problems"][0]
    rig.set("buttons", stop=False)
    rig.wait(0.1)
    assert (device(rig, "pump")["state"], rig.status["problems"]) == ("ok", [])


def test_any_button_that_is_stuck_is_named(cabinet):
    rig = cabinet(config=CONFIG.with_name("funfair.toml"))
    rig.set("buttons", red=True)
    rig.wait(29)
    assert rig.status["problems"] == []
    rig.wait(2)
    assert "the red button is stuck down" in rig.status["problems"][0]


GOOD = json.dumps({"version": 1, "simulated": {"pump": {"fill_seconds": 4, "empty_seconds": 2}}})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2}", "2,}", "malformed"),
        ('"version": 1', '"version": 2', "newer Funfair"),
        ("fill_seconds", "fil_seconds", "fill_seconds"),
        ('"empty', '"fill_secs": 3, "empty', "fill_secs"),
        ('"pump"', '"pmup"', "pmup"),
        ("simulated", "simulate", "simulate"),
        ('{"fill_seconds": 4, "empty_seconds": 2}', "null", "null"),
        (GOOD, "", "truncated"),
    ],
)
def test_a_spoilt_calibration_keeps_the_pump_down_until_it_is_mended(
    cabinet, tmp_path, old, new, cause
):
    (tmp_path / "calibration.json").write_text(GOOD.replace(old, new))
    rig = cabinet()
    with pytest.raises(DeviceDownError, match=f"pump is not calibrated.*{cause}"):
        rig.do("start")
    (tmp_path / "calibration.json").write_text(GOOD)
    rig.cabinet.hardware.restore_calibrations()
    pumping(rig)
    assert (rig.drivers["pump"].calibration.fill_seconds, rig.status["problems"]) == (4, [])
