"""XBee 802.15.4: the radio through which a coach commands a boat."""

import threading
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Job, Timer
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import Claim, DeviceSettings, PortPath, port_claims
from funfair.drivers.radio import boat_messages as boats
from funfair.drivers.radio import xbee_frames as wire
from funfair.drivers.radio.boat_orders import Order, Orders
from funfair.games.kit.boats import BoatAvailable

BAUD = 9600
GAP_SECONDS = 0.202  # with exactly 0.2, the two ends of a second could hold a sixth packet
ANSWER_SECONDS = 0.3
STATUS_SECONDS = 0.5
GUARD_SECONDS = 1.1  # "+++" counts only with a second of silence on either side
LOOKOUT_SECONDS = 2.5
LOOKOUT_TEAM = 0  # no coach has it
MOST_RESETS = 2  # in a row, each in place of a packet's status
PROBE = wire.transmit(1, boats.BOATS, bytes(2))  # to boat 0, which does not exist


class RadioSettings(DeviceSettings, frozen=True, kw_only=True):
    port: PortPath = "/dev/ttyUSB1"
    """The XBee's serial port."""
    api_mode: Literal[1, 2] = 1
    """The radio's AP: 2 escapes control bytes. It does not have to match the boats'."""
    pan_id: Annotated[int, Meta(ge=0, le=0xFFFE)] = 0x3332
    """The network's ID, which the boats must share."""
    channel: Annotated[int, Meta(ge=0x0B, le=0x1A)] = 0x0C
    """The channel, which the boats must share. An XBee-PRO has only 0x0C to 0x17."""

    def claims(self) -> Iterator[Claim]:
        return port_claims(self.port)


