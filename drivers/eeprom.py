"""A 24LC32 or larger EEPROM, for the best results. docs/devices/eeprom.md has the format."""

import struct
import zlib
from collections.abc import Generator
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.buses.gatekeeper import Priority
from funfair.drivers.buses.i2c import NoAnswerError
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.core.settings import I2cSettings
from funfair.games.core.events import StoredBests

PAGE = 32  # a 24LC32's; the pages of the larger parts are multiples of it
WRITE_SECONDS = 0.005  # it does not acknowledge while it writes
MOST_WAITS = 5  # some makers' parts are slower

SLOT = 1024
MAGIC = b"FFHS"
VERSION = 1
HEADER = struct.Struct(">4sBIH")  # magic, version, serial number, length of the body
CRC = struct.Struct(">I")
LONGEST_BODY = SLOT - HEADER.size - CRC.size


class EepromSettings(I2cSettings, frozen=True, kw_only=True):
    address: Annotated[int, Meta(ge=0x50, le=0x57)] = 0x50


class Record(NamedTuple):
    serial: int
    slot: int
    bests: dict[str, int]


BLANK = Record(serial=0, slot=1, bests={})


class Eeprom(Driver):
    """Reports `StoredBests` after each set-up.

    Records go into two slots by turns, so a cut in mid-write leaves the one before it whole.
    """

    Settings = EepromSettings

    def __init__(self, settings: EepromSettings, board: Board, report: Report) -> None:
        self._i2c = board.i2c(settings, "set `address` as its pins A0 to A2 are strapped")
        super().__init__(self._i2c.bus, report)
        self._stored = BLANK
        self._wanted: dict[str, int] | None = None
        self._prove_writing = False
        self._busy = False

    def store(self, bests: dict[str, int]) -> None:
        self._wanted = dict(bests)
        self.run_once(self._begin, Priority.BULK)

    def set_up(self) -> Steps:
        self._busy = True
        first = yield from self._load(0)
        second = yield from self._load(1)
        self._stored = max(first, second, key=lambda record: record.serial)
        # Here too, so that a chip that cannot be written to stays down.
        yield from self._catch_up()
        self._finish()
        self.report(StoredBests(dict(self._stored.bests)))

    def check(self) -> None:
        if self._busy:
            return
        magic = self._read(self._stored.slot * SLOT, len(MAGIC))
        if self._stored is not BLANK and magic != MAGIC:
            if self._wanted is None:
                self._wanted = self._stored.bests  # so that the next set-up must write them back
            raise DeviceError("the EEPROM has lost its record; check its power and wiring")

    def leave_safe(self) -> Steps:
        return self._catch_up()

    def view(self) -> dict[str, object]:
        return {"bests": self._stored.bests}

    def self_test(self, operator: Operator) -> None:
        operator.say("Writing the best results again, and reading them back.")
        self._prove_writing = True
        self.restart()
        try:
            advice = "it did not keep what was written; tie its WP pin to ground"
            bests = operator.expect(StoredBests, advice, seconds=5).bests
        finally:
            self._prove_writing = False
        operator.say(f"It holds the best results of {', '.join(bests) or 'no game yet'}.")

    def _begin(self) -> None:
        if not self._busy and self._behind:
            self._busy = True
            self.perform(self._catch_up(), self._finish, Priority.BULK)

    def _finish(self) -> None:
        self._busy = False
        self.run_once(self._begin, Priority.BULK)

    @property
    def _behind(self) -> bool:
        return self._wanted not in (None, self._stored.bests)

    def _catch_up(self) -> Steps:
        if not (self._behind or self._prove_writing):
            return
        stored, wanted = self._stored, self._wanted
        record = Record(
            stored.serial + 1, 1 - stored.slot, stored.bests if wanted is None else wanted
        )
        body = msgspec.json.encode(record.bests, order="sorted")
        if len(body) > LONGEST_BODY:
            raise DeviceError(f"the best results take over {LONGEST_BODY} bytes; clear some games'")
        data = HEADER.pack(MAGIC, VERSION, record.serial, len(body)) + body
        data += CRC.pack(zlib.crc32(data))
        for at in range(0, len(data), PAGE):
            yield from self._write_page(record.slot * SLOT + at, data[at : at + PAGE])
        self._stored, self._prove_writing = record, False

    def _load(self, slot: int) -> Generator[float, None, Record]:
        yield from self._until_ready()
        data = self._read(slot * SLOT, HEADER.size)
        magic, version, serial, length = HEADER.unpack(data)
        if magic != MAGIC or length > LONGEST_BODY:
            return BLANK
        end = HEADER.size + length
        while len(data) < end + CRC.size:
            yield 0  # the buttons may be read between two pieces
            data += self._read(slot * SLOT + len(data), min(PAGE // 2, end + CRC.size - len(data)))
        if data[end:] != CRC.pack(zlib.crc32(data[:end])):
            return BLANK
        if version != VERSION:
            raise DeviceError(f"its record is of version {version}; upgrade Funfair to read it")
        return Record(
            serial, slot, msgspec.json.decode(data[HEADER.size : end], type=dict[str, int])
        )

    def _read(self, address: int, count: int) -> bytes:
        # Twice, or noise on the bus would pass for a blank chip, which would then be overwritten.
        first, second = (self._i2c.exchange(address.to_bytes(2), count) for _ in range(2))
        if first != second:
            raise DeviceError("the EEPROM reads differently each time; check its wiring")
        return first

    def _write_page(self, address: int, data: bytes) -> Steps:
        yield from self._until_ready()
        self._i2c.exchange(address.to_bytes(2) + data)
        yield WRITE_SECONDS
        yield from self._until_ready()
        if self._i2c.exchange(address.to_bytes(2), len(data)) != data:
            raise DeviceError(
                "the EEPROM did not keep what was written; tie its WP pin to ground, "
                "and check that it is a 24LC32 or larger"
            )
        yield 0

    def _until_ready(self) -> Steps:
        for waits_left in reversed(range(MOST_WAITS)):
            try:
                self._i2c.exchange(bytes(2), 1)
                return
            except NoAnswerError:
                if not waits_left:
                    raise
            yield WRITE_SECONDS
