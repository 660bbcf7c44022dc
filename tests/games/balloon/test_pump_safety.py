"""Every way in which a running pump must stop. The driver's own tests have the lease itself."""

import math
import os
import signal
import sys

import pytest

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.supervisor import Supervisor
from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.buses.gpio import GpioBus
from funfair.games.balloon import bellows
from funfair.games.kit import air

from balloon_support import BalloonRig
from live import Daemon, until
from rig import CONFIGS

QUICK_VENT = "devices.valve.empty_seconds=0.1"


@pytest.fixture
def rig(tmp_path):
    """With the pump held on, one second into nine."""
    with BalloonRig(tmp_path, QUICK_VENT) as rig:
        rig.begin().insert("Brink")
        rig.wait(0.6)
        assert rig.pumping
        yield rig


@pytest.fixture
def no_lease(monkeypatch):
    """So that the lease cannot stand in for what is being tested."""
    monkeypatch.setattr(air, "LEASE_SECONDS", math.inf)


@pytest.mark.parametrize(("button", "phase"), [("stop", "idle"), ("start", "paused")])
def test_stop_and_pause_end_it_at_once(no_lease, rig, button, phase):
    rig.set("buttons", **{button: True})
    rig.wait(0.003)  # the filter against spikes

    assert (rig.pumping, rig.phase) == (False, phase)


def test_a_games_exception_ends_it_and_vents(no_lease, rig):
    rig.game.handle = lambda _event: 1 / 0

    rig.wait(0.06)

    assert (rig.pumping, rig.valve_open) == (False, True)
    assert rig.status["last_result"]["outcome"] == "error"


@pytest.mark.parametrize(
    ("device", "seconds"), [("card_reader", 0.03), ("adc", 0.03), ("valve", 0.5), ("buttons", 0.5)]
)
def test_it_stops_when_a_device_goes_down(no_lease, rig, device, seconds):
    rig.fault(device, "absent")
    rig.wait(seconds)

    assert (rig.pumping, rig.phase) == (False, "paused")


def test_a_stuck_game_thread_loses_the_lease_and_then_says_why(rig):
    thread, before = rig.cabinet.game.thread, rig.get("pump")["on_seconds"]

    rig.time.gatekeepers.remove(thread)
    rig.wait(5)
    assert 0.2 <= rig.get("pump")["on_seconds"] - before <= 0.25001

    rig.time.gatekeepers.append(thread)
    rig.wait(1)
    assert rig.status["paused_because"] == "pump cut off: game too slow"
    rig.do("resume")
    rig.reach("turn")
    assert (rig.details["volume"], rig.balloon) == (99, pytest.approx(99, abs=0.01))


@pytest.mark.parametrize(
    ("rests", "because"), [(True, None), (False, "pump cut off: ran too long")]
)
def test_the_game_rests_between_strokes_or_the_limit_would_pause_it(
    tmp_path, monkeypatch, rests, because
):
    if not rests:
        monkeypatch.setattr(bellows, "REST_SECONDS", 0)
    settings = ("devices.pump.max_on_seconds=11", "games.balloon.finale=30")
    with BalloonRig(tmp_path, QUICK_VENT, *settings, "games.balloon.inflate_scale=2.5") as rig:
        rig.begin().insert("Gust")
        rig.until(lambda: rig.details["state"] == "turn", seconds=20)
        rig.insert("Puff")
        rig.until(lambda: rig.phase != "playing", seconds=20)

        assert rig.status["paused_because"] == because


def test_the_valve_is_shut_when_the_cabinet_is_left_alone(tmp_path):
    with BalloonRig(tmp_path) as rig:
        rig.wait(20)
        assert not rig.valve_open
        rig.begin().act("Gust")
        rig.do("stop")
        rig.wait(11.3)
        assert not rig.valve_open


def test_starting_up_drives_the_pump_low_before_any_other_pin(tmp_path, monkeypatch):
    touched, claim = [], GpioBus._pin

    def find_it_high(bus, number):
        if not touched:
            bus._factory = bus._open_factory()
            bus._factory.wires[19].drive(True)
        touched.append(number)
        return claim(bus, number)

    monkeypatch.setattr(GpioBus, "_pin", find_it_high)
    with BalloonRig(tmp_path) as rig:
        assert list(dict.fromkeys(touched))[:2] == [19, 25]
        assert rig.get("pump") == {"on": False, "on_seconds": 0, "balloon": 0}


def test_the_watchdog_is_a_second_from_before_the_first_stroke_to_the_title(tmp_path):
    with BalloonRig(tmp_path, QUICK_VENT) as rig:
        told = []
        supervisor = Supervisor(Gatekeeper("main", rig.time), told.append, 5_000_000)
        supervisor.cabinet = rig.cabinet
        rig.cabinet.game.host._on_listen = supervisor.devices_in_use

        rig.do("start")
        assert told == ["WATCHDOG_USEC=1000000"]
        rig.do("stop")
        assert told[1:] == ["WATCHDOG_USEC=5000000"]


def test_the_unit_kills_a_frozen_daemon_quickly_and_then_runs_safe_off():
    lines = (CONFIGS.parent / "systemd" / "funfair.service").read_text().splitlines()

    assert "TimeoutAbortSec=1" in lines
    assert [line for line in lines if line.startswith("ExecStopPost=") and "safe_off.run(" in line]


