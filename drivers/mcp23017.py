"""MCP23017: sixteen more pins on I2C, for buttons, LEDs and digits."""

import contextlib
import math
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Annotated

from msgspec import Meta

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Gatekeeper, Priority, Timer
from funfair.drivers.buses.gpio import GpioBus
from funfair.drivers.core.board import Board
from funfair.drivers.core.contact import OnEdge
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.pins import OUTPUT_ONLY, OWN_CHIP, Pin
from funfair.drivers.core.settings import Claim, I2cSettings, require_pi_pin

# Port A's registers; port B's is the next address.
IODIR = 0x00
IPOL = 0x02
GPINTEN = 0x04
IOCON = 0x0A
GPPU = 0x0C
INTF = 0x0E  # INTCAP and GPIO follow it
GPIO = 0x12
OLAT = 0x14

MIRRORED_OPEN_DRAIN = 0x44
POLL_SECONDS = 0.01
POLL_SECONDS_IN_PLAY = 0.005  # with the spike filter, a stop must still take under 10 ms
BOUNCE_SECONDS = 0.004  # a pulse of unknown length that begins so soon after an edge is bounce
MOST_QUICK_LOOKS = 8  # after these, a shared line that stays low is stuck, and is polled instead
MOST_UNANNOUNCED = 1  # a check may see a change just before its interrupt arrives


class ExpanderSettings(I2cSettings, frozen=True, kw_only=True):
    address: Annotated[int, Meta(ge=0x20, le=0x27)] = 0x20
    interrupt_pin: Pin | None = None
    """The Pi's pin that INTA goes to. Expanders may share one. Left out, the buttons are polled."""
    held_high: tuple[Annotated[int, Meta(ge=0, le=15)], ...] = ()
    """Pins that are kept high, for other chips' reset lines."""

    def claims(self) -> Iterator[Claim]:
        yield from super().claims()
        require_pi_pin("interrupt_pin", self.interrupt_pin, "it tells the Pi to read the expander")
        if self.interrupt_pin:
            yield Claim(self.interrupt_pin, "interrupt_pin", open_drain=True)
        for number in self.held_high:
            yield Claim(Pin(number, OWN_CHIP), "held_high")


class InterruptLine:
    """A Pi pin that any of several expanders pulls low until it has been read."""

    def __init__(self, gpio: GpioBus, number: int) -> None:
        self._gpio = gpio
        self._number = number
        self._listeners: list[Callable[[], object]] = []
        self._chips = 0
        self._looking = False
        self._still_low = 0
        self._fell_at = -math.inf

    @classmethod
    def of(cls, board: Board, number: int) -> "InterruptLine":
        line = board.shared(f"interrupt-{number}", lambda: cls(board.gpio(), number))
        line._chips += 1
        return line

    def watch(self, listener: Callable[[], object]) -> None:
        if listener not in self._listeners:
            self._listeners.append(listener)
        self._gpio.watch_edges(self._number, self._moved)

    def answered(self, bus: Gatekeeper) -> None:
        """One expander may interrupt while another holds the line low, and that makes no edge."""
        if self._chips > 1 and not self._looking:
            self._looking = True
            seconds = 0 if self._still_low < MOST_QUICK_LOOKS else POLL_SECONDS_IN_PLAY
            bus.call_later(seconds, self._look, Priority.URGENT)

    def fell_at(self) -> float:
        """When it last went low."""
        self._gpio.is_closed(self._number)  # its edge may not have been told yet
        return self._fell_at

    def _moved(self, is_low: bool, at: float) -> None:
        self._still_low = 0
        if is_low:
            self._fell_at = at
            self._ring()

    def _look(self) -> None:
        self._looking = False
        with contextlib.suppress(DeviceError):  # the health checks still read the switches
            if self._gpio.is_closed(self._number):
                self._still_low += 1
                self._ring()

    def _ring(self) -> None:
        for listener in self._listeners:
            listener()


