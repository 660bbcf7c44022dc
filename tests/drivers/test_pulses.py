"""Beams and coin lines: each short pulse is counted once."""

import pytest

from funfair.drivers.buses.gatekeeper import Gatekeeper
from funfair.drivers.core.debounce import Debouncer, Timing
from funfair.drivers.core.pins import Pin

from rig import FakeTime, Parts

PINS = [5, "expander.0", "expander.9", "more.3"]
BOUNCE_MS = [0.3, 0.2, 0.6, 0.4]


def booth(pin, line=4, **keys):
    return Parts(
        expander={"interrupt_pin": 4},
        more={"type": "expander", "address": 0x21, "interrupt_pin": line},
        buttons={"start": "more.0", "stop": "expander.1", "extra": {"coin": pin}} | keys,
    )


def edges_of(count, low_ms, high_ms, bounce_ms=()):
    for pulse in range(count):
        for level, at in ((True, 0), (False, low_ms)):
            at += 1 + pulse * (low_ms + high_ms)
            for index, ms in enumerate([*bounce_ms, 0]):
                yield level == (index % 2 == 0), at / 1000
                at += ms


def send(parts, pin, edges):
    wire = parts.world.wire(Pin.parse(pin))
    for level, at in edges:
        parts.world.thread.call_later(at, lambda level=level: wire.ground(level))


def keep_busy(parts, bus, seconds):
    """The world goes on while this bus does nothing."""
    bus.step = lambda: False
    timers, bus._timers = bus._timers, []
    for _ in range(round(seconds / 0.0005)):
        parts.wait(0.0005)
        timers += bus._timers
        bus._timers = []
    del bus.step
    bus._timers = sorted(timers)


def counted(parts):
    parts.wait(1)
    assert parts.reports == [("press", "coin"), ("release", "coin")] * (len(parts.reports) // 2)
    return len(parts.reports) // 2


@pytest.mark.parametrize("pin", PINS)
@pytest.mark.parametrize("bounce_ms", [(), BOUNCE_MS])
@pytest.mark.parametrize(("low_ms", "high_ms"), [(8, 42), (20, 20), (16, 16), (20, 60)])
def test_each_pulse_counts_once_with_no_setting(pin, low_ms, high_ms, bounce_ms):
    with booth(pin) as parts:
        send(parts, pin, edges_of(12, low_ms, high_ms, bounce_ms))
        assert counted(parts) == 12


def test_a_whole_train_counts_behind_a_busy_gpio_thread():
    with booth(5) as parts:
        send(parts, 5, edges_of(10, 20, 20, BOUNCE_MS))
        keep_busy(parts, parts.board.gpio(), 0.45)
        assert counted(parts) == 10


@pytest.mark.parametrize("pin", PINS[1:])
@pytest.mark.parametrize("line", [4, 6])
@pytest.mark.parametrize("busy_ms", [8.5, 15, 40])
@pytest.mark.parametrize("bounce_ms", [(), BOUNCE_MS])
def test_an_expander_keeps_a_break_that_came_while_its_bus_was_busy(pin, line, busy_ms, bounce_ms):
    with booth(pin, line, sensors=["coin"]) as parts:
        send(parts, pin, edges_of(1, 8, 0, bounce_ms))
        keep_busy(parts, parts.drivers["expander"].bus, busy_ms / 1000)
        assert counted(parts) == 1


@pytest.mark.parametrize("busy_ms", range(3, 19))
def test_a_train_counts_on_a_bus_that_is_nearly_always_busy(busy_ms):
    with booth("expander.0", sensors=["coin"]) as parts:
        send(parts, "expander.0", edges_of(10, 20, 20, BOUNCE_MS))
        for _ in range(420 // busy_ms):
            keep_busy(parts, parts.drivers["expander"].bus, busy_ms / 1000)
            parts.wait(0.0002)
        assert counted(parts) == 10


@pytest.mark.parametrize("pin", PINS)
def test_spikes_are_no_coins(pin):
    with booth(pin, sensors=["coin"]) as parts:
        send(parts, pin, edges_of(20, 0.8, 30))
        assert counted(parts) == 0


@pytest.mark.parametrize("pin", PINS[:2])
def test_a_spike_behind_a_busy_thread_presses_no_button(pin):
    with booth(pin) as parts:
        send(parts, pin, edges_of(1, 1, 0))
        parts.wait(0.0011)
        keep_busy(parts, parts.drivers["expander"].bus if pin != 5 else parts.board.gpio(), 0.02)
        assert counted(parts) == 0


@pytest.mark.parametrize(
    ("timing", "low_ms", "high_ms", "count"),
    [
        ({"filter_ms": 0.2, "settle_ms": 1}, 1, 2, 10),
        ({"filter_ms": 12}, 8, 42, 0),
        ({"settle_ms": 500}, 8, 32, 1),
    ],
)
def test_a_button_has_its_own_timing(timing, low_ms, high_ms, count):
    with booth(5, timing={"coin": timing}) as parts:
        send(parts, 5, edges_of(10, low_ms, high_ms))
        assert counted(parts) == count


def test_with_no_filter_a_press_is_reported_at_its_edge():
    with booth(5, filter_ms=0) as parts:
        parts.world.pi_wires[5].ground(True)
        assert parts.reports == [("press", "coin")]


def test_edges_that_are_told_late_count_by_their_own_times():
    time, heard = FakeTime(), []
    began, bus = time.now(), Gatekeeper("gpio", time)
    debouncer = Debouncer(bus, lambda: False, heard.append, Timing(settle_seconds=0.01))
    bus.now = lambda: began + 1
    for level, at in [*edges_of(5, 20, 20, BOUNCE_MS), (True, 0.5), (False, 0.501)]:
        debouncer.edge(level, began + at)
    assert heard == [True, False] * 5
