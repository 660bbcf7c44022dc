"""Coins and credits, on the simulated cabinet."""

import errno
import json
import shutil

import pytest

from funfair.daemon.cabinet.remote_buttons import RemoteButtons
from funfair.daemon.config.advice import advice
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.varlink import VarlinkError
from funfair.daemon.storage import state_file
from funfair.daemon.storage.contents import find_files
from funfair.games.kit import Game, Needs, Press

from rig import CONFIGS, Rig, installed
from screen_support import LANGUAGES, Proofreader

CONFIG = """
game = "quick"
initials = true
blank_seconds = 60
[attract]
[staff]
code = ["red"]
[credits]
button = "coin"
[devices.matrix]
chip = "hdmi"
[devices.accelerometer]
[devices.buttons]
start = 7
select = 8
stop = 18
red = 9
[devices.buttons.extra]
coin = 5
"""


class Quick(Game):
    """It is won after two seconds, and breaks at a press of red."""

    title = "Quick"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("accelerometer",))

    def start(self):
        self.heard = []
        self.stage.after(2, lambda: self.stage.finish("won", 5))

    def handle(self, event):
        self.heard.append(getattr(event, "button", None))
        assert event != Press("red")


@pytest.fixture
def config(tmp_path):
    (tmp_path / "funfair.toml").write_text(CONFIG)
    with installed(quick=Quick):
        yield tmp_path / "funfair.toml"


@pytest.fixture
def rig(config, tmp_path):
    with Rig(tmp_path / "state", config) as rig:
        rig.wait(1)
        yield rig


def insert(rig, pulses=1):
    for _ in range(pulses):
        for level in (True, False):
            rig.set("buttons", coin=level)
            rig.wait(0.02)


def counts(rig):
    return rig.status["credits"], rig.status["coins"]


def pay_and_start(rig):
    insert(rig)
    rig.press("start")
    assert (rig.phase, counts(rig)) == ("playing", (0, 1))


def open_the_staff_menu(rig):
    rig.set("buttons", stop=True, select=True)
    rig.wait(5.1)
    rig.set("buttons", stop=False, select=False)
    rig.wait(0.1)
    assert rig.screen == "staff"


def after_a_power_cut(rig, config, tmp_path):
    """Another cabinet, with only what is on the disk now."""
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "state/credits.json", tmp_path / "copy")
    with Rig(tmp_path / "copy", config) as other:
        return counts(other)


def test_without_the_table_all_is_free(tmp_path):
    with Rig(tmp_path, "maze") as rig:
        rig.wait(1)
        rig.press("start")
        assert (rig.phase, counts(rig)) == ("playing", (None, None))
        with pytest.raises(VarlinkError, match="every play is free"):
            ControlMethods(rig.cabinet, None, None, None).add_credits(1)
    assert not (tmp_path / "credits.json").exists()


def test_a_start_is_refused_until_the_price_is_paid(config, tmp_path):
    with Rig(tmp_path, config, "credits.per_play=3") as rig:
        rig.wait(1)
        insert(rig, 2)
        rig.press("start")
        assert (rig.phase, counts(rig), rig.status["last_result"]) == ("idle", (2, 2), None)
        assert "Insert 1 coin first." in rig.status["caption"]
        insert(rig, 2)
        assert "Credits: 4. A play costs 3." in rig.status["caption"]
        rig.press("start")
        assert (rig.phase, counts(rig)) == ("playing", (1, 4))


def test_the_screen_asks_for_a_coin_and_answers_one(rig):
    def strip():
        return rig.drivers["matrix"].view().crop((0, 56, 64, 64)).tobytes()

    asking = strip()
    insert(rig)
    one = strip()
    insert(rig)
    assert len({asking, one, strip()}) == 3


def test_a_start_that_is_refused_for_another_reason_costs_nothing(rig):
    insert(rig)
    rig.result_of(rig.cabinet.overrule_hours(False))
    rig.press("start")
    rig.result_of(rig.cabinet.overrule_hours(True))
    rig.fault("accelerometer", "absent")
    rig.until(lambda: rig.cabinet.hardware.trouble("accelerometer"))
    rig.press("start")
    assert (rig.phase, counts(rig)) == ("idle", (1, 1))


