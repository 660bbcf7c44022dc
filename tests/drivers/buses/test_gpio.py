"""The header's chip, and the pin factory on gpiod."""

import errno
import queue
import sys
from types import SimpleNamespace

import pytest
from gpiod.line import Value

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gpio import GpioBus, open_header
from funfair.drivers.buses.gpio_chip import find_header_chip, persistent_outputs_problem

from gpiod_support import Kernel, lgpio_that_tells
from live import PATIENCE_SECONDS
from rig import FakeTime

SOC = "gpio-brcmstb@107d508500"


def find(folder, labels):
    def label_of(path):
        label = labels[int(path.resolve().name.removeprefix("gpiochip"))]
        if label is None:
            raise OSError(errno.EACCES, "Permission denied")
        return label

    for number in labels:
        (folder / f"gpiochip{number}").touch()
    return find_header_chip(folder, label_of).name


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "pinctrl-bcm2711", 4: "ftdi-cbus"}, 0),
        ({0: SOC, 4: "pinctrl-rp1"}, 4),
        ({11: SOC, 12: None, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_by_its_label(tmp_path, labels, number):
    assert find(tmp_path, labels) == f"gpiochip{number}"


def test_a_link_to_the_header_is_passed_over(tmp_path):
    (tmp_path / "gpiochip4").symlink_to("gpiochip5")
    assert find(tmp_path, {5: "pinctrl-rp1"}) == "gpiochip5"


@pytest.mark.parametrize(
    ("labels", "cause"),
    [({}, "no Raspberry Pi header"), ({0: "INT34C5"}, "no Rasp"), ({0: None}, "no permission")],
)
def test_no_other_chip_is_taken_for_the_header(tmp_path, labels, cause):
    with pytest.raises(DeviceError, match=cause):
        find(tmp_path, labels)


@pytest.mark.parametrize(("gpiod", "cause"), [(None, "missing"), (SimpleNamespace(), "version 1")])
def test_a_gpiod_that_will_not_do_is_named(monkeypatch, gpiod, cause):
    monkeypatch.setitem(sys.modules, "gpiod", gpiod)
    with pytest.raises(DeviceError, match=cause):
        open_header()


@pytest.mark.parametrize("module", ["pinctrl_bcm2835", "pinctrl_rp1"])
def test_outputs_that_outlive_their_owner_are_a_problem(tmp_path, module):
    assert persistent_outputs_problem(tmp_path) is None
    switch = tmp_path / f"sys/module/{module}/parameters/persist_gpio_outputs"
    switch.parent.mkdir(parents=True)
    switch.write_text("N\n")
    assert persistent_outputs_problem(tmp_path) is None
    switch.write_text("Y\n")
    assert "boot-settings" in persistent_outputs_problem(tmp_path)


@pytest.fixture
def kernel(monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)  # only a buzzer may need it
    return Kernel(monkeypatch)


@pytest.fixture
def gpio(kernel):
    bus = GpioBus(FakeTime(), open_header)
    yield bus
    close(bus)


def close(bus):
    bus.close()
    bus.step()


def test_a_load_has_its_pull_down_from_first_to_last(kernel, gpio):
    gpio.claim_load(19)
    line = kernel.lines[19]
    assert line.value == Value.INACTIVE
    gpio.write({19: True})
    gpio.claim_load(19)
    assert line.value == Value.ACTIVE
    close(gpio)
    assert line.history == ["input pull_down", "output pull_down", "input pull_down"]
    assert not line.held


@pytest.mark.parametrize(("active_high", "bias"), [(False, "pull_up"), (True, "pull_down")])
def test_a_switchs_edges_arrive_in_order(kernel, gpio, active_high, bias):
    heard = queue.Queue()
    for _ in range(2):  # as when its device is set up again
        gpio.watch_edges(7, lambda closed, _at: heard.put(closed), active_high)
    line = kernel.lines[7]
    assert set(line.history) == {f"input {bias}"}
    for closed in (True, False, True):
        line.move(high=closed == active_high)
        assert gpio.is_closed(7) == closed
    assert [heard.get(timeout=PATIENCE_SECONDS) for _ in range(3)] == [True, False, True]


def test_a_busy_line_is_named_and_taken_once_it_is_free(kernel, gpio):
    kernel.busy = {19}
    with pytest.raises(DeviceError, match=r"cannot use GPIO19 .*busy.* another program"):
        gpio.claim_load(19)
    kernel.busy = set()
    gpio.claim_load(19)
    assert kernel.lines[19].history[-1] == "output pull_down"


def test_a_buzzers_line_goes_to_lgpio_on_the_same_chip(kernel, gpio, monkeypatch):
    with pytest.raises(DeviceError, match="lgpio library is missing"):
        gpio.claim_buzzer(18)
    monkeypatch.setitem(sys.modules, "lgpio", lgpio_that_tells(calls := []))
    gpio.claim_buzzer(18)
    gpio.tone(18, 0)
    assert not kernel.lines[18].held
    assert calls[:2] == [("gpiochip_open", 15), ("gpio_claim_output", "chip", 18, 0, "down")]
    for hz in (440, 0):
        gpio.tone(18, hz)
    assert [call[3:] for call in calls if call[0] == "tx_pwm"] == [(440, 50), (0, 0)]
    assert calls[-1] == ("gpio_write", "chip", 18, 0)


def test_a_read_first_tells_of_each_edge_with_the_kernels_time(kernel, gpio):
    heard = []
    gpio.watch_edges(7, lambda *edge: heard.append(edge))
    edges = [(at % 2 == 0, 5 + at / 4) for at in range(100)]
    for closed, at in edges:
        kernel.lines[7].move(high=not closed, at=at)
    assert not gpio.is_closed(7)
    assert heard == edges
