"""What systemd hears: first on a fake clock, then from a live daemon."""

import gc
import os
import platform
import signal
import socket
import sys
import weakref
from importlib.util import find_spec

import pytest

from funfair.daemon.supervisor import Supervisor, systemd_notifier
from funfair.drivers.buses.gatekeeper import Gatekeeper

import needs
import usage
from live import PATIENCE_SECONDS, Daemon
from rig import Rig

FIVE_SECONDS = 5_000_000


class Watch:
    def __init__(self, rig, watchdog_usec):
        self.rig = rig
        self.heard = []
        main = Gatekeeper("main", rig.time)
        main.start()
        self.supervisor = Supervisor(main, self.heard.append, watchdog_usec)
        self.supervisor.cabinet = rig.cabinet
        main.post(self.supervisor.tick)
        rig.wait()

    def during(self, seconds):
        self.heard.clear()
        self.rig.wait(seconds)
        return self.heard

    def hang(self, name, monkeypatch):
        threads = [self.rig.cabinet.game.thread, *self.rig.cabinet.hardware.buses]
        assert name in [thread.name for thread in threads]
        busy_seconds = property(lambda thread: 1.0 if thread.name == name else 0.0)
        monkeypatch.setattr(Gatekeeper, "busy_seconds", busy_seconds)


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "starter") as rig:
        yield rig


@pytest.fixture
def with_a_pump(tmp_path):
    with Rig(tmp_path, "balloon") as rig:
        yield rig


@pytest.fixture
def watch(rig):
    return Watch(rig, FIVE_SECONDS)


def test_an_idle_cabinet_feeds_the_watchdog_each_second_and_says_nothing_else(watch):
    assert watch.heard == ["WATCHDOG=1", "STATUS=maze: idle"]
    assert watch.during(3) == ["WATCHDOG=1"] * 3


def test_the_watchdog_is_not_armed_while_the_daemon_starts(rig):
    heard = []
    supervisor = Supervisor(Gatekeeper("main", rig.time), heard.append, FIVE_SECONDS)
    supervisor.cabinet = rig.cabinet

    supervisor.tick()

    assert heard == ["STATUS=maze: idle"]


@pytest.mark.parametrize("thread", ["game", "gpio"])
def test_a_hung_vital_thread_starves_the_watchdog_until_it_recovers(watch, monkeypatch, thread):
    watch.hang(thread, monkeypatch)
    assert "WATCHDOG=1" not in watch.during(3)

    monkeypatch.undo()
    assert "WATCHDOG=1" in watch.during(1)


def test_another_hung_bus_takes_down_only_its_devices(watch, monkeypatch):
    watch.hang("i2c-1", monkeypatch)

    assert watch.during(1) == ["WATCHDOG=1", "STATUS=maze: idle; down: accelerometer"]


def test_the_status_line_follows_the_game(watch):
    watch.rig.do("start")

    assert "STATUS=maze: playing" in watch.during(1)


def test_the_watchdog_is_short_only_while_the_pump_is_in_use(with_a_pump):
    watch = Watch(with_a_pump, FIVE_SECONDS)
    watch.heard.clear()

    watch.supervisor.devices_in_use({"matrix"})
    assert watch.heard == []
    watch.supervisor.devices_in_use({"matrix", "pump"})
    assert watch.heard == ["WATCHDOG_USEC=1000000"]
    assert watch.during(1).count("WATCHDOG=1") >= 4
    watch.supervisor.devices_in_use(())
    assert watch.heard[-1] == f"WATCHDOG_USEC={FIVE_SECONDS}"


@pytest.mark.parametrize(("watchdog_usec", "feeds"), [(0, 0), (400_000, 10)])
def test_an_owners_own_watchdog_is_kept_even_for_the_pump(with_a_pump, watchdog_usec, feeds):
    rig = with_a_pump
    watch = Watch(rig, watchdog_usec)

    watch.supervisor.devices_in_use({"pump"})

    assert not [message for message in watch.heard if message.startswith("WATCHDOG_USEC")]
    rig.wait(0.01)
    assert watch.during(1) == ["WATCHDOG=1"] * feeds


def test_a_missing_systemd_python_is_reported(monkeypatch, caplog):
    monkeypatch.setenv("NOTIFY_SOCKET", "/nowhere")
    monkeypatch.setitem(sys.modules, "systemd.daemon", None)

    systemd_notifier.__wrapped__()("READY=1")

    assert "systemd-python is missing" in caplog.text


class Manager:
    """The datagram socket on which systemd would listen."""

    def __init__(self, daemon):
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(str(daemon.folder / "notify"))
        self.socket.settimeout(PATIENCE_SECONDS)
        daemon.env |= {"NOTIFY_SOCKET": self.socket.getsockname(), "WATCHDOG_USEC": "5000000"}

    def hears(self, beginning):
        for _ in range(PATIENCE_SECONDS):
            if self.socket.recv(4096).decode().startswith(beginning):
                return True
        return False


def test_a_live_daemon_tells_systemd_of_its_whole_life():
    needs.require(find_spec("systemd") and find_spec("systemd.daemon"), "libsystemd-dev pkg-config")
    daemon = Daemon("maze")
    manager = Manager(daemon)

    with manager.socket, daemon:
        assert manager.hears("READY=1")
        assert manager.hears("STATUS=maze: idle")
        assert manager.hears("WATCHDOG=1")
        daemon.call("Start")
        assert manager.hears("STATUS=maze: playing")
        daemon.process.send_signal(signal.SIGHUP)
        assert manager.hears("RELOADING=1\nMONOTONIC_USEC=")
        assert manager.hears("READY=1")
        daemon.process.terminate()
        assert manager.hears("STOPPING=1")
        manager.socket.close()  # a full queue would hold up the sender
        assert daemon.process.wait(PATIENCE_SECONDS) == 0


def test_a_daemon_that_systemd_no_longer_hears_plays_on_and_ends_tidily():
    needs.require(find_spec("systemd") and find_spec("systemd.daemon"), "libsystemd-dev pkg-config")
    daemon = Daemon("maze")
    Manager(daemon).socket.close()

    with daemon:
        daemon.call("Start")
        assert daemon.call("Status")["phase"] == "playing"
        daemon.process.terminate()
        assert daemon.process.wait(PATIENCE_SECONDS) == 0


def test_a_finished_game_is_freed_but_never_during_a_play(watch, rig):
    gc.disable()
    try:
        title = weakref.ref(rig.game)
        rig.do("start")
        watch.supervisor.devices_in_use(["matrix"])
        rig.wait(2)
        assert title() is not None
        rig.do("stop")
        rig.wait(2)
        assert title() is None
    finally:
        gc.enable()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_what_was_freed_between_things_in_use_goes_back_to_the_system(watch, rig):
    pictures = [bytes([1]) * (64 << 10) for _ in range(1024)]  # 64 MiB
    pictures = pictures[15::16]
    before = usage.data_mib(os.getpid())

    watch.supervisor.devices_in_use([])
    rig.wait(2)

    assert usage.data_mib(os.getpid()) < before - 32
