"""Playing against another cabinet, through the device called "link" or "network".

Most games need only `duel`, which makes these calls for them.
"""

from collections.abc import Mapping, Sequence

from funfair.games.core import checks as check
from funfair.games.core.events import Event, Reading
from funfair.games.core.messages import RESERVED_GAMES, Vocabulary
from funfair.games.core.ports import Port


class Peer(Port):
    """A bad name, an unknown message or a value out of its range raises ValueError."""

    _words = Vocabulary(RESERVED_GAMES[0])  # until it joins, and so declares its own

    def join(
        self,
        match: int,
        game: str,
        wants_first: bool,
        messages: Mapping[str, Sequence[range]] | None = None,
    ) -> None:
        """Look for an opponent. `match` is any number, and comes back in each `MatchEvent`.

        `messages` is as `Duel.messages`. "mastermind" and "simon" need none: theirs are in
        docs/link-protocol.md.
        """
        check.whole_number(match, "a match's number", -(2**63), 2**64 - 1)
        check.text(game, "a game's name")
        self._words = Vocabulary(game, messages)
        declared = () if self._words.reserved else (self._words.messages,)
        self._send("join", match, game, bool(wants_first), *declared)

    def send(self, name: str, *values: int) -> None:
        """Send a message, once `PeerFound` has come. Each arrives once, and in order."""
        check.text(name, "a message's name")
        self._words.check(name, values)
        self._send("send", name, *values)

    def send_status(self, paused: bool) -> None:
        self._send("send_status", bool(paused))

    def answer(self, acted_on: bool) -> None:
        """Call this for each `PeerMessage`. A message that you did not act on comes again."""
        self._send("answer", bool(acted_on))

    def finish(self) -> None:
        """Say that the game has its result. Messages already sent are still delivered."""
        self._send("finish")

    def quit(self) -> None:
        """Leave, and tell the opponent. A play that ends without `finish` does this by itself."""
        self._send("quit")


class PeerWaiting(Reading, frozen=True):
    """The game for which the other cabinet wants an opponent; None if it wants none."""

    game: str | None = None
    wants_first: bool = False


class WaitingOnLink(PeerWaiting, frozen=True):
    pass


class WaitingOnNetwork(PeerWaiting, frozen=True):
    pass


class MatchEvent(Event, frozen=True):
    """An event of one match. If `match` is not the number that you gave `join`, ignore it."""

    match: int


class PeerFound(MatchEvent, frozen=True):
    token: int
    peer_token: int

    @property
    def first(self) -> bool:
        """Whether this cabinet has the first move."""
        return self.token > self.peer_token


class PeerMessage(MatchEvent, frozen=True):
    name: str
    values: tuple[int, ...]


class PeerStatus(MatchEvent, frozen=True):
    paused: bool


class PeerSilent(MatchEvent, frozen=True):
    """The opponent has not been heard for five seconds. With `silent` false, it is heard again."""

    silent: bool


class PeerLeft(MatchEvent, frozen=True):
    how: str
    """Either "quit" or "restarted"."""
