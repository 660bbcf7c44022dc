"""What holds for every load, whatever its driver and the game do."""

import sys
from pathlib import Path
from random import Random

import msgspec
import pytest

from funfair.daemon.config.devices import driver_class
from funfair.drivers.kit import DeviceKind, DeviceSettings, Driver, Load, LoadPort, LoadSettings
from funfair.games.core.ports import LEASE_SECONDS
from funfair.games.engine.kinds import BUILT_IN

from careless import Careless
from rig import Rig, installed, installed_devices

ROOT = Path(__file__).parents[3]
CONFIG = ROOT / "tests/released/38f4a8e/configs/balloon.toml"
SMALL = ("devices.pump.fill_seconds=3", "devices.valve.empty_seconds=2", "recordings_megabytes=0")
sys.path.append(str(ROOT / "docs/example/tickets"))
DISPENSER = __import__("ticket_dispenser").KIND
sys.modules["reckless"] = sys.modules[__name__]


class RecklessPort(LoadPort):
    def go(self):
        self._send("go")  # and not `_start`


class Reckless(Load):
    """It switches on at every chance, and never off."""

    Settings = LoadSettings

    def set_up(self):
        self.every(0.02, lambda: self.switch(True))
        return ()

    def go(self):
        self.ask(lambda: self.switch(True))

    def cut_off(self, cause):
        """It does not care."""


MODEL = "funfair.drivers.kit.sim:LoadModel"
OTHERS = {"dispenser": DISPENSER, "reckless": DeviceKind("reckless:Reckless", MODEL, RecklessPort)}
LOADS = [name for name, kind in (BUILT_IN | OTHERS).items() if issubclass(kind.port, LoadPort)]


def table_of(kind):
    """A device called "part", with a free pin for each key that it must have."""
    fields = msgspec.structs.fields(driver_class(kind).Settings)
    required = [field.name for field in fields if field.required]
    pins = (f"{key}={pin}" for key, pin in zip(required, (13, 12, 16), strict=False))
    return [f"devices.part.{each}" for each in (f"type={kind}", *pins)]


class Watched:
    """Follows a load's pin, and notes each rule that it breaks."""

    def __init__(self, rig, name):
        self.broken, self.stalled_at = set(), None
        self._rig, self._model, self._driver = rig, rig.models[name], rig.drivers[name]
        self._vents = name == "valve"
        self._on_since = None
        model = self._model._wire.on_level

        def switched(on):
            self.look()
            self._on_since = rig.time.now() if on else None
            model(on)

        self._model._wire.on_level = switched

    def look(self):
        if self._on_since is None:
            return
        now = self._rig.time.now() - 1e-5
        if now - self._on_since > self._driver.longest_on_seconds:
            self.broken.add("longest time on")
        # The pump's lease counts from the end of its wait for an empty balloon.
        waited_until = getattr(self._driver, "_started_at", None) or 0
        lease_ends = max(self.stalled_at or now, waited_until) + LEASE_SECONDS
        if not self._vents and now > lease_ends:
            self.broken.add("lease")

    def wait(self, seconds, must_be_off=None):
        for _ in range(max(1, round(seconds / 0.02))):
            self._rig.wait(0.02)
            self.look()
            playing = self._rig.phase == "playing"
            if self._model.on and not self._vents and (must_be_off or not playing):
                self.broken.add(must_be_off or "gate")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", LOADS)
def test_no_game_and_no_driver_gets_round_the_rules(tmp_path, kind, seed):
    chance, name = Random(seed), kind if kind in ("pump", "valve") else "part"
    with installed(careless=Careless), installed_devices(**OTHERS):
        table = table_of(kind) if name == "part" else []
        with Rig(tmp_path, CONFIG, "game=careless", *SMALL, *table, seed=seed) as rig:
            load, thread = Watched(rig, name), rig.cabinet.game.thread

            def stall_the_game(meanwhile=lambda: load.wait(0.6)):
                rig.time.gatekeepers.remove(thread)
                load.stalled_at = rig.time.now()
                meanwhile()
                load.stalled_at = None
                rig.time.gatekeepers.append(thread)

            def press_stop():
                rig.set("buttons", stop=True)
                load.wait(0.2, must_be_off="interlock")
                rig.set("buttons", stop=False)
                load.wait(0.2, must_be_off="halt")

            def start_with_stop_held():
                rig.set("buttons", stop=True)
                rig.wait(0.1)
                rig.do("start")
                load.wait(1.5, must_be_off="interlock")
                rig.set("buttons", stop=False)

            for _ in range(14):
                if rig.phase != "playing":
                    load.wait(0.6)
                    rig.press("start")
                load.wait(chance.uniform(0, 2))
                chance.choice(
                    [
                        lambda: load.wait(1),
                        lambda: rig.press("start"),
                        start_with_stop_held,
                        stall_the_game,
                        lambda: stall_the_game(press_stop),
                    ]
                )()
            assert load.broken == set()
            assert rig.models[name].on_seconds > 0


@pytest.mark.parametrize("method", ["halt", "allow", "switch", "stop", "close", "_stop", "_vents"])
def test_a_driver_cannot_replace_a_safeguard(method):
    with pytest.raises(TypeError, match=r"may not override|only the balloon's valve"):
        type("Mine", (Load,), {method: lambda self: None})


@pytest.mark.parametrize("name", ["claims", "safe_off_pin"])
def test_settings_cannot_drop_the_check_of_the_pin_or_its_safe_off(name):
    with pytest.raises(TypeError, match="may not override"):
        type(LoadSettings)("Mine", (LoadSettings,), {name: None})


class SaysSo(Driver):
    class Settings(DeviceSettings, frozen=True):
        is_load = True


@pytest.mark.parametrize(
    "kind",
    [DeviceKind("reckless:SaysSo", MODEL, RecklessPort), DeviceKind("reckless:Reckless", MODEL)],
)
def test_half_a_load_is_refused(kind):
    with installed_devices(half=kind), pytest.raises(TypeError, match="all three"):
        driver_class("half")
