"""The unmodified smbus2 and spidev, with umockdev in the kernel's place."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from live import PATIENCE_SECONDS
from needs import require

SUPPORT = Path(__file__).parents[2] / "support"
SYSTEM_PYTHON = "/usr/bin/python3"
PACKAGES = "umockdev gir1.2-umockdev-1.0 python3-gi"
PRELUDE = """
import os, types
from pathlib import Path
from funfair.drivers.core.board import Board, Linux
from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.core.settings import I2cSettings

assert os.path.exists("/sys/devices/spidev0.1"), "these would be the machine's own buses"
board = Board(Linux(), types.SimpleNamespace(now=float, launch=id))

def i2c(address, bus=1):
    return board.i2c(I2cSettings(bus=bus, address=address))

def tell(action):
    try:
        print(action().hex(" "))
    except DeviceError as error:
        print(f"{type(error).__name__}: {error}")
"""


@pytest.fixture
def run():
    """Runs a script. Returns the lines that it printed, and the transfers that the kernel saw."""
    require(shutil.which("umockdev-run"), PACKAGES)
    probe = [SYSTEM_PYTHON, "-c", "import gi; gi.require_version('UMockdev', '1.0')"]
    require(subprocess.run(probe, capture_output=True).returncode == 0, PACKAGES)
    command = [SYSTEM_PYTHON, SUPPORT / "kernel_support.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as kernel:
        folder = kernel.stdout.readline().strip()
        assert folder, "the test bed did not start"

        def run(script):
            env = {**os.environ, "LD_PRELOAD": "libumockdev-preload.so.0", "UMOCKDEV_DIR": folder}
            command = [sys.executable, "-c", PRELUDE + script]
            printed = subprocess.check_output(command, env=env, text=True, timeout=PATIENCE_SECONDS)
            kernel.stdin.close()
            return printed.splitlines(), kernel.stdout.read().splitlines()

        yield run
    shutil.rmtree(folder, ignore_errors=True)


def test_i2c_transfers(run):
    printed, transfers = run("""
i2c(0x53).write(0x2D, 0x08)
i2c(0x20).write(0x14, 0x80, 0x05)
tell(lambda: i2c(0x53).read(0x32, 6))
i2c(0x50).exchange(bytes.fromhex("00 10 de ad"))
tell(lambda: i2c(0x50).exchange(bytes.fromhex("00 10"), 2))
""")
    assert printed == ["01 02 03 04 05 06", "01 02"]
    assert transfers == [
        "53 write 2d 08",
        "20 write 14 80 05",
        "53 write 32 read 6",
        "50 write 00 10 de ad",
        "50 write 00 10 read 2",
    ]


def test_i2c_faults_are_explained_and_leak_nothing(run):
    printed, transfers = run("""
i2c(0x53).read(0)
def files():  # the sockets are umockdev's
    return sum(entry.exists() and not entry.is_socket() for entry in Path("/dev/fd").iterdir())
before = files()
tell(lambda: i2c(0x77).read(0))
tell(lambda: i2c(0x77).exchange(b"ab", 1))
tell(lambda: i2c(0x76).read(0))
tell(lambda: i2c(0x53, bus=99).read(0))
tell(lambda: i2c(0x53).read(0))
print(files() - before)
""")
    assert printed == [
        *["NoAnswerError: no answer at 0x77 on /dev/i2c-1; check SDA and SCL"] * 2,
        "DeviceError: Connection timed out at 0x76 on /dev/i2c-1; "
        "shorten the wires or lower i2c_arm_baudrate",
        "DeviceError: /dev/i2c-99 does not exist; turn I2C on with dtparam=i2c_arm=on",
        "01",
        "0",
    ]
    assert transfers == ["53 write 00 read 1"] * 2


def test_spi_transfers_set_their_mode_and_speed(run):
    require(importlib.util.find_spec("spidev"), "gcc python3-dev, and then pip install spidev")
    printed, transfers = run("""
chip = board.spi(0, 1, 1_000_000)
tell(lambda: chip.exchange(bytes.fromhex("01 c0 00")))
chip.send(bytes.fromhex("f8 00") * 2048)
tell(lambda: board.spi(99, 0, 1_000_000).exchange(b"a"))
""")
    assert printed == [
        "01 02 03",
        "DeviceError: /dev/spidev99.0 does not exist; turn SPI on with dtparam=spi=on",
    ]
    assert transfers == [
        "mode 0 at 1000000 exchange 01 c0 00",
        "mode 0 at 1000000 send" + " f8 00" * 2048,
    ]


def test_a_strips_frame_is_never_split_and_safe_off_reaches_a_pca9685(run):
    require(importlib.util.find_spec("spidev"), "gcc python3-dev, and then pip install spidev")
    printed, transfers = run("""
from funfair.daemon.safe_off import stop_chips
tell(lambda: board.spi(0, 1, 2_400_000).send(bytes(4097)))
stop_chips({"pwm": (None, (1, 0x40, 0xFD, 0x10))}, print)
""")
    assert "raise spidev.bufsiz" in printed[0]
    assert (printed[1:], transfers) == (["safe-off: pwm's servos released"], ["40 write fd 10"])
