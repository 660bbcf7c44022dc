"""Stands in for the kernel below gpiod, and for lgpio. tests/system has the kernel's own lines."""

import errno
import os
import select
import struct
import time
from pathlib import Path
from types import SimpleNamespace

from gpiod import EdgeEvent, LineSettings
from gpiod.line import Bias, Direction, Edge, Value

BUSES = "funfair.drivers.buses"
EVENT = struct.Struct("<BQ")


class Line:
    """One line's request. `history` has its direction, bias and first level at each change."""

    def __init__(self, number):
        self.number = number
        self.history = []
        self.value = Value.INACTIVE
        self.held = False

    def request(self, config):
        self.fd, self._kernels_end = os.pipe()
        self.held = True
        self.reconfigure_lines(config)
        return self

    def reconfigure_lines(self, config):
        self.settings = settings = config[self.number]
        self.history.append(f"{settings.direction.name} {settings.bias.name}".lower())
        if settings.direction == Direction.OUTPUT:
            self.value = settings.output_value

    def get_value(self, _number):
        return self.value

    def set_value(self, _number, value):
        assert self.held
        assert self.settings.direction == Direction.OUTPUT
        self.value = value

    def move(self, high, at=None):
        self.value = Value(int(high))
        if self.settings.edge_detection == Edge.BOTH:
            kind = EdgeEvent.Type.RISING_EDGE if high else EdgeEvent.Type.FALLING_EDGE
            stamp = time.monotonic() if at is None else at
            os.write(self._kernels_end, EVENT.pack(kind.value, round(stamp * 1e9)))

    def wait_edge_events(self, timeout):
        return bool(select.select([self.fd], [], [], timeout)[0])

    def read_edge_events(self):
        events = EVENT.iter_unpack(os.read(self.fd, 64 * EVENT.size))
        return [EdgeEvent(kind, stamp, self.number, 0, 0) for kind, stamp in events]

    def release(self):
        self.held = False
        os.close(self.fd)
        os.close(self._kernels_end)


class Kernel:
    """A header at /dev/gpiochip15."""

    def __init__(self, monkeypatch):
        self.lines = {}  # in the order of their first request
        self.busy = set()
        monkeypatch.setattr("gpiod.request_lines", self._request)
        monkeypatch.setattr("funfair.drivers.buses.gpiod_pins.get_pi_revision", lambda: 0xD04170)
        for user in ("gpio_chip", "gpio"):
            monkeypatch.setattr(f"{BUSES}.{user}.find_header_chip", lambda: Path("/dev/gpiochip15"))
        monkeypatch.setattr(f"{BUSES}.gpio_ioctl.drive_and_release", self._drive_and_release)

    def _drive_and_release(self, chip, number, high):
        bias = Bias.PULL_UP if high else Bias.PULL_DOWN
        settings = LineSettings(Direction.OUTPUT, bias=bias, output_value=Value(int(high)))
        self._request(chip, {number: settings}, "funfair").release()

    def _request(self, chip, config, consumer, event_buffer_size=None):
        assert (chip, consumer) == ("/dev/gpiochip15", "funfair")
        (number,) = config
        line = self.lines.setdefault(number, Line(number))
        if number in self.busy or line.held:
            raise OSError(errno.EBUSY, "Device or resource busy")
        return line.request(config)


def lgpio_that_tells(calls):
    def told(name):
        return lambda *arguments: calls.append((name, *arguments)) or "chip"

    names = ("gpiochip_open", "gpiochip_close", "gpio_claim_output", "gpio_write", "tx_pwm")
    return SimpleNamespace(error=OSError, SET_PULL_DOWN="down", **{n: told(n) for n in names})