@pytest.mark.parametrize("device", ["pump", "valve"])
@pytest.mark.parametrize(
    ("pin", "cause"),
    [
        ("expander.9", "not the expander"),
        *((pin, "while the Pi boots") for pin in (0, 4, 8, 14, 15)),
    ],
)
def test_the_config_refuses_a_pin_that_software_cannot_hold_low(device, pin, cause):
    with pytest.raises(ConfigError, match=f"devices.{device}.pin: .*{cause}"):
        load_config(Source(CONFIGS / "funfair.toml", [f"devices.{device}.pin={pin}"]))


@pytest.mark.parametrize("setting", ["max_on_seconds=10.9", "fill_seconds=12.3"])
def test_the_config_refuses_a_slowest_fill_beyond_the_limit(setting):
    with pytest.raises(ConfigError, match="max_on_seconds: the slowest fill takes"):
        load_config(Source(CONFIGS / "balloon.toml", [f"devices.pump.{setting}"]))


def test_the_docs_say_what_software_cannot_cover():
    page = (CONFIGS.parent / "docs" / "pump.md").read_text()

    assert "10 k from gate to ground" in page
    assert "switch in the 12 V line" in page


# The daemon with no lease, and with each edge of the pump's pin in a log that outlives it.
WATCHED = """
import os
from funfair.daemon.cli import main
from funfair.games.balloon import bellows
from funfair.drivers.sim.air.pump import PumpModel
from funfair.drivers.core import load

def switched(model, on, original=PumpModel.switched):
    original(model, on)
    os.write(2, b"pump pin: %d\\n" % on)

load.LEASE_SECONDS = 1000
PumpModel.switched = switched
main()
"""
PUMPS_BY_ITSELF = [
    f"--set={setting}"
    for setting in (
        QUICK_VENT, "devices.pump.fill_seconds=90", "devices.pump.max_on_seconds=120",
        "games.balloon.players=2", "games.balloon.mode=provocation",
    )
]  # fmt: skip


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT, signal.SIGQUIT, "reload"])
def test_a_signal_or_a_reload_stops_it(how):
    daemon = Daemon("balloon", *PUMPS_BY_ITSELF)
    daemon.command[:1] = [sys.executable, "-P", "-c", WATCHED]
    with daemon:
        daemon.call("Start")
        until(lambda: daemon.get("pump")["on"])

        if how == "reload":
            daemon.call("Reload")
            until(lambda: not daemon.get("pump")["on"], seconds=20)  # the stroke would take 36
        else:
            assert daemon.end(how) == 0

        assert daemon.log.rpartition("pump pin: ")[2][0] == "0"


def test_ctrl_z_stops_it_before_the_daemon_is_suspended():
    daemon = Daemon("balloon", *PUMPS_BY_ITSELF)
    daemon.command[:1] = [sys.executable, "-P", "-c", WATCHED]
    with daemon:
        daemon.call("Start")
        until(lambda: daemon.get("pump")["on"])
        daemon.process.send_signal(signal.SIGTSTP)
        try:
            assert os.WIFSTOPPED(os.waitpid(daemon.process.pid, os.WUNTRACED)[1])
            assert daemon.log.rpartition("pump pin: ")[2][0] == "0"
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        assert daemon.status()["paused_because"] == "suspended"


def test_air_that_went_in_while_the_cabinet_was_frozen_is_counted(rig):
    rig.until(lambda: rig.balloon > 97)
    rig.time._now += 0.8
    rig.wait(2)
    assert rig.details["volume"] > 104
    assert rig.details["loser"] == 1


def test_a_limit_below_full_still_ends_the_game(tmp_path):
    with BalloonRig(tmp_path, QUICK_VENT, "devices.pump.max_fill_percent=60") as rig:
        rig.begin().insert("Brink")
        rig.until(lambda: rig.phase == "paused")
        assert (rig.balloon, rig.status["paused_because"]) == (60, "pump cut off: balloon full")
        rig.do("resume")
        rig.reach("over")


def test_a_daemon_killed_at_half_full_vents_before_its_next_game():
    with Daemon("balloon", f"--set={QUICK_VENT}", "--set=games.balloon.players=2") as daemon:
        for _ in range(2):  # the first life's finished vent must count for nothing in the second
            daemon.set("pump", balloon=50)
            daemon.call("Start")
            until(lambda: daemon.status()["details"]["state"] == "turn")
            assert daemon.get("pump")["balloon"] == 0
            daemon.end(signal.SIGKILL)
            daemon.start()


GPIOD_THAT_ONLY_TELLS = """
from unittest.mock import MagicMock
import gpiod
from funfair.drivers.buses import gpio_chip, gpio_ioctl

def request_lines(chip, lines, consumer):
    for number, settings in lines.items():
        print("line", number, "at", settings.output_value.value)
    return MagicMock()

gpio_chip.find_header_chip = lambda: "header"
gpiod.request_lines = request_lines
gpio_ioctl.drive_and_release = lambda chip, number, high: print("line", number, "at", int(high))
"""


def test_safe_off_finds_the_killed_daemons_pins_whatever_became_of_the_config(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(GPIOD_THAT_ONLY_TELLS)
    config = tmp_path / "funfair.toml"
    config.write_text((CONFIGS / "balloon.toml").read_text())
    real = [f"--real={device}" for device in ("pump", "valve", "buzzer")]
    path = os.pathsep.join(filter(None, (str(tmp_path), os.environ.get("PYTHONPATH"))))
    with Daemon(config, *real, env={"PYTHONPATH": path}) as daemon:
        daemon.end(signal.SIGKILL)
        config.write_text("[devices.pump")

        told = daemon.cli("safe-off").stdout.splitlines()

    assert [line for line in told if line.startswith("line")] == [
        f"line {pin} at 0" for pin in (19, 25, 18)
    ]