def test_a_rematch_costs_again(rig):
    pay_and_start(rig)
    rig.until(lambda: rig.screen == "initials")
    for _ in range(4):
        rig.wait(2.1)
        rig.press("start")
    assert rig.phase == "over"
    insert(rig)
    rig.press("start")
    assert (rig.phase, counts(rig)) == ("playing", (0, 2))


def test_the_sockets_start_is_free_but_the_pages_button_is_not(rig):
    buttons = RemoteButtons(rig.cabinet.game)
    for action in ("press", "release"):
        rig.result_of(buttons.move("start", action))
    assert rig.phase == "idle"
    insert(rig)
    rig.do("start")
    rig.press("red")  # a free play that breaks pays nothing back
    assert (rig.status["last_result"]["outcome"], counts(rig)) == ("error", (1, 1))


PLACES = {
    "attract": lambda rig: rig.until(lambda: rig.screen == "attract", 30, 1),
    "blank": lambda rig: rig.until(lambda: rig.screen == "blank", 70, 5),
    "play": lambda rig: rig.do("start"),
    "pause": lambda rig: (rig.do("start"), rig.do("pause")),
    "initials": lambda rig: (rig.do("start"), rig.until(lambda: rig.screen == "initials")),
    "closed": lambda rig: rig.result_of(rig.cabinet.overrule_hours(False)),
    "staff": open_the_staff_menu,
    "self-test": lambda rig: rig.result_of(rig.cabinet.game.lend("matrix", lambda *_: None)),
    "reload": lambda rig: rig.result_of(rig.cabinet.game.close("reloading")),
    "stop": lambda rig: rig.cabinet.game.stop(),
    "stuck game": lambda rig: rig.time.gatekeepers.remove(rig.cabinet.game.thread),
}


@pytest.mark.parametrize("place", PLACES)
def test_no_coin_is_lost(rig, config, tmp_path, place):
    PLACES[place](rig)
    insert(rig, 3)
    assert counts(rig) == after_a_power_cut(rig, config, tmp_path) == (3, 3)
    if place in ("attract", "blank"):
        assert rig.screen == "title"


def test_a_coin_is_no_button_to_a_game_or_to_the_staff_code(rig):
    rig.do("start")
    insert(rig)
    assert "coin" not in {*rig.game.heard, *rig.game.stage.wiring.buttons}
    open_the_staff_menu(rig)
    insert(rig)
    rig.press("red")
    assert rig.details == {"item": "credits", "value": "2"}


def test_staff_add_credits_and_see_the_coins(rig):
    insert(rig)
    open_the_staff_menu(rig)
    rig.wait(1)
    for button in ("red", "start", "start", "red"):
        rig.press(button)
    rig.result_of(ControlMethods(rig.cabinet, None, None, None).add_credits(5))
    rig.press("select")
    assert (rig.details, counts(rig)) == ({"item": "coins taken", "value": "1"}, (7, 1))


def test_a_clients_press_of_the_coin_button_is_a_credit_but_no_coin(rig):
    methods = ControlMethods(rig.cabinet, None, None, None)
    rig.do("start")
    rig.result_of(methods.press("Coin"))
    for action in ("press", "keep", "release"):
        methods.hold("coin", action)
    rig.wait(0.1)
    assert (counts(rig), "coin" in rig.game.heard) == ((2, 0), False)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_price_and_the_last_seconds_fit_the_smallest_matrix(tmp_path, language):
    config = tmp_path / "coins.toml"
    more = "[credits]\nper_play = 2\n[devices.buttons.extra]\ncoin = 'key.c'\n"
    config.write_text((CONFIGS / "maze.toml").read_text() + more)
    small = ("devices.matrix.width=32", "devices.matrix.height=32")
    overrides = (*small, f'languages=["{language}"]', "max_play_seconds=6", "game=slow")
    slow = type("Slow", (Game,), {"title": "Slow", "start": lambda _: None})
    proof = Proofreader(as_is=["Slow"])
    with installed(slow=slow), proof, Rig(tmp_path, config, *overrides) as rig:
        for _ in range(2):
            rig.cabinet.add_credits(1)
            rig.wait(2.5)
        rig.press("start")
        rig.wait(9)
        assert rig.status["last_result"]["outcome"] == "time_up"
    assert proof.faults == []


def unplug_and_stop(rig):
    rig.fault("accelerometer", "absent")
    rig.until(lambda: rig.phase == "paused")
    rig.press("stop")