class Xbee(Driver):
    """Reports `BoatAvailable`, `BoatTaken`, `BoatMorale` and `BoatMutiny`.

    Nothing is ever written to the radio's flash. Between plays it has no address.
    """

    Settings = RadioSettings
    check_seconds = 4.0
    check_seconds_in_use = 1.0

    def __init__(self, settings: RadioSettings, board: Board, report: Report) -> None:
        self._uart = board.uart(settings.port)
        super().__init__(self._uart, report)
        self._settings = settings
        self._reader = wire.FrameReader(settings.api_mode)
        self._orders = Orders()
        self._orders_lock = threading.Lock()
        self._address: int | None = None  # None while the radio is being set up
        self._replies: dict[str, tuple[int, bytes]] = {}  # status and value, by AT command
        self._last_bytes = b""
        self._free_at = 0.0
        self._frame_id = 0
        self._in_flight: dict[int, tuple[Order, Timer]] = {}
        self._next_slot: Timer | None = None
        self._checking: Timer | None = None
        self._resets = 0
        self._counts = {"sent": 0, "undelivered": 0}

    def sign_on(self, team: int) -> None:
        self._change(partial(self._orders.sign_on, team))

    def choose(self, boat: int | None) -> None:
        self._change(partial(self._orders.choose, boat))

    def assert_command(self, colour: str) -> None:
        self._give(boats.ASSERT_COMMAND, boats.TEAM_COLOURS.index(colour))

    def steer(self, speed: int, turn: int) -> None:
        self._give(boats.VELOCITY, boats.pack_velocity(speed, turn))

    def suppress_mutiny(self) -> None:
        self._give(boats.SUPPRESS_MUTINY)

    def jettison(self) -> None:
        self._change(self._orders.jettison)

    def free_digital(self) -> None:
        self._give(boats.FREE_DIGITAL)

    def free_analog(self, percent: int) -> None:
        if abs(percent) > 100:
            raise ValueError(f"the free analog value goes from -100 to 100, not {percent}")
        self._give(boats.FREE_ANALOG, percent & 0xFF)

    def halt(self) -> None:
        self._change(self._orders.halt)

    def end_play(self) -> None:
        self._change(self._orders.sign_off)

    def set_up(self) -> Steps:
        settings = self._settings
        self._address = self._checking = None
        self._uart.open(BAUD, lambda: self.guard(self._receive))
        self._reader = wire.FrameReader(settings.api_mode)
        if not (yield from self._ask(AP=b"")):
            yield from self._leave_transparent_mode()
            yield from self._require(AP=b"")
        if self._replies["AP"][1] != bytes([settings.api_mode]):
            yield from self._require(AP=bytes([settings.api_mode]))
        yield from self._ask(AO=wire.SERIES_1_FRAMES)  # a Series 1 refuses, and has no others
        yield from self._require(
            ID=settings.pan_id.to_bytes(2, "big"),
            CH=bytes([settings.channel]),
            MY=wire.NO_ADDRESS.to_bytes(2, "big"),
        )
        self._address = wire.NO_ADDRESS
        for frame_id in list(self._in_flight):
            self._settle(frame_id, delivered=False)
        self._change(self._orders.keep_only_last_words)  # the others are stale by now

    def check(self) -> None:
        if self._checking is None and self._address is not None:
            self._query_address(tries=3)
            # Only sending can show that its supply has been mended.
            if self._resets > MOST_RESETS and self.bus.now() >= self._free_at:
                self._write(PROBE)
                self._free_at = self.bus.now() + GAP_SECONDS

    def leave_safe(self) -> Steps:
        self.end_play()
        while self._address is not None:
            # Also after the last packet, so that the next daemon's first cannot crowd it.
            if (wait := self._free_at - self.bus.now()) > 0:
                yield wait
            if (order := self._take_order()) is None:
                break
            self._transmit(order, frame_id=0)

    def view(self) -> dict[str, object]:
        return {"team": self._orders.team, "boat": self._orders.boat, **self._counts}

    def self_test(self, operator: Operator) -> None:
        where = f"PAN 0x{self._settings.pan_id:04X}, channel 0x{self._settings.channel:02X}"
        operator.say(f"The radio answers. Listening for boats on {where}.")
        self.sign_on(LOOKOUT_TEAM)
        try:
            heard = sorted({free.boat for free in operator.collect(BoatAvailable, LOOKOUT_SECONDS)})
        finally:
            self.end_play()
        if heard:
            operator.say(f"Boats that are free: {', '.join(map(str, heard))}.")
        else:
            operator.confirm(
                "No free boat was heard. Are they all switched off, or under command?",
                f"give the boat's radio {where}, and an address from 0xAF01 to 0xAF63",
            )

    # Setting up.

    def _ask(self, **values: bytes) -> Generator[float, None, bool]:
        """Send AT commands, and tell whether all were answered."""
        self._replies.clear()
        for name, value in values.items():
            self._write(wire.at_command(name, value))
        return (yield from self._wait(lambda: values.keys() <= self._replies.keys()))

    def _require(self, **values: bytes) -> Steps:
        if not (yield from self._ask(**values)):
            raise self._silence()
        for name, value in values.items():
            if self._replies[name][0] != wire.SUCCESS:
                raise DeviceError(
                    f"the radio refuses AT{name} {value.hex().upper()}; check pan_id and channel, "
                    "and that it has the 802.15.4 firmware"
                )

    def _leave_transparent_mode(self) -> Steps:
        yield GUARD_SECONDS - ANSWER_SECONDS  # the probe's silence counts
        for line in (b"+++", b"ATAP%d\r" % self._settings.api_mode, b"ATCN\r"):
            self._last_bytes = b""
            self._uart.write(line)
            if line == b"+++":
                yield GUARD_SECONDS
            # Go on even with no OK, which may be garbled: in command mode it is deaf to frames.
            yield from self._wait(lambda: b"OK\r" in self._last_bytes)

    def _wait(self, condition: Callable[[], bool]) -> Generator[float, None, bool]:
        deadline = self.bus.now() + ANSWER_SECONDS
        pause = 0.002
        while not condition() and (left := deadline - self.bus.now()) > 0:
            yield min(pause, left + 0.001)
            pause *= 2
        return condition()

    def _query_address(self, tries: int) -> None:
        if not tries:
            raise self._silence()
        self._write(wire.at_command("MY"))
        self._checking = self.later(ANSWER_SECONDS, lambda: self._query_address(tries - 1))

    def _silence(self) -> DeviceError:
        return DeviceError(
            f"no answer on {self._uart.path}; check the XBee's 3.3 V, cross TX and RX, "
            f"and leave it at {BAUD} baud"
        )

    # Sending.

    def _give(self, opcode: int, parameter: int = 0) -> None:
        self._change(partial(self._orders.give, opcode, parameter))

    def _change(self, change: Job) -> None:
        """Not a job, so that the orders are kept up while the radio is down or its bus stuck."""
        with self._orders_lock:
            change()
        self.run_once(self._send_next)

    def _take_order(self) -> Order | None:
        with self._orders_lock:
            return self._orders.take()

    def _send_next(self) -> None:
        orders = self._orders
        if self._address is None:
            return
        if self._next_slot is not None:
            self._next_slot.cancel()
        if self.bus.now() >= self._free_at and (order := self._take_order()) is not None:
            self._frame_id = frame_id = self._frame_id % 255 + 1  # 0 would ask for no status
            timer = self.later(STATUS_SECONDS, lambda: self._settle(frame_id, delivered=False))
            self._in_flight[frame_id] = order, timer
            self._transmit(order, frame_id)
        if orders.waiting:
            self._next_slot = self.later(self._free_at - self.bus.now(), self._send_next)
        elif not self._in_flight:
            self._take_address(orders.team)

    def _transmit(self, order: Order, frame_id: int) -> None:
        self._take_address(order.team)
        data = bytes([order.opcode, order.parameter])
        self._write(wire.transmit(frame_id, boats.BOATS | order.boat, data))
        self._free_at = self.bus.now() + GAP_SECONDS
        self._counts["sent"] += 1

    def _take_address(self, team: int | None) -> None:
        address = wire.NO_ADDRESS if team is None else boats.COACHES | team
        if address != self._address:
            self._address = address
            self._write(wire.at_command("MY", address.to_bytes(2, "big")))
            if self._checking is not None:  # its answer would be the old address
                self._checking.cancel()
                self._checking = None

    def _settle(self, frame_id: int, delivered: bool) -> None:
        if frame_id not in self._in_flight:
            return
        order, timer = self._in_flight.pop(frame_id)
        timer.cancel()
        if not delivered:
            self._counts["undelivered"] += 1
            self._change(partial(self._orders.undelivered, order))
        self.run_once(self._send_next)

    def _write(self, body: bytes) -> None:
        self._uart.write(wire.encode(body, self._settings.api_mode))

    # Receiving.

    def _receive(self) -> None:
        data = self._uart.read()
        self._last_bytes = (self._last_bytes + data)[-256:]
        for body in self._reader.feed(data):
            match tuple(body):
                case wire.RECEIVED, high, low, _signal, _options, *_:
                    self._heard(high << 8 | low, body[5:])
                case wire.TRANSMIT_STATUS, frame_id, status:
                    self._count_resets(0)
                    self._settle(frame_id, delivered=status == wire.SUCCESS)
                case wire.AT_REPLY, _frame_id, first, second, status, *_:
                    self._answered(chr(first) + chr(second), status, body[5:])
                case wire.MODEM_STATUS, wire.HARDWARE_RESET | wire.WATCHDOG_RESET:
                    if self._address is not None:  # some adapters reset it as the port opens
                        self._recover()

    def _heard(self, source: int, data: bytes) -> None:
        boat = boats.team_of(source, boats.BOATS)
        if boat is None or self._orders.team is None or self._orders.boat not in (None, boat):
            return
        if (report := boats.as_report(boat, data)) is not None:
            self.report(report)

    def _answered(self, name: str, status: int, value: bytes) -> None:
        if self._address is None:
            self._replies[name] = status, value
        elif name == "MY" and value and self._checking is not None:
            self._checking.cancel()
            self._checking = None
            if int.from_bytes(value, "big") != self._address:  # it reset, and the news was lost
                self._recover()

    def _recover(self) -> None:
        if self._in_flight:
            self._count_resets(self._resets + 1)
        self.restart()

    def _count_resets(self, resets: int) -> None:
        self._resets = resets
        cause = "it resets whenever it sends; give it a stronger 3.3 V supply"
        self.set_unfit(cause if resets > MOST_RESETS else None)
