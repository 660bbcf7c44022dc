"""The cabinet is stopped, or its daemon dies or freezes, while the pump is running.

The kernel's trace says when each line changed, and which process changed it.
"""

import contextlib
import os
import re
import signal
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from guest import (
    CGROUP,
    WIRING,
    await_successor,
    call,
    hold,
    is_high,
    journal,
    line,
    press,
    restart,
    shell,
    status,
    unit,
    until,
)

START, STOP, PUMP, VALVE = 7, 18, 19, 25
TO_THE_BRINK = 27  # the card that pumps to 99 without a break
VENT_SECONDS = 1.5 * 2
TRACING = Path("/sys/kernel/tracing")
DROP_IN = Path("/run/systemd/system/funfair.service.d/check.conf")


class Write(NamedTuple):
    pid: str
    time: float
    pin: int
    high: bool


def writes_since(moment):
    base = int(re.search(r"gpiochip2: GPIOs (\d+)", Path("/sys/kernel/debug/gpio").read_text())[1])
    lines = re.findall(
        r"-(\d+) +\[.* ([\d.]+): gpio_value: (\d+) set (\d)", (TRACING / "trace").read_text()
    )
    writes = (Write(pid, float(at), int(n) - base, level == "1") for pid, at, n, level in lines)
    return [write for write in writes if write.time >= moment]


@pytest.fixture(scope="module", autouse=True)
def balloon_cabinet():
    (TRACING / "trace_clock").write_text("mono")
    (TRACING / "events/gpio/gpio_value/enable").write_text("1")
    restart(WIRING.with_name("balloon.toml").read_text())
    yield
    restart(WIRING.read_text())


@contextlib.contextmanager
def without_safe_off():
    DROP_IN.parent.mkdir(exist_ok=True)
    DROP_IN.write_text("[Service]\nExecStopPost=\nRestart=no\n")
    shell("systemctl daemon-reload")
    try:
        yield
    finally:
        DROP_IN.unlink()
        shell("systemctl daemon-reload && systemctl start funfair")


def begin_a_game():
    press(START, "playing")
    until(lambda: status()["details"]["state"] == "turn")


def pump_to_half():
    """Returns the daemon's process id."""
    pid = unit("MainPID")
    call("control.Stop")
    begin_a_game()
    call("sim.Set", device="card_reader", value={"code": TO_THE_BRINK})
    until(lambda: status()["details"]["volume"] >= 50)
    assert is_high(PUMP)
    return pid


def lows_since(moment):
    return [write for write in writes_since(moment) if write.pin == PUMP and not write.high]


def is_by_safe_off(write):
    said = [entry["MESSAGE"] for entry in journal(f"_PID={write.pid}")]
    return f"safe-off: pump (GPIO{PUMP}) driven low" in said


def spike(pin, seconds):
    """Ground a line for an instant, in which nothing else runs. Returns how long that was."""
    pull = os.open(line(pin, "pull"), os.O_WRONLY)
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    began = time.monotonic()
    os.pwrite(pull, b"pull-down", 0)
    while time.monotonic() < began + seconds:
        pass
    os.pwrite(pull, b"pull-up", 0)
    lasted = time.monotonic() - began
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
    os.close(pull)
    return lasted


def edges_seen():
    rows = [row.split() for row in Path("/proc/interrupts").read_text().splitlines()]
    return sum(int(row[1]) for row in rows if "irq_sim" in row)


def test_spikes_on_stop_and_start_change_nothing():
    call("control.Stop")
    begin_a_game()
    edges = edges_seen()

    for pin in (STOP, START) * 10:
        assert spike(pin, 50e-6) < 1e-3
        time.sleep(0.1)
        assert status()["phase"] == "playing"

    assert edges_seen() >= edges + 20, "the spikes did reach the kernel"


def test_a_press_of_stop_drives_the_pump_low_within_10_ms():
    pump_to_half()

    began = time.monotonic()
    hold(STOP)

    delay = lows_since(began)[0].time - began
    print(f"stop button to low: {delay * 1000:.1f} ms")
    assert delay < 0.010


def test_the_pumps_pin_is_left_pulled_down():
    shell("systemctl stop funfair")
    line(PUMP, "pull").write_text("pull-up")
    with without_safe_off():
        shell("systemctl start funfair && systemctl stop funfair")
        left = line(PUMP, "pull").read_text(), is_high(PUMP)

    assert left == ("pull-down\n", False)


def kill(pid):
    os.kill(int(pid), signal.SIGKILL)


def stop(pid):
    os.kill(int(pid), signal.SIGSTOP)


def freeze(pid):
    """Unlike a stopped process, one in the freezer does not even heed the watchdog's SIGABRT."""
    freezer = CGROUP / "freezer"
    freezer.mkdir()
    (freezer / "cgroup.freeze").write_text("1")
    (freezer / "cgroup.procs").write_text(pid)


@pytest.mark.parametrize(("mishap", "runs"), [(kill, 5), (stop, 1), (freeze, 1)])
def test_safe_off_drives_the_pump_low(mishap, runs):
    times = sorted(seconds_to_low(mishap) for _ in range(runs))

    print(f"{mishap.__name__} to low: {times[runs // 2]:.3f} s ({times[0]:.3f} to {times[-1]:.3f})")


def seconds_to_low(mishap):
    pid = pump_to_half()

    began = time.monotonic()
    mishap(pid)
    until(lambda: not is_high(PUMP), step=0.2)
    await_successor(pid)

    # A stopped daemon runs for a moment when it is aborted, and may get there first by itself.
    first = next(filter(is_by_safe_off, lows_since(began)))
    # The usual watchdog would take at least four seconds to notice.
    assert first.time - began < 4
    return first.time - began


def test_a_daemon_killed_at_half_full_vents_before_its_next_game():
    pid = pump_to_half()
    kill(pid)
    until(lambda: not is_high(PUMP))
    began = time.monotonic()
    await_successor(pid)

    begin_a_game()
    first_turn = time.monotonic()

    writes = writes_since(began)
    opened = next(write for write in writes if write.high)
    closed = next(w for w in writes if w.pin == VALVE and not w.high and w.time > opened.time)
    assert not [write for write in writes if write.pin == PUMP and write.high]
    assert opened.pin == VALVE
    assert closed.time - opened.time >= VENT_SECONDS - 0.01
    assert closed.time < first_turn
    assert status()["details"]["volume"] == 0


def test_without_safe_off_the_guests_pump_would_run_on():
    """So the checks above can fail: the line does not fall by itself."""
    with without_safe_off():
        kill(pump_to_half())
        until(lambda: unit("ActiveState") == "failed")
        time.sleep(1)
        ran_on = is_high(PUMP)

    assert ran_on
    assert not is_high(PUMP), "starting up drives it low"
