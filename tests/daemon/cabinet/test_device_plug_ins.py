"""Other packages' devices: the example, and broken ones."""

import sys
from pathlib import Path

import pytest

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.tools.replay import RecordingError, read_recording, replay
from funfair.drivers.kit import DeviceKind, DeviceSettings, Driver
from funfair.games import kit
from funfair.games.kit import Game, Needs, Reading

from rig import CONFIGS, Rig, installed, installed_devices

sys.path.append(str(Path(__file__).parents[3] / "docs/example/tickets"))
EXAMPLE = __import__("ticket_dispenser.lucky_dip")
TICKETS = [f"devices.tickets.{each}" for each in ("type=dispenser", "pin=13", "notch_pin=12")]
sys.modules["mine"] = sys.modules[__name__]
MODEL = "mine:no_model"


def no_model(settings, world):
    from funfair.drivers.kit.sim import WiredModel

    return WiredModel(world)


@pytest.fixture
def paying(tmp_path):
    """Lucky Dip has just begun to pay five tickets."""
    with (
        installed(dip=EXAMPLE.lucky_dip.LuckyDip),
        installed_devices(dispenser=EXAMPLE.KIND),
        Rig(tmp_path, "tv", "game=dip", *TICKETS) as rig,
    ):
        rig.wait(1)
        rig.do("start")
        rig.until(lambda: rig.game.prize == 5)
        rig.press("red")
        yield rig


def health(rig, name):
    return next(each for each in rig.status["devices"] if each["name"] == name)


def test_the_dispenser_pays_exactly_through_a_pause_and_the_play_replays(paying, tmp_path):
    paying.until(lambda: paying.get("tickets")["paid"] == 2)
    paying.wait(0.1)
    paying.do("pause")
    paying.wait(3)
    assert paying.get("tickets")["paid"] == 2
    paying.do("resume")
    paying.wait(3)
    assert (paying.get("tickets")["paid"], paying.status["last_result"]["score"]) == (5, 5)
    assert replay(read_recording(*tmp_path.glob("recordings/*"))).not_compared == []


def test_an_empty_dispenser_is_down_until_it_is_refilled_and_then_pays_the_rest(paying):
    paying.set("tickets", tickets=0)
    paying.wait(2)
    assert (paying.phase, paying.get("tickets")["on"]) == ("paused", False)
    paying.cabinet.hardware.restore_calibrations()
    assert "empty or jammed" in health(paying, "tickets")["detail"]
    paying.set("tickets", tickets=50)
    paying.wait(0.1)
    paying.do("resume")
    paying.wait(3)
    assert paying.get("tickets")["paid"] == 5


def test_tickets_that_were_not_paid_are_named(paying):
    paying.do("stop")
    paying.wait(1)
    assert "5 tickets not paid" in health(paying, "tickets")["detail"]


class Light(Reading, frozen=True):
    colour: str


class Plain(Driver):
    Settings = DeviceSettings

    def __init__(self, settings, board, report):
        super().__init__(board.gpio(), report)


class Listener(Game):
    title = "Listener"

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(uses=("eye",))

    def start(self):
        pass

    def handle(self, event):
        self.stage.digits.show(type(event).__module__[-4:])


def test_a_plug_ins_event_does_not_replace_the_kits_of_the_same_name(tmp_path):
    eye = DeviceKind("mine:Plain", MODEL, events=(Light,))
    with installed(test=Listener):
        with (
            installed_devices(eye=eye),
            Rig(tmp_path, "tv", "game=test", "devices.eye.simulate=true") as rig,
        ):
            rig.do("start")
            for event in (Light("teal"), kit.Light(3.0)):
                rig.drivers["eye"].report(event)
            rig.wait(0.1)
            rig.do("stop")
            (path,) = tmp_path.glob("recordings/*")
            recording = read_recording(path)
            assert replay(recording).not_compared == []
        assert [step.event for step in recording.steps if step.event][:2] == [
            Light("teal"),
            kit.Light(3.0),
        ]
        with pytest.raises(RecordingError, match="needs the device type 'eye'"):
            read_recording(path)


def fail(*_):
    raise RuntimeError("oops")


class BadClaims(Plain):
    class Settings(DeviceSettings, frozen=True):
        claims = fail


@pytest.mark.parametrize("driver", ["nowhere:Driver", "mine:Light", "mine:BadClaims"])
def test_a_type_that_cannot_be_loaded_is_left_out_and_named(driver):
    with installed_devices(eye=DeviceKind(driver, MODEL)):
        config = load_config(Source(CONFIGS / "tv.toml", ["devices.eye.simulate=true"]))
    assert "eye" not in config.devices
    assert config.warnings[0].startswith("devices.eye is left out: the device type eye")


@pytest.mark.parametrize(
    "method", ["__init__", "set_up", "halt", "end_play", "set_volume", "view", "model"]
)
def test_a_driver_that_raises_is_down_and_the_cabinet_plays_on(tmp_path, monkeypatch, method):
    monkeypatch.setattr(Plain, method, fail, raising=False)
    eye = DeviceKind("mine:Plain", "mine:fail" if method == "model" else MODEL)
    with installed_devices(eye=eye), Rig(tmp_path, "tv", "devices.eye.simulate=true") as rig:
        rig.do("start")
        assert rig.phase == "playing"
        rig.do("stop")
        rig.cabinet.hardware.view("eye")
        assert (health(rig, "eye")["state"], rig.status["last_result"]["outcome"]) == (
            "down",
            "stopped",
        )
        assert "oops" in health(rig, "eye")["detail"]


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("devices.bell.pin=20", "needs a `type`"),
        ("devices.bell.type=coli", "did you mean coil"),
        ("devices.second.type=matrix", "a cabinet has one matrix"),
        ("devices.light.type=coil", "choose another name"),
    ],
)
def test_a_wrong_name_or_type_is_refused_with_the_cure(override, cause):
    with pytest.raises(ConfigError, match=cause):
        load_config(Source(CONFIGS / "tv.toml", [override]))
