"""One end of the link: it finds an opponent, and delivers each message once and in order."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol

from funfair.drivers.link.dialect import Dialect, Identity, Introductions
from funfair.drivers.link.outbox import Outbox
from funfair.drivers.link.packets import (
    DECLARED,
    DISCOVERIES,
    FINE,
    NUMBERS,
    PAUSED,
    Command,
    Packet,
    with_token,
)
from funfair.games.core.messages import ANOTHER_VERSION, Messages
from funfair.games.kit import peer

DISCOVERY_SECONDS = 0.25
WAITING_SECONDS = 2.0  # a peer counts as waiting for this long after each discovery
SILENCE_SECONDS = 5.0
NEW_GAME_WAITS_SECONDS = 10.0
LINGER_SECONDS = 30.0  # an idle cabinet resends for this long, and can then sleep
FIRST_BIT = 1 << 23

# Once a game is over, these need nothing more than their ack.
_PARTING = (Command.STATUS, Command.GAME_OVER, Command.QUIT, *DECLARED)


class Waiting(NamedTuple):
    game: str
    wants_first: bool


class Listener(Protocol):
    """What an endpoint tells its owner."""

    def transmit(self, packet: Packet) -> None: ...

    def peer_waiting(self, waiting: Waiting | None) -> None: ...

    def tell(self, event: peer.MatchEvent) -> None: ...


@dataclass
class _Match:
    name: int
    dialect: Dialect
    wants_first: bool
    discovery: Packet | None = None  # None while the last game's packets are still going out
    discovery_at: float = math.inf
    found: bool = False
    paused: bool = False
    heard_at: float = 0.0
    silent: bool = False


class Endpoint:
    """After any other call, and at `next_due`, call `advance`: it does the sending."""

    def __init__(self, listener: Listener, clock: Callable[[], float], chance: Random) -> None:
        self.waiting: Waiting | None = None
        self._listener = listener
        self._clock = clock
        self._chance = chance
        self._match: _Match | None = None
        self._waiting_until = math.inf
        self._introductions = Introductions()
        self._last_discovery: tuple[Packet, Identity] | None = None

        # All this outlives a game.
        self._outbox = Outbox(chance.randrange(NUMBERS))
        self._give_up_at = math.inf
        self._partner: int | None = None  # the token that we acknowledged or played last
        self._parted_at = -math.inf
        self._expected: int | None = None
        self._accepted: int | None = None
        self._offered = False  # whether the game has the expected packet, and owes an answer

    @property
    def settled(self) -> bool:
        """Whether all that was sent has been acknowledged."""
        return not self._outbox

    # What the game asks for.

    def join(
        self, match: int, game: str, wants_first: bool, messages: Messages | None = None
    ) -> None:
        self.quit()
        self._match = _Match(match, Dialect(game, messages), wants_first)
        self._give_up_at = self._clock() + NEW_GAME_WAITS_SECONDS

    def send(self, name: str, *values: int) -> None:
        if self._match and self._match.found:
            self._outbox.add(*self._match.dialect.encode(name, values))

    def send_status(self, paused: bool) -> None:
        if self._match:
            self._match.paused = paused
            if self._match.found:
                self._outbox.add(Command.STATUS, bytes([PAUSED if paused else FINE]))

    def answer(self, acted_on: bool) -> None:
        """About the last message. One that was not acted on is offered again when it is resent."""
        if self._offered and acted_on:
            self._accept()
        self._offered = False

    def finish(self) -> None:
        if self._match:
            self._match = None
            self._parted_at = self._clock()
            self._give_up_at = self._parted_at + LINGER_SECONDS

    def quit(self) -> None:
        match = self._match
        # A peer whose discovery we acknowledged may have begun, though we have not.
        if match and (match.found or (match.discovery and self._hears_partner(match))):
            self._outbox.add(Command.QUIT, bytes([FINE]))
        self.finish()

    # What time brings.

    @property
    def next_due(self) -> float:
        return min(
            self._outbox.next_due,
            self._give_up_at if self._outbox else math.inf,
            self._match.discovery_at if self._match else math.inf,
            self._waiting_until,
        )

    def advance(self) -> None:
        now, match = self._clock(), self._match
        if now >= self._waiting_until:
            self._set_waiting(None)
        if now >= self._give_up_at:
            self._outbox.clear()
        if match and not match.discovery and not self._outbox:
            self._draw_token(match)
            match.discovery_at = now
            self._give_up_at = math.inf
        if match and match.discovery and now >= match.discovery_at:
            match.discovery_at = now + DISCOVERY_SECONDS
            for each in (*match.dialect.introduction(match.discovery.number), match.discovery):
                self._listener.transmit(each)
        if match and match.found and not match.silent and now >= match.heard_at + SILENCE_SECONDS:
            match.silent = True
            self._listener.tell(peer.PeerSilent(match.name, True))
        if packet := self._outbox.due(now):
            self._listener.transmit(packet)

    # What the peer sends.

    def receive(self, packet: Packet) -> None:
        if packet.command in DISCOVERIES:
            self._receive_discovery(packet)
        elif packet.command == Command.INTRODUCTION:
            self._introductions.add(packet)
        elif packet.command == Command.ACK and packet.token:
            self._receive_token(packet)
        elif packet.command == Command.ACK:
            if self._outbox.acknowledge(packet.number):
                self._heard()
        elif packet.number == self._accepted:
            self._heard()
            self._listener.transmit(with_token(Command.ACK, packet.number))
        elif packet.number == self._expected and not self._offered:
            self._heard()
            self._receive_message(packet)

    def _receive_discovery(self, packet: Packet) -> None:
        match = self._match
        own = match.discovery if match else None
        found = bool(match and match.found)
        if match and own and packet.token == own.token:
            if not found:
                self._draw_token(match)
            return

        if (identity := self._introductions.identify(packet)) is None:
            return
        self._last_discovery = packet, identity
        fits = match is not None and identity == match.dialect.identity
        is_partner = packet.token == self._partner
        # The last opponent's keep-alives trail after a game, and are no call for another.
        if not (is_partner and (found or self._clock() < self._parted_at + WAITING_SECONDS)):
            clashes = match and not fits and identity.game == match.dialect.identity.game
            game = ANOTHER_VERSION if clashes else identity.game
            self._set_waiting(Waiting(game, packet.token >= FIRST_BIT))
        if is_partner:
            self._heard()
        elif found:
            return
        else:  # the peer has left our last game behind, so nothing of it matters any more
            self._forget_partner()
        if own and fits:
            self._partner = packet.token
            self._listener.transmit(with_token(Command.ACK, packet.number, own.token))

    def _receive_token(self, ack: Packet) -> None:
        match = self._match
        theirs, identity = self._last_discovery or (None, None)
        if not match or not (own := match.discovery) or ack.number != own.number:
            return
        if match.found and ack.token == self._partner:
            self._heard()
        elif match.found:
            self._part(match, "restarted")
            self._forget_partner()
        # Its messages count from its discovery. If we missed that, another ack will come.
        elif theirs and theirs.token == ack.token and identity == match.dialect.identity:
            match.found, match.heard_at = True, self._clock()
            self._partner = ack.token
            self._expected, self._accepted = (theirs.number + 1) % NUMBERS, None
            self._offered = False
            self._set_waiting(None)
            self._listener.tell(peer.PeerFound(match.name, own.token, ack.token))
            if match.paused:
                self.send_status(paused=True)

    def _receive_message(self, packet: Packet) -> None:
        match = self._match if self._match and self._match.found else None
        if match is None:
            if packet.command in _PARTING:
                self._accept()
            if packet.command == Command.QUIT:
                self._outbox.clear()
        elif packet.command == Command.QUIT:
            self._accept()
            self._part(match, "quit")
        elif packet.command == Command.STATUS:
            self._accept()
            self._listener.tell(peer.PeerStatus(match.name, packet.payload[0] == PAUSED))
        elif message := match.dialect.decode(packet):
            self._offered = True
            self._listener.tell(peer.PeerMessage(match.name, *message))

    def _accept(self) -> None:
        assert self._expected is not None
        self._accepted, self._expected = self._expected, (self._expected + 1) % NUMBERS
        self._listener.transmit(with_token(Command.ACK, self._accepted))

    def _heard(self) -> None:
        if (match := self._match) and match.found:
            match.heard_at = self._clock()
            if match.silent:
                match.silent = False
                self._listener.tell(peer.PeerSilent(match.name, False))

    def _hears_partner(self, match: _Match) -> bool:
        game = match.dialect.identity.game
        return bool(self._partner and self.waiting and self.waiting.game == game)

    def _part(self, match: _Match, how: str) -> None:
        self.finish()
        self._outbox.clear()
        self._listener.tell(peer.PeerLeft(match.name, how))

    def _forget_partner(self) -> None:
        self._outbox.clear()
        self._partner = self._expected = self._accepted = None
        self._offered = False

    def _draw_token(self, match: _Match) -> None:
        token = self._chance.randrange(1, FIRST_BIT) | FIRST_BIT * match.wants_first
        match.discovery = match.dialect.discovery(self._outbox.take_number(), token)

    def _set_waiting(self, waiting: Waiting | None) -> None:
        self._waiting_until = self._clock() + WAITING_SECONDS if waiting else math.inf
        if waiting != self.waiting:
            self.waiting = waiting
            self._listener.peer_waiting(waiting)