@pytest.mark.parametrize(
    ("ending", "left"),
    [
        (lambda rig: rig.wait(3), 0),
        (lambda rig: rig.press("stop"), 0),
        (lambda rig: (rig.do("pause"), rig.press("stop")), 0),
        (lambda rig: (rig.wait(2.1), rig.press("red")), 0),
        (lambda rig: rig.press("red"), 1),
        (lambda rig: rig.result_of(rig.cabinet.game.close("reloading")), 1),
        (unplug_and_stop, 1),
    ],
    ids=["won", "stop", "pause and stop", "late error", "error", "reload", "device down"],
)
def test_only_a_play_that_the_cabinet_breaks_is_paid_back(rig, config, tmp_path, ending, left):
    pay_and_start(rig)
    ending(rig)
    assert counts(rig) == after_a_power_cut(rig, config, tmp_path) == (left, 1)


def test_a_power_cut_in_mid_play_pays_the_play_back(rig, config, tmp_path):
    pay_and_start(rig)
    assert after_a_power_cut(rig, config, tmp_path) == (1, 1)


def test_a_rival_who_never_comes_costs_nothing(config, tmp_path):
    more = ("game=mastermind", "games.mastermind.opponent=link", "devices.link.port=/dev/ttyUSB0")
    pins = [f"devices.buttons.{each}" for each in ("green=20", "yellow=21", "blue=22")]
    with Rig(tmp_path, config, *more, *pins) as rig:
        rig.wait(1)
        pay_and_start(rig)
        assert rig.details["state"] == "seeking"
        rig.press("stop")
        assert counts(rig) == (1, 1)


def test_pulses_that_come_while_the_disk_is_slow_are_written_together(rig, monkeypatch):
    written = []
    monkeypatch.setattr(state_file, "replace_file", lambda _path, data: written.append(data))
    rig.time.gatekeepers.remove(rig.cabinet.disk)
    insert(rig, 50)
    rig.time.launch(rig.cabinet.disk)
    rig.wait()
    assert [json.loads(data)["coins"] for data in written] == [50]


def test_a_full_disk_is_reported_and_the_coin_saved_later(rig, config, tmp_path, monkeypatch):
    def full(_path, _data):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(state_file, "replace_file", full)
        insert(rig)
        (problem,) = rig.status["problems"]
        assert "credits and coins will not outlive a restart" in problem
    rig.wait(11)
    assert (rig.status["problems"], after_a_power_cut(rig, config, tmp_path)) == ([], (1, 1))
    assert "credits.json" in find_files(config, tmp_path / "state")


@pytest.mark.parametrize(("seconds", "coins"), [(0.05, 1), (31, 0)], ids=["pulse", "stuck"])
def test_a_line_that_is_down_at_the_start_is_a_coin_only_if_it_is_a_pulse(rig, seconds, coins):
    cabinet = rig.cabinet
    rig.result_of(cabinet.game.close("reloading"))
    cabinet.hardware.close_drivers()
    cabinet.wire_up()
    rig.models = cabinet.hardware.models
    rig.set("buttons", coin=True)
    rig.wait(seconds)
    assert any("coin line is stuck" in each for each in rig.status["problems"]) == (not coins)
    rig.set("buttons", coin=False)
    rig.wait(0.1)
    assert counts(rig) == (coins, coins)


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["credits.button=coim"], "credits.button: .*did you mean coin"),
        (["credits.button=start"], "credits.button: start has a job already"),
        (["credits.button=red"], "staff.code: .*red"),
        (["credits.per_play=0"], "credits.per_play: must be a whole number of at least 1"),
    ],
)
def test_a_mistake_in_the_table_is_named(config, overrides, words):
    with pytest.raises(ConfigError, match=words):
        load_config(Source(config, overrides))


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ([], None),
        (["credits.button=COIN"], None),
        (["devices.buttons.timing.coin.settle_ms=50"], "would miss pulses"),
        (["devices.buttons.timing.coin.filter_ms=25"], "would miss pulses"),
        (["devices.expander.address=32", "devices.buttons.extra.coin=expander.0"], "interrupt_pin"),
        (["staff.code=[]"], "add credits"),
    ],
)
def test_check_warns_of_what_would_lose_coins(config, overrides, words):
    said = list(advice(load_config(Source(config, overrides))))
    assert [words in each for each in said] == [True] * bool(words)
