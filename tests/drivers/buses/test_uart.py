"""The unmodified pyserial, on a pseudo-terminal."""

import os
import select
import termios

import pytest

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.uart import open_linux_serial
from funfair.drivers.core.board import Board, Linux
from funfair.drivers.sound.yx5300 import Mp3Settings, Yx5300

from live import PATIENCE_SECONDS, until


class Adapter:
    """The far end of a port that can be unplugged, as a USB adapter can."""

    def __init__(self, link):
        self.link, self.path = link, str(link)
        self.plug()

    def plug(self):
        self.far, self.near = os.openpty()
        self.link.symlink_to(os.ttyname(self.near))

    def unplug(self):
        self.link.unlink()
        os.close(self.far)
        os.close(self.near)

    def read(self, count):
        data = b""
        while len(data) < count:
            assert select.select([self.far], [], [], PATIENCE_SECONDS)[0]
            data += os.read(self.far, count - len(data))
        return data


@pytest.fixture
def adapter(tmp_path):
    adapter = Adapter(tmp_path / "ttyUSB0")
    yield adapter
    adapter.unplug()


@pytest.fixture
def board():
    board = Board(Linux(), RealTime())
    yield board
    for bus in board.buses.values():
        bus.close()
        bus.closed.result(PATIENCE_SECONDS)


def on(bus, job):
    return bus.submit(job, timeout=PATIENCE_SECONDS).result(PATIENCE_SECONDS)


def test_every_byte_passes_unchanged_both_ways_at_the_right_speed(adapter, board):
    bus, heard, data = board.uart(adapter.path), bytearray(), bytes(range(256))
    on(bus, lambda: bus.open(19200, lambda: heard.extend(bus.read())))
    assert termios.tcgetattr(adapter.near)[4] == termios.B19200
    os.write(adapter.far, data)
    on(bus, lambda: bus.write(data[::-1]))
    assert adapter.read(256) == data[::-1]
    until(lambda: heard == data)


def test_a_port_that_takes_no_more_does_not_hang_its_thread(adapter, board):
    bus = board.uart(adapter.path)
    on(bus, lambda: bus.open(9600, bus.read))
    with pytest.raises(DeviceError, match="cannot write to"):
        on(bus, lambda: bus.write(bytes(1_000_000)))


def test_ports_that_will_not_open_are_explained(adapter, tmp_path):
    with pytest.raises(DeviceError, match="does not exist; plug the adapter in"):
        open_linux_serial(str(tmp_path / "ttyUSB1"), 9600)
    (tmp_path / "plain").touch()
    with pytest.raises(DeviceError, match="cannot open"):
        open_linux_serial(str(tmp_path / "plain"), 9600)
    with open_linux_serial(adapter.path, 9600), pytest.raises(DeviceError, match="another program"):
        open_linux_serial(adapter.path, 9600)


def test_the_mp3_module_is_set_up_again_when_its_adapter_returns(adapter, board):
    def answer_until_the_card_is_selected():
        while (frame := adapter.read(10).hex(" ")) != "7e ff 06 09 00 00 02 fe f0 ef":
            if frame.startswith("7e ff 06 42"):
                os.write(adapter.far, bytes.fromhex("7e ff 06 42 00 02 00 fe b7 ef"))

    mp3 = Yx5300(Mp3Settings(port=adapter.path), board, print)
    mp3.start(lambda: None)
    answer_until_the_card_is_selected()
    adapter.unplug()
    until(lambda: mp3.health.state == "down")
    adapter.plug()
    answer_until_the_card_is_selected()
    assert mp3.health.state == "ok"
