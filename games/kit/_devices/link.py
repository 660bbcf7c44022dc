"""The link to another cabinet, by cable or by network."""

from funfair.games.core import checks as check
from funfair.games.core.messages import RESERVED_GAMES, Messages, Vocabulary
from funfair.games.kit._devices.base import Device, Sink
from funfair.games.kit.peer import Peer


class PeerOutput(Device):
    names = ("link", "network")

    def __init__(self, name: str, sink: Sink) -> None:
        super().__init__(name, sink)
        self._words = Vocabulary(RESERVED_GAMES[0])  # until it joins, and so declares its own

    def join(
        self, match: int, game: str, wants_first: bool, messages: Messages | None = None
    ) -> None:
        check.whole_number(match, "a match's number", -(2**63), 2**64 - 1)
        check.text(game, "a game's name")
        self._words = Vocabulary(game, messages)
        declared = () if self._words.reserved else (self._words.messages,)
        self._send("join", match, game, bool(wants_first), *declared)

    def send(self, name: str, *values: int) -> None:
        check.text(name, "a message's name")
        self._words.check(name, values)
        self._send("send", name, *values)

    def send_status(self, paused: bool) -> None:
        self._send("send_status", bool(paused))

    def answer(self, acted_on: bool) -> None:
        self._send("answer", bool(acted_on))

    def finish(self) -> None:
        self._send("finish")

    def quit(self) -> None:
        self._send("quit")


implements: type[Peer] = PeerOutput
