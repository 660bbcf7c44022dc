"""Buttons, sensors and lamps with names of the owner's own."""

import msgspec
import pytest

from funfair.daemon.config.advice import advice
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.varlink import VarlinkError
from funfair.daemon.tools.wiring_picture import draw
from funfair.games.kit import Game, Needs, Press
from funfair.games.kit.testing import Bench

from rig import Rig, installed

BOOTH = """
game = "moles"
blank_seconds = 60
[attract]
[staff]
code = ["mole2", "mole1"]
[devices.matrix]
chip = "hdmi"
[devices.holes]
type = "expander"
interrupt_pin = 4
[devices.lamps]
type = "expander"
address = 0x21
[devices.buttons]
start = 7
select = 8
stop = 9
sensors = ["beam", "coin"]
[devices.buttons.extra]
mole2 = "holes.0"
Mole1 = "holes.1"
beam = "holes.8"
coin = 5
[devices.leds]
red = 6
[devices.leds.extra]
mole2 = "lamps.0"
mole1 = "lamps.1"
"""


class Moles(Game):
    title = "Moles"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(buttons=("mole1", "mole2"), uses_buttons=("beam",), uses=("leds",))

    def start(self):
        self.heard = []

    def handle(self, event):
        if isinstance(event, Press):
            self.heard.append(event.button)
            self.stage.leds.show(event.button, "blue", "jackpot")

    def details(self):
        return {"heard": getattr(self, "heard", [])}


class Plain(Game):
    title = "Plain"

    def start(self):
        pass


@pytest.fixture
def path(tmp_path):
    (tmp_path / "booth.toml").write_text(BOOTH)
    with installed(moles=Moles, plain=Plain):
        yield tmp_path / "booth.toml"


@pytest.fixture
def rig(tmp_path, path):
    with Rig(tmp_path, path) as rig:
        yield rig


def details(rig):
    return msgspec.json.decode(rig.cabinet.status()["details"])


def load(path, *overrides):
    return load_config(Source(path, overrides))


def test_the_wiring_has_the_names_in_the_configs_order(path):
    wiring = load(path).setup.wiring
    assert wiring.button_names == ("start", "select", "stop", "mole2", "mole1", "beam", "coin")
    assert wiring.lamps == ("red", "mole2", "mole1")
    assert wiring in {wiring}


def test_a_game_hears_its_buttons_and_only_the_sensors_that_it_names(rig):
    rig.do("start")
    for name in ("coin", "beam", "mole1"):
        rig.press(name)
    assert details(rig) == {"heard": ["beam", "mole1"]}
    assert rig.get("leds") == {"red": False, "mole2": False, "mole1": True}


def test_the_socket_takes_its_names_from_the_wiring(rig):
    methods = ControlMethods(rig.cabinet, None, None, None)
    listed = methods.list_games()
    assert (listed["sensors"], listed["lamps"]) == (("beam", "coin"), ("red", "mole2", "mole1"))
    (moles,) = [game for game in listed["games"] if game["name"] == "moles"]
    assert moles["buttons"] == ["start", "select", "stop", "mole2", "mole1", "beam"]
    rig.do("start")
    rig.result_of(methods.press("MOLE2"))
    assert details(rig) == {"heard": ["mole2"]}
    with pytest.raises(VarlinkError) as refusal:
        methods.press("mol2")
    assert refusal.value.parameters["message"].endswith("did you mean mole2?")


def test_a_sensor_is_no_player(rig):
    rig.set("buttons", beam=True)
    for _ in range(7):
        rig.wait(9)
        rig.press("coin")
    status = rig.cabinet.status()
    assert (status["screen"], list(status["problems"])) == ("blank", [])
    rig.press("mole1")
    assert rig.cabinet.status()["screen"] == "title"


def test_a_coin_does_not_spoil_the_staff_code(rig):
    rig.set("buttons", stop=True, select=True)
    rig.wait(5.1)
    rig.set("buttons", stop=False, select=False)
    locked = details(rig)["item"]
    for name in ("mole2", "coin", "mole1"):
        rig.press(name)
    status = rig.cabinet.status()
    assert status["screen"] == "staff"
    assert details(rig)["item"] != locked


def test_a_dead_expander_stops_only_the_games_whose_buttons_are_on_it(rig):
    rig.do("start")
    rig.fault("lamps", "absent")
    rig.wait(3)
    assert (rig.drivers["leds"].health.state, rig.cabinet.status()["phase"]) == ("down", "playing")
    rig.fault("holes", "absent")
    rig.wait(1)
    assert rig.drivers["buttons"].health.state == "down"
    assert rig.cabinet.status()["phase"] == "paused"
    rig.press("stop")
    rig.do("select", "plain")
    rig.wait(1)
    rig.press("start")
    assert rig.cabinet.status()["phase"] == "playing"
    assert rig.cabinet.hardware._can_be_stopped()


