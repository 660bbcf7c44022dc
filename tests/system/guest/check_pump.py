"""The daemon dies or freezes with the balloon half full and the pump running.

The kernel's trace says when each line changed, and which process changed it.
"""

import os
import re
import signal
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from guest import (
    WIRING,
    await_successor,
    call,
    is_high,
    journal,
    press,
    restart,
    shell,
    status,
    unit,
    until,
)

START, PUMP, VALVE = 7, 19, 25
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
    base = int(re.search(r"gpiochip0: GPIOs (\d+)", Path("/sys/kernel/debug/gpio").read_text())[1])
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


def kill(pid):
    os.kill(int(pid), signal.SIGKILL)


def stop(pid):
    os.kill(int(pid), signal.SIGSTOP)


def freeze(pid):
    """Unlike a stopped process, one in the freezer does not even heed the watchdog's SIGABRT."""
    freezer = Path("/sys/fs/cgroup/system.slice/funfair.service/freezer")
    freezer.mkdir()
    (freezer / "cgroup.freeze").write_text("1")
    (freezer / "cgroup.procs").write_text(pid)


@pytest.mark.parametrize("mishap", [kill, stop, freeze])
def test_safe_off_drives_the_pump_low(mishap):
    pid = pump_to_half()

    began = time.monotonic()
    mishap(pid)
    until(lambda: not is_high(PUMP), step=0.2)
    await_successor(pid)

    first = next(write for write in writes_since(began) if write.pin == PUMP and not write.high)
    said = [entry["MESSAGE"] for entry in journal(f"_PID={first.pid}")]
    assert f"safe-off: pump (GPIO{PUMP}) driven low" in said
    # The usual watchdog would take at least four seconds to notice.
    assert first.time - began < 4
    print(f"{mishap.__name__} to low: {first.time - began:.2f} s")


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
    DROP_IN.parent.mkdir()
    DROP_IN.write_text("[Service]\nExecStopPost=\nRestart=no\n")
    shell("systemctl daemon-reload")

    kill(pump_to_half())
    until(lambda: unit("ActiveState") == "failed")
    time.sleep(1)
    ran_on = is_high(PUMP)
    DROP_IN.unlink()
    shell("systemctl daemon-reload && systemctl start funfair")

    assert ran_on
    assert not is_high(PUMP), "starting up drives it low"
