import itertools

import pytest

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority
from funfair.drivers.core.driver import OK, STARTING, Driver

from live import Daemon, until
from rig import FakeTime


class Chip(Driver):
    """Notes what was done to it, and when."""

    sample_seconds = 0.25
    broken = False

    def __init__(self, bus, chip=None):
        super().__init__(bus, lambda *_: None, chip)
        self.done = []
        self.healths = []
        self.start(lambda: self.healths.append(self.health.state))

    def do(self, what):
        self.done.append((what, self.bus.now()))
        if self.broken:
            raise DeviceError("no answer")

    def times(self, what):
        return [when for each, when in self.done if each == what]

    def set_up(self):
        self.do("set up")
        yield 0.125

    def check(self):
        self.do("check")

    def sample(self):
        self.do("sample")

    def leave_safe(self):
        yield 0.125
        self.do("shut down")


@pytest.fixture
def time():
    return FakeTime()


@pytest.fixture
def bus(time):
    bus = Gatekeeper("i2c-1", time)
    bus.start()
    return bus


@pytest.fixture
def chip(time, bus):
    chip = Chip(bus)
    time.wait(1)
    chip.done.clear()
    return chip


def gaps(times):
    return [later - earlier for earlier, later in itertools.pairwise(times)]


def fill_queues(bus):
    for priority in Priority:
        while bus.post(list, priority):
            pass


def test_the_bus_serves_others_while_a_chip_starts_and_its_own_jobs_are_dropped(time, bus):
    chip = Chip(bus)
    chip.run(lambda: chip.do("too early"))
    other = bus.submit(lambda: chip.health)
    time.wait(0.125)
    assert other.result(0) is STARTING
    assert chip.health is OK
    assert not chip.times("too early")


def test_it_samples_and_checks_often_only_while_something_listens(time, chip):
    time.wait(6)
    assert (gaps(chip.times("check")), chip.times("sample")) == ([2, 2], [])
    chip.done.clear()
    chip.listen(True)
    time.wait(1)
    chip.listen(False)
    time.wait(0.9)
    assert (gaps(chip.times("check")), gaps(chip.times("sample"))) == ([0.5], [0.25] * 3)


def test_the_chips_of_one_bus_are_checked_in_one_wake_up(time, bus, chip):
    time.wait(0.3)
    other = Chip(bus)
    time.wait(5)
    assert other.times("check") == chip.times("check") != []


def test_retries_back_off_and_begin_afresh_after_a_recovery(time, chip):
    for _ in range(2):
        chip.broken = True
        chip.done.clear()
        chip.run(chip.check)
        time.wait(4)
        assert chip.health == ("down", "no answer")
        assert gaps([when for _, when in chip.done]) == [0.25, 0.5, 1, 1, 1]
        chip.broken = False
        time.wait(1.125)
    assert chip.healths == ["ok", "down", "ok", "down", "ok"]


def test_timers_end_at_a_failure_but_sampling_returns(time, chip):
    chip.listen(True)
    chip.later(2, lambda: chip.do("stale"))
    chip.every(2, lambda: chip.do("stale"))
    chip.run(lambda: 1 / 0)
    time.wait()
    assert "ZeroDivisionError" in chip.health.cause
    time.wait(5)
    assert not chip.times("stale")
    assert set(gaps(chip.times("sample"))) == {0.25}


def test_run_once_merges_jobs_and_is_not_jammed_by_a_full_queue(time, bus, chip):
    fill_queues(bus)
    chip.run_once(chip.sample)
    time.wait()
    for _ in range(3):
        chip.run_once(chip.sample)
    time.wait()
    assert len(chip.times("sample")) == 1


def test_a_device_shares_the_fate_of_the_chip_that_it_stands_on(time, bus, chip):
    above = Chip(bus, chip)
    time.wait(1)
    chip.broken = True
    time.wait(3)
    assert above.health == ("down", "no answer")
    chip.broken = False
    time.wait(2)
    assert above.healths == ["ok", "down", "ok"]
    assert len(above.times("set up")) == 2


def test_it_comes_back_from_a_hang_in_which_the_queues_filled_up(time, bus, chip):
    fill_queues(bus)
    chip.mark_hung()
    assert "i2c-1 is stuck" in chip.health.cause
    time.wait(1)
    assert chip.health is OK


@pytest.mark.parametrize("crowded", [False, True])
def test_retiring_follows_the_last_commands_and_is_final(time, bus, chip, crowded):
    chip.run(lambda: chip.do("last command"))
    if crowded:
        fill_queues(bus)
    chip.close(lambda: chip.do("retired"))
    time.wait()
    chip.run(chip.sample)
    chip.restart()
    time.wait(5)
    chip.mark_hung()
    time.wait(5)
    assert [what for what, _ in chip.done] == ["last command", "shut down", "retired"]


@pytest.mark.parametrize("known", [False, True])
def test_a_broken_chip_retires_too(time, chip, known):
    chip.broken, retired = True, []
    time.wait(3 * known)
    chip.close(lambda: retired.append(True))
    time.wait(1)
    assert retired == [True]


def test_a_hung_transfer_takes_down_its_own_bus_and_nothing_else():
    def down():
        return {each["name"] for each in daemon.status()["devices"] if each["state"] != "ok"}

    with Daemon("starter", "--set", "devices.light.address=0x29") as daemon:
        until(lambda: not down())
        daemon.call("Start")
        daemon.fault("accelerometer", "hang")
        until(lambda: down() == {"accelerometer", "light"})
        assert "i2c-1 is stuck" in daemon.device("light")["detail"]
        until(lambda: daemon.status()["phase"] == "paused")
        frames = daemon.get("matrix")["frames"]
        daemon.set("buttons", stop=True)
        until(lambda: daemon.status()["phase"] == "idle")
        until(lambda: daemon.get("matrix")["frames"] > frames)
        daemon.fault("accelerometer", "none")
        until(lambda: not down())
