"""The link's packets: nine bytes each, the same on a serial line and in a datagram."""

import functools
import operator
from collections.abc import Container, Iterable
from enum import IntEnum
from typing import NamedTuple

from funfair.games.core.messages import MESSAGE_BYTES, MOST_MESSAGES, MOST_PEGS, RESERVED_MESSAGES

START = 0xAA
LENGTH = 9
NUMBERS = 1 << 16

FINE = 0xE0
PAUSED = 0xE3
PIECE_BYTES = 3  # of an introduction, in each packet


class Command(IntEnum):
    DISCOVERY = 0xB0
    INTRODUCTION = 0xB1
    MASTERMIND = 0xC0  # this game and Simon each have a discovery of their own
    ACTIVE = 0xC1
    INACTIVE = 0xC2
    STATUS = 0xC3
    ACK = 0xC4
    GUESS = 0xC5
    FEEDBACK = 0xC6
    GAME_OVER = 0xC7
    QUIT = 0xC8
    SIMON = 0xD0
    EXTEND = 0xD1
    SLIP = 0xD2


DISCOVERIES = (Command.DISCOVERY, Command.MASTERMIND, Command.SIMON)
DECLARED = range(0x80, 0x80 + MOST_MESSAGES)
"""The commands of the messages that a game declares. Only its `Dialect` knows their ranges."""

_BYTE = range(256)
_WITH_TOKEN = ((FINE,), _BYTE, _BYTE, _BYTE)
# What each byte of a payload may be. Those that a command does not use are zero.
RANGES: dict[int, tuple[Container[int], ...]] = {
    Command.DISCOVERY: (range(1, 33), _BYTE, _BYTE, _BYTE),
    Command.INTRODUCTION: (range(12), _BYTE, _BYTE, _BYTE),
    Command.ACK: _WITH_TOKEN,
    Command.MASTERMIND: _WITH_TOKEN,
    Command.SIMON: _WITH_TOKEN,
    **{Command[name.upper()]: (*each,) or ((FINE,),) for name, each in RESERVED_MESSAGES.items()},
    **dict.fromkeys(DECLARED, (_BYTE,) * MESSAGE_BYTES),
}


class Packet(NamedTuple):
    command: int
    number: int
    payload: bytes
    """Without its padding."""

    @property
    def token(self) -> int:
        """Of a discovery or an ack."""
        return int.from_bytes(self.payload[1:], "big")

    @property
    def in_range(self) -> bool:
        ranges = RANGES[self.command]
        return (
            len(self.payload) == len(ranges)
            and all(map(operator.contains, ranges, self.payload))
            and not (self.command in DISCOVERIES and self.token == 0)
            and not (self.command == Command.FEEDBACK and sum(self.payload) > MOST_PEGS)
        )

    def encode(self) -> bytes:
        body = bytes([self.command]) + self.number.to_bytes(2, "little") + self.payload
        return bytes([START]) + body.ljust(LENGTH - 2, b"\0") + bytes([_xor(body)])


def with_token(command: Command, number: int, token: int = 0) -> Packet:
    return Packet(command, number, bytes([FINE]) + token.to_bytes(3, "big"))


def decode(data: bytes) -> Packet | None:
    """None, unless length, checksum, command, ranges and padding are all right."""
    if len(data) != LENGTH or data[0] != START or _xor(data[1:]) or data[1] not in RANGES:
        return None
    padding_at = 4 + len(RANGES[data[1]])
    packet = Packet(data[1], int.from_bytes(data[2:4], "little"), data[4:padding_at])
    return packet if packet.in_range and not any(data[padding_at:-1]) else None


class PacketReader:
    """Finds the packets in a stream of bytes."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[Packet]:
        stream, packets = self._rest + data, []
        at = stream.find(START)
        while 0 <= at <= len(stream) - LENGTH:
            if packet := decode(stream[at : at + LENGTH]):
                packets.append(packet)
            # Even after a valid one: a cut-off packet can pass as valid with its follower's bytes.
            at = stream.find(START, at + 1)
        self._rest = stream[at:] if at >= 0 else b""
        return packets


def _xor(data: Iterable[int]) -> int:
    return functools.reduce(operator.xor, data, 0)
