"""Two benches, joined in memory."""

from collections import deque
from typing import Any

from funfair.games.core.messages import ANOTHER_VERSION, Vocabulary
from funfair.games.engine.bench import Bench
from funfair.games.kit import peer

STEP_SECONDS = 0.1
SILENT_STEPS = 50


class Cable:
    """Joins two benches as the link joins two cabinets. Nothing crosses it except in `wait`."""

    def __init__(self, one: Bench, other: Bench) -> None:
        self.cut = False
        """While this is true nothing crosses, and after 5 s the games hear of the silence."""
        self._ends = _End(one), _End(other)
        self._silent_steps = 0

    def wait(self, seconds: float = STEP_SECONDS) -> None:
        """Let time pass on both benches, and carry what they say."""
        while seconds > 1e-9:
            for end in self._ends:
                end.bench.wait(min(seconds, STEP_SECONDS))
            seconds -= STEP_SECONDS
            self._carry()

    def _carry(self) -> None:
        one, other = self._ends
        self._silent_steps = self._silent_steps + 1 if self.cut else 0
        for end in self._ends:
            end.read_calls()
            end.set_silent(self._silent_steps >= SILENT_STEPS)
        if not self.cut:
            one.deliver()
            other.deliver()
            self._introduce()
        one.show_waiting(None if self.cut else other.seeking)
        other.show_waiting(None if self.cut else one.seeking)

    def _introduce(self) -> None:
        one, other = (end.seeking for end in self._ends)
        if one and other and one.fits(other):
            one.partner, other.partner = other, one
            tokens = 2 + 2 * one.wants_first, 1 + 2 * other.wants_first
            one.tell(peer.PeerFound(one.number, *tokens))
            other.tell(peer.PeerFound(other.number, *reversed(tokens)))


class _Match:
    def __init__(
        self, end: "_End", number: int, game: str, wants_first: bool, messages: Any = None
    ) -> None:
        self.end, self.number, self.wants_first = end, number, wants_first
        self.words = Vocabulary(game, messages)
        self.game = end.bench.game
        self.partner: _Match | None = None
        self.inbox: deque[peer.MatchEvent] = deque()
        self.acted_on = self.silent = self.paused = self.told_paused = False

    def fits(self, other: "_Match") -> bool:
        ours, theirs = self.words, other.words
        return ours.game == theirs.game and (ours.reserved or ours.messages == theirs.messages)

    def tell(self, event: peer.MatchEvent) -> None:
        self.end.bench.send(event)
        self.end.read_calls()


class _End:
    def __init__(self, bench: Bench) -> None:
        wired = [name for name in ("link", "network") if name in bench.game.stage.wiring.devices]
        if len(wired) != 1:
            raise ValueError(
                'a cable joins benches that have one link; give each settings={"opponent": "link"}'
            )
        self.bench = bench
        self._device = wired[0]
        self._match: _Match | None = None
        self._calls_read = 0
        self._waiting: tuple[str | None, bool] = None, False

    @property
    def seeking(self) -> _Match | None:
        return self._match if self._match and not self._match.partner else None

    def read_calls(self) -> None:
        calls = self.bench.calls(self._device)
        for method, args in calls[self._calls_read :]:
            self._follow(method, args)
        self._calls_read = len(calls)
        has_ended = self.bench.phase in ("idle", "over")
        if self._match and (self.bench.game is not self._match.game or has_ended):
            self._follow("quit", ())

    def deliver(self) -> None:
        if (match := self._match) is None or match.partner is None:
            return
        if match.partner.paused != match.told_paused:
            match.told_paused = match.partner.paused
            match.tell(peer.PeerStatus(match.number, match.told_paused))
        for _ in range(len(match.inbox)):
            event = match.inbox[0]
            match.acted_on = not isinstance(event, peer.PeerMessage)
            match.tell(event)
            if isinstance(event, peer.PeerLeft):
                self._match = None
            if not match.acted_on or self._match is not match:
                return
            match.inbox.popleft()

    def set_silent(self, silent: bool) -> None:
        if (match := self._match) and match.partner and silent != match.silent:
            match.silent = silent
            match.tell(peer.PeerSilent(match.number, silent))

    def show_waiting(self, theirs: _Match | None) -> None:
        game, ours = theirs.words.game if theirs else None, self._match
        if ours and theirs and game == ours.words.game and not ours.fits(theirs):
            game = ANOTHER_VERSION
        if (waiting := (game, bool(theirs and theirs.wants_first))) != self._waiting:
            self._waiting = waiting
            kind = peer.WaitingOnLink if self._device == "link" else peer.WaitingOnNetwork
            self.bench.send(kind(*waiting))

    def _follow(self, method: str, args: tuple[Any, ...]) -> None:
        match = self._match
        partner = match.partner if match else None
        if match and method == "answer":
            match.acted_on = args[0]
        elif match and method == "send_status":
            if partner and args[0] == match.paused:  # no change, but a sign of life
                partner.inbox.append(peer.PeerStatus(partner.number, match.paused))
            match.paused = args[0]
        elif partner and method == "send":
            partner.inbox.append(peer.PeerMessage(partner.number, args[0], args[1:]))
        elif method in ("join", "quit", "finish"):
            if partner and method != "finish":
                partner.inbox.append(peer.PeerLeft(partner.number, "quit"))
            self._match = _Match(self, *args) if method == "join" else None