class Mcp23017(Driver):
    """Devices add their pins while the cabinet is assembled. Each set-up programs them all."""

    Settings = ExpanderSettings
    serves_others = True

    def __init__(self, settings: ExpanderSettings, board: Board, report: Report) -> None:
        self._i2c = board.i2c(settings, "tie its RESET pin high")
        super().__init__(self._i2c.bus, report)
        pin = settings.interrupt_pin
        self._interrupt = InterruptLine.of(board, pin.number) if pin else None
        self._switches: dict[int, OnEdge] = {}
        self._brief: dict[int, float] = {}  # with when each last interrupted
        self._read_at = -math.inf
        self._pulled_up: set[int] = set()
        self._polling: Timer | None = None
        self._levels = dict.fromkeys(OUTPUT_ONLY, False) | dict.fromkeys(settings.held_high, True)
        self._closed = 0  # a bit for each switch that is closed
        self._unannounced = 0  # changes that only a check has seen, since the last interrupt
        self._holds_resets = bool(settings.held_high)
        self._on_resets_high: list[Callable[[], object]] = []

    def add_switch(self, number: int, on_edge: OnEdge, active_high: bool, brief: bool) -> None:
        """For a `Contact`. The chip has no pull-downs."""
        if number in OUTPUT_ONLY:
            raise DeviceError(f"an expander's pin {number} can only be an output")
        self._switches[number] = on_edge
        if brief and self._interrupt:
            self._brief[number] = -math.inf
        if not active_high:
            self._pulled_up.add(number)

    def add_output(self, number: int, level: bool = False) -> None:
        self._levels[number] = level

    def after_reset_lines_rise(self, restart: Callable[[], object]) -> None:
        """The `held_high` lines float until each set-up, so a chip on one may have been reset."""
        if self._holds_resets:
            self._on_resets_high.append(restart)

    def is_closed(self, number: int) -> bool:
        """From a job on this chip's bus: read the switch now."""
        self._read_switches()
        return bool(self._closed >> number & 1)

    def set_outputs(self, levels: Mapping[int, bool]) -> None:
        """Any thread. The levels are kept, and restored if the chip resets."""
        self._levels.update(levels)
        self.run_once(self._write_latches)

    def write(self, levels: Mapping[int, bool]) -> None:
        """From a job on this chip's bus: change the pins now."""
        self._levels.update(levels)
        latches = self._latches()
        for port in {number // 8 for number in levels}:
            self._i2c.write(OLAT + port, latches[port])

    def set_up(self) -> Steps:
        pulled_up = _ports(self._pulled_up)
        self._i2c.write(IOCON, MIRRORED_OPEN_DRAIN)
        self._write_latches()  # before the directions, or an output would glitch
        self._i2c.write(GPPU, *pulled_up)
        self._i2c.write(IPOL, *pulled_up)  # so that a closed switch reads 1
        self._i2c.write(IODIR, *self._directions())
        self._i2c.write(GPINTEN, *_ports(self._switches))
        if self._switches and self._interrupt:
            self._interrupt.watch(self._interrupted)
        self._catch_up()
        for restart in self._on_resets_high:
            restart()
        return ()

    def check(self) -> None:
        before = self._closed
        self._catch_up()
        if self._interrupt:
            self._unannounced += self._closed != before
            is_dead = self._unannounced > MOST_UNANNOUNCED
            cause = "a press does not move its interrupt line; check INTA and `interrupt_pin`"
            self.set_unfit(cause if is_dead else None)

    def listening_changed(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
        if self._switches and not self._interrupt:
            seconds = POLL_SECONDS_IN_PLAY if self.listening else POLL_SECONDS
            self._polling = self.every(seconds, self._read_switches, Priority.URGENT)

    def leave_safe(self) -> Steps:
        self._write_latches()
        return ()

    def _catch_up(self) -> None:
        self._verify()
        if self._switches:
            self._answer_interrupt()  # also clears an interrupt whose edge was missed
            self._tell()

    def _interrupted(self) -> None:
        self._unannounced = 0
        self.run_once(self._answer_interrupt, Priority.URGENT)

    def _answer_interrupt(self) -> None:
        self._read_switches()
        if self._interrupt:
            self._interrupt.answered(self.bus)

    def _read_switches(self) -> None:
        mask = sum(1 << number for number in self._switches)
        flagged = captured = 0
        began = self.bus.now()
        if self._brief:
            flagged, captured, levels = struct.unpack("<3H", self._i2c.read(INTF, 6))
        else:
            levels = int.from_bytes(self._i2c.read(GPIO, 2), "little")
        last_read, self._read_at = self._read_at, began
        caught = [number for number in self._brief if flagged >> number & 1]
        if levels & mask != self._closed or caught:
            # The chip keeps the levels that it had when it interrupted, and the Pi knows when.
            at = max(last_read, self._interrupt.fell_at()) if caught and self._interrupt else began
            self._verify()  # a chip that has reset reads as if every switch had moved
            for number in caught:
                came_back = not (levels ^ self._closed) >> number & 1
                if not (came_back and at < self._brief[number] + BOUNCE_SECONDS):
                    self._switches[number](bool(captured >> number & 1), min(at, began))
                self._brief[number] = at
            self._closed = levels & mask
            self._tell(began)

    def _tell(self, read_at: float | None = None) -> None:
        """A change that the chip has not timed may be a spike, unless the switch is a brief one."""
        for number, on_edge in self._switches.items():
            on_edge(bool(self._closed >> number & 1), read_at if number in self._brief else None)

    def _verify(self) -> None:
        # It has no ID register, so its own set-up serves as one.
        if self._i2c.read(IODIR, 4) != self._directions() + _ports(self._pulled_up):
            raise DeviceError("the expander lost its set-up; check its power and its RESET pin")

    def _write_latches(self) -> None:
        self._i2c.write(OLAT, *self._latches())

    def _latches(self) -> bytes:
        return _ports(number for number, high in list(self._levels.items()) if high)

    def _directions(self) -> bytes:
        return bytes(0xFF ^ outputs for outputs in _ports(self._levels))


def _ports(pins: Iterable[int]) -> bytes:
    return sum(1 << number for number in pins).to_bytes(2, "little")