@pytest.mark.parametrize(
    ("override", "said"),
    [
        ("devices.leds.extra.mole1=lamsp.1", r"extra.mole1: lamsp.1 needs .* did you mean lamps\?"),
        ("devices.leds.extra.mole1=matrix.1", 'matrix is of type "matrix", not "expander"'),
        ("devices.leds.extra.mole1=lamps.0", "claimed twice.*free for leds.extra.mole1: GPIO0"),
        ("devices.leds.extra.blue=10", r"move it up, into \[devices.leds\]"),
        ("devices.buttons.extra.stop=10", r"move it up, into \[devices.buttons\]"),
        ("devices.buttons.extra.coin=holes.7", "extra.coin: holes.7 can only be an output"),
        ("devices.buttons.extra.coin=4", "GPIO4 is claimed twice"),
        ('devices.buttons.sensors=["cion"]', r"did you mean coin\?"),
        ('devices.buttons.sensors=["stop"]', "not an extra button"),
        ("devices.buttons.timing.baem.filter_ms=1", r"did you mean beam\?"),
        ("devices.buttons.timing.beam.filter=1", r"did you mean filter_ms\?"),
        ("devices.buttons.filter_ms=50", "stop stops the cabinet"),
        ('staff.code=["coin"]', "there is no choice 'coin'"),
    ],
)
def test_mistakes_are_named(path, override, said):
    with pytest.raises(ConfigError, match=said):
        load(path, override)


def test_a_misspelt_button_that_a_game_needs_is_pointed_out(path):
    path.write_text(BOOTH.replace("Mole1", "mol1"))
    with pytest.raises(ConfigError, match=r"mole1 button \(the config has mol1"):
        load(path, "staff.code=[]")


@pytest.mark.parametrize("count", [64, 65])
def test_there_may_be_64_of_each(path, count):
    usable = [f"chip{chip}.{pin}" for chip in range(10) for pin in range(16) if pin % 8 != 7]
    lines = ['game = "plain"', "devices.buttons.start = 7"]
    for chip in range(10):
        keys = f"bus = {1 + 2 * (chip // 8)}, address = {0x20 + chip % 8}, interrupt_pin = 4"
        lines.append(f'devices.chip{chip} = {{ type = "expander", {keys} }}')
    for table in ("buttons", "leds"):
        lines += [f'devices.{table}.extra.n{at} = "{usable.pop()}"' for at in range(count)]
    path.write_text("\n".join(lines))
    if count > 64:
        with pytest.raises(ConfigError, match="has 65 names, and the most is 64"):
            load(path)
        return
    with Rig(path.parent, path) as rig:
        rig.set("buttons", n0=True, n63=True)
        rig.wait(0.01)
        assert [name for name, down in rig.drivers["buttons"].view().items() if down] == [
            "n0",
            "n63",
        ]


def test_check_warns_of_a_sensor_on_a_polled_expander(path):
    assert not [line for line in advice(load(path)) if "pulse" in line]
    polled = load(path, "devices.buttons.extra.coin=lamps.8")
    (line,) = [line for line in advice(polled) if "pulse" in line]
    assert "give devices.lamps an interrupt_pin" in line


def test_the_wiring_picture_has_the_names(path):
    config = load(path)
    picture = draw("booth", config.devices, config.claims).decode()
    assert "Holes: GPA0 mole2 button;  GPA1 mole1 button;  GPB0 beam" in picture
    assert "Lamps: GPA0 mole2 lamp" in picture


def test_the_tv_has_a_lamp_for_each_extra_button(path):
    path.write_text(BOOTH.partition("[devices.leds]")[0])
    with Rig(path.parent, path) as rig:
        rig.do("start")
        rig.press("mole1")
        lit = {"red": False, "green": False, "yellow": False, "blue": True}
        assert rig.get("leds") == lit | {"mole2": False, "mole1": True}


def test_a_bench_has_what_the_game_needs_and_refuses_other_names():
    bench = Bench(Moles)
    bench.start()
    bench.press("mole1")
    assert bench.calls("leds")[-1].args == ("mole1", "blue", "jackpot")
    for wrong, meant in (("rde", "red"), ("mol1", "mole1")):
        with pytest.raises(ValueError, match=rf"did you mean {meant}\?"):
            bench.press(wrong)
    with pytest.raises(ValueError, match=r"did you mean mole1\?"):
        bench.game.stage.leds.show("moel1")


def test_a_misspelt_button_in_needs_is_refused():
    class Misspelt(Plain):
        @classmethod
        def needs(cls, settings, wiring):
            return Needs(buttons=("red_left", "yelow"))

    with pytest.raises(ValueError, match=r"'yelow' is not a button; did you mean yellow\?"):
        Bench(Misspelt)


@pytest.mark.parametrize("name", installed_games().games)
def test_an_extra_button_upsets_no_built_in_game(name):
    usual = ("start", "select", "stop", "red", "green", "yellow", "blue")
    bench = Bench(installed_games().games[name], buttons=(*usual, "horn"))
    bench.press("horn")
    bench.start()
    for _ in range(3):
        bench.press("horn", 1)
    assert bench.result is None or bench.result[0] != "error"
