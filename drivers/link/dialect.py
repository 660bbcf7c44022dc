"""How a game's name and its messages become packets, and come back out of them."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from funfair.drivers.link.packets import (
    DECLARED,
    FINE,
    PIECE_BYTES,
    Command,
    Packet,
    with_token,
)
from funfair.games.core.checks import NAME
from funfair.games.core.messages import MESSAGE_BYTES, Messages, Vocabulary, width

INTRODUCTIONS_KEPT = 4  # a late packet of an earlier game must not push out the present one's


class Identity(NamedTuple):
    """Two cabinets meet only if this is the same on both."""

    game: str
    check: bytes = b""
    """Of the declared messages, so that two versions of a game do not misread each other."""


class Dialect:
    def __init__(self, game: str, messages: Messages | None) -> None:
        self._vocabulary = vocabulary = Vocabulary(game, messages)
        self._names = sorted(vocabulary.messages)
        self.identity = Identity(vocabulary.game, b"" if vocabulary.reserved else self._check())

    def discovery(self, number: int, token: int) -> Packet:
        game = self.identity.game
        if self._vocabulary.reserved:
            return with_token(Command[game.upper()], number, token)
        return Packet(Command.DISCOVERY, number, bytes([len(game)]) + token.to_bytes(3, "big"))

    def introduction(self, number: int) -> list[Packet]:
        """What goes ahead of each discovery, to say which game it is for."""
        if self._vocabulary.reserved:
            return []
        text = self.identity.check + self.identity.game.encode()
        pieces = (text[at : at + PIECE_BYTES] for at in range(0, len(text), PIECE_BYTES))
        return [
            Packet(Command.INTRODUCTION, number, bytes([index]) + piece.ljust(PIECE_BYTES, b"\0"))
            for index, piece in enumerate(pieces)
        ]

    def encode(self, name: str, values: Sequence[int]) -> tuple[int, bytes]:
        """A command and its payload."""
        self._vocabulary.check(name, values)
        if self._vocabulary.reserved:
            bare = not self._vocabulary.messages[name.lower()]
            return Command[name.upper()], bytes([FINE] if bare else values)
        payload = b"".join(
            value.to_bytes(width(allowed), "little", signed=_is_signed(allowed))
            for value, allowed in zip(values, self._vocabulary.messages[name], strict=True)
        )
        return DECLARED[self._names.index(name)], payload.ljust(MESSAGE_BYTES, b"\0")

    def decode(self, packet: Packet) -> tuple[str, tuple[int, ...]] | None:
        """None, unless it is a message of this game, with each value in its range."""
        if self._vocabulary.reserved == (packet.command in DECLARED):
            return None
        if self._vocabulary.reserved:
            bare = packet.command in (Command.ACTIVE, Command.INACTIVE)
            return Command(packet.command).name.lower(), () if bare else tuple(packet.payload)
        if (index := DECLARED.index(packet.command)) >= len(self._names):
            return None
        name, values, rest = self._names[index], [], packet.payload
        for allowed in self._vocabulary.messages[name]:
            data, rest = rest[: width(allowed)], rest[width(allowed) :]
            values.append(int.from_bytes(data, "little", signed=_is_signed(allowed)))
            if values[-1] not in allowed:
                return None
        return None if any(rest) else (name, tuple(values))

    def _check(self) -> bytes:
        words: list[object] = []
        for name in self._names:
            words.append(name)
            for allowed in self._vocabulary.messages[name]:
                words += (allowed.start, allowed.stop, allowed.step)
        return zlib.crc32(" ".join(map(str, words)).encode()).to_bytes(4, "big")[-PIECE_BYTES:]


def _is_signed(allowed: range) -> bool:
    return min(allowed[0], allowed[-1]) < 0


class Introductions:
    """Gathers the pieces that the other cabinet sends. One that is lost comes in a later round."""

    def __init__(self) -> None:
        self._pieces: dict[int, dict[int, bytes]] = {}

    def add(self, packet: Packet) -> None:
        pieces = self._pieces[packet.number] = self._pieces.pop(packet.number, {})
        pieces[packet.payload[0]] = packet.payload[1:]
        if len(self._pieces) > INTRODUCTIONS_KEPT:
            del self._pieces[next(iter(self._pieces))]

    def identify(self, discovery: Packet) -> Identity | None:
        """None while a piece is missing."""
        if discovery.command != Command.DISCOVERY:
            return Identity(Command(discovery.command).name.lower())
        pieces, length = self._pieces.get(discovery.number, {}), discovery.payload[0]
        indices = range(1 + -(-length // PIECE_BYTES))
        if not all(index in pieces for index in indices):
            return None
        game = b"".join(pieces[index] for index in indices[1:])[:length].decode("latin-1")
        return Identity(game, pieces[0]) if NAME.fullmatch(game) else None
