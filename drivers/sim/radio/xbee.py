"""An XBee 802.15.4 beside a pond. The boats are on the PAN and channel that the config names."""

import math
import re
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from funfair.drivers.radio.xbee import RadioSettings
from funfair.drivers.radio.xbee_frames import FrameReader, encode
from funfair.drivers.sim.core.model import Input, SerialModel, parse
from funfair.drivers.sim.core.world import World
from funfair.drivers.sim.radio.pond import Pond

Team = Annotated[int, Meta(ge=1, le=99)]

FACTORY = {"AP": 0, "ID": 0x3332, "CH": 0x0C, "MY": 0}
ALLOWED = {
    "AP": range(3),
    "ID": range(0x10000),
    "CH": range(0x0B, 0x1B),
    "MY": range(0x10000),
    "AO": range(3),
}
GUARD_SECONDS = 1.0
COMMAND_MODE_SECONDS = 10.0
SIGNAL = 0x28  # -40 dBm


class Conditions(Input):
    """What is left out stays as it is."""

    boats: Annotated[list[Team], Meta(max_length=8)] | None = None
    rival: Team | UnsetType | None = UNSET
    loss_percent: Annotated[float, Meta(ge=0, le=100)] | None = None
    mutiny_seconds: Annotated[float, Meta(ge=1, le=600)] | None = None
    factory_fresh: bool | None = None  # it wakes in transparent mode; saying so resets it
    reset: bool = False


class XbeeModel(SerialModel):
    """Strict: a reset loses all that it was told, and "+++" needs its silences."""

    resets_on_sending = False
    """As on a supply that is too weak for it."""

    def __init__(self, settings: RadioSettings, world: World) -> None:
        super().__init__(world)
        world.serial[settings.port] = self
        self.pond = Pond(world.thread)
        self.pond.radios.append(self)
        self._network = (settings.pan_id, settings.channel)
        self._stored = FACTORY | {"AP": 1}
        self._last_byte_at = -math.inf
        self.power_on()

    def become_newer(self, api_options: int) -> None:
        """An S2C or XBee 3 has AO, and gives the frames of a Series 1 only while that is 2."""
        self._stored["AO"] = api_options
        self.power_on()

    def power_on(self) -> None:
        self._registers = dict(self._stored)
        self._reader = FrameReader(self._registers["AP"])
        self._commands_until = -math.inf

    @property
    def address(self) -> int | None:
        registers = self._registers
        tuned = (registers["ID"], registers["CH"]) == self._network
        return registers["MY"] if tuned and self.fault != "absent" else None

    def set(self, value: dict[str, Any]) -> None:
        wanted, pond = parse(value, Conditions), self.pond
        if wanted.rival is not UNSET:
            if wanted.rival is not None and self.address == 0xBC00 | wanted.rival:
                raise ValueError(f"team {wanted.rival} is this cabinet's own")
            pond.set_rival(wanted.rival)
        if wanted.boats is not None:
            pond.launch(wanted.boats)
        if wanted.loss_percent is not None:
            pond.loss_percent = wanted.loss_percent
        if wanted.mutiny_seconds is not None:
            pond.mutiny_seconds = wanted.mutiny_seconds
        if wanted.factory_fresh is not None:
            self._stored["AP"] = 0 if wanted.factory_fresh else 1
        if wanted.reset or wanted.factory_fresh is not None:
            self.power_on()
            self._reply(0x8A, 0)

    def get(self) -> dict[str, Any]:
        rival = self.pond.rival
        return {
            "boats": [boat.describe() for boat in self.pond.boats],
            "rival": rival and rival.team,
            "loss_percent": self.pond.loss_percent,
            "registers": dict(self._registers),
        }

    def hear(self, source: int, data: bytes) -> None:
        options = 0x02 * (data[0] in (0x21, 0x22))  # those two are broadcast
        if self._registers["AP"] and self._registers.get("AO", 2) != 2:
            self._reply(0x90, *b"\xff" * 8, *source.to_bytes(2, "big"), options, *data)
        elif self._registers["AP"]:
            self._reply(0x81, *source.to_bytes(2, "big"), SIGNAL, options, *data)
        else:
            self.send(data)

    def receive(self, data: bytes, when: float) -> None:
        quiet, self._last_byte_at = when - self._last_byte_at, when
        if when < self._commands_until:
            self._commands_until = when + COMMAND_MODE_SECONDS
            self._obey_line(data)
        elif data == b"+++" and quiet >= GUARD_SECONDS:
            self.world.thread.call_at(when + GUARD_SECONDS, lambda: self._end_guard(when))
        elif self._registers["AP"]:
            for body in self._reader.feed(data):
                self._obey_frame(body)

    def _end_guard(self, began: float) -> None:
        if self._last_byte_at == began:
            self._commands_until = self.world.now() + COMMAND_MODE_SECONDS
            self.send(b"OK\r")

    def _obey_line(self, line: bytes) -> None:
        if line == b"ATCN\r":
            self._commands_until = -math.inf
            status = 0
        elif match := re.fullmatch(rb"AT([A-Z]{2}) ?([0-9A-F]+)\r", line):
            status = self._store(match[1].decode(), int(match[2], 16))
        else:
            status = 1
        self.send(b"ERROR\r" if status else b"OK\r")

    def _obey_frame(self, body: bytes) -> None:
        match tuple(body):
            case 0x01, *_ if self.resets_on_sending:
                self.set({"reset": True})
            case 0x01, frame_id, high, low, _options, _, *_:
                source = self.address
                sent = source is not None and self.pond.transmit(source, high << 8 | low, body[5:])
                if frame_id:
                    self._reply(0x89, frame_id, 0 if sent else 1)
            case 0x08, frame_id, first, second, *value:
                name, answer = chr(first) + chr(second), b""
                if value or name not in self._registers:
                    status = self._store(name, int.from_bytes(value, "big"))
                else:
                    width = 2 if name in ("ID", "MY") else 1
                    status, answer = 0, self._registers[name].to_bytes(width, "big")
                if frame_id:
                    self._reply(0x88, frame_id, first, second, status, *answer)

    def _store(self, name: str, value: int) -> int:
        if name not in self._registers:
            return 2
        if value not in ALLOWED[name]:
            return 3
        self._registers[name] = value
        if name == "AP":
            self._reader = FrameReader(value)
        self.pond.wake()
        return 0

    def _reply(self, *body: int) -> None:
        if api_mode := self._registers["AP"]:
            self.send(encode(bytes(body), api_mode))
