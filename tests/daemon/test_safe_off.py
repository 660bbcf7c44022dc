"""`funfair safe-off`, on a stand-in for the kernel. tests/system runs it on real lines."""

import os
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from gpiod.line import Value

from funfair.daemon.cli import main
from funfair.daemon.safe_off import PINS, leave_note, read_note
from funfair.drivers.buses.gpio_ioctl import drive_and_release
from funfair.drivers.core.pins import Pin
from funfair.drivers.pca9685 import PwmSettings

from gpiod_support import Kernel


def load(pin, simulate=False):
    return SimpleNamespace(safe_off_pin=pin, safe_off_write=None, simulate=simulate)


@pytest.fixture
def kernel(monkeypatch):
    return Kernel(monkeypatch)


def driven_low(kernel):
    return [
        number
        for number, line in kernel.lines.items()
        if (line.history, line.value) == (["output pull_down"], Value.INACTIVE)
    ]


@pytest.fixture
def socket(tmp_path):
    socket = tmp_path / "control.sock"
    leave_note(
        socket, {"pump": load(19), "valve": load(25), "buzzer": load(15), "leds": load(None)}
    )
    return socket


def safe_off(socket):
    return CliRunner().invoke(main, ["safe-off", "--socket", str(socket)])


def test_the_pump_goes_low_first_and_no_other_device_is_touched(kernel, socket):
    result = safe_off(socket)

    assert result.exit_code == 0
    assert driven_low(kernel) == [19, 25, 15]
    assert "pump (GPIO19) driven low" in result.output


def test_a_new_note_replaces_the_old_and_leaves_out_what_is_simulated(socket):
    leave_note(socket, {"pump": load(19, simulate=True), "valve": load(16)})

    assert read_note(socket)[1] == {"valve": 16}


def test_with_no_note_it_touches_nothing(kernel, tmp_path):
    result = safe_off(tmp_path / "gone" / "control.sock")

    assert (result.exit_code, kernel.lines) == (0, {})


def test_a_pin_that_fails_does_not_spare_the_others(kernel, socket):
    kernel.busy = {19}

    result = safe_off(socket)

    assert result.exit_code == 1
    assert "cannot drive pump (GPIO19) low: Device or resource busy" in result.output
    assert driven_low(kernel) == [25, 15]


@pytest.mark.parametrize("spoilt", ["note", "chip"])
def test_when_it_cannot_work_it_says_to_cut_the_power(socket, spoilt, monkeypatch):
    if spoilt == "note":
        Path(f"{socket}{PINS}").write_text("\n{")
    else:
        Path(f"{socket}{PINS}").write_text("\n19 pump")
        monkeypatch.setitem(sys.modules, "gpiod", None)

    result = safe_off(socket)

    assert result.exit_code == 1
    assert "cut the 12 V supply" in result.output


@pytest.mark.parametrize("answers", [True, False])
def test_the_servos_are_released_after_the_loads_are_low(kernel, socket, monkeypatch, answers):
    written = []

    def write(*transfer):
        written.append((transfer, driven_low(kernel), kernel.lines[4].value))
        if not answers:
            raise OSError(121, "Remote I/O error")

    port = SimpleNamespace(write=write, close=lambda: None)
    monkeypatch.setattr("funfair.drivers.buses.i2c.LinuxI2c", {1: port}.get)
    leave_note(socket, {"pwm": PwmSettings(oe_pin=Pin(4)), "bell": load(20)})

    result = safe_off(socket)

    assert written[0] == ((0x40, 0xFD, b"\x10"), [20], Value.ACTIVE)
    assert result.exit_code == (not answers)
    assert ("cannot release pwm's servos" in result.output) != answers


def test_the_kernel_is_asked_as_its_header_file_says(monkeypatch):
    asked = []

    def ioctl(_chip, number, request):
        asked.append((number, request))
        return request[:-4] + os.open(os.devnull, os.O_RDONLY).to_bytes(4, sys.byteorder)

    monkeypatch.setattr("fcntl.ioctl", ioctl)
    drive_and_release(os.devnull, 19, high=False)
    drive_and_release(os.devnull, 4, high=True)

    # The offset, the flags, the attributes' number, kind, values and mask, and the lines' number.
    places = (0, 288, 296, 320, 328, 336, 560)
    fields = [[struct.unpack_from("I", data, at)[0] for at in places] for _, data in asked]
    assert fields == [[19, 0x208, 1, 2, 0, 1, 1], [4, 0x108, 1, 2, 1, 1, 1]]
    assert {(number, len(data)) for number, data in asked} == {(0xC250B407, 592)}


def test_the_unit_imports_next_to_nothing_before_the_pins_are_low(tmp_path):
    (tmp_path / f"control.sock{PINS}").write_text("/dev/gpiochip15\n19 pump")
    script = (
        "import sys; before = set(sys.modules); from funfair.daemon import safe_off;"
        "safe_off.gpio_ioctl.drive_and_release = lambda *_, high: print(*{*sys.modules} - before);"
        f"safe_off.run({str(tmp_path / 'control.sock')!r})"
    )

    loaded = subprocess.check_output([sys.executable, "-I", "-c", script], text=True).split("\n")[0]

    others = {name for name in loaded.split() if not name.startswith("funfair")}
    assert "funfair.daemon.safe_off" in loaded
    assert others <= {"__future__", "fcntl", "struct", "_struct"}
