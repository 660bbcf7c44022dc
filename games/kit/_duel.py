"""What Mastermind and Simon share: an opponent, who is another cabinet or the computer."""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal, Protocol, TypeVar

from msgspec import Meta

from funfair.games.kit import peer
from funfair.games.kit._events import Event
from funfair.games.kit._game import Game, GameSettings
from funfair.games.kit._music import Track, tune
from funfair.games.kit._stage import Stage, Timer

OFFER_COMPUTER_SECONDS = 15.0
PRESENCE_SECONDS = 20.0
FOUND_TUNE = tune("C5 G5 C6:2", 0.06)
LEFT_TUNE = tune("G4:2 E4:2 C4:3")

_WAITING = {"link": peer.WaitingOnLink, "network": peer.WaitingOnNetwork}

Message = tuple[str, tuple[int, ...]]


class DuelSettings(GameSettings, frozen=True, kw_only=True):
    opponent: Literal["computer", "link", "network"] = "computer"
    think_seconds: Annotated[float, Meta(ge=0, le=30)] = 1.5

    @property
    def link_devices(self) -> tuple[str, ...]:
        return () if self.opponent == "computer" else (self.opponent,)


class Computer(Protocol):
    """It speaks the same messages as another cabinet does."""

    def hear(self, name: str, values: tuple[int, ...]) -> bool: ...

    def reply(self) -> Message | None:
        """What it says without having to think."""

    def move(self) -> Message | None:
        """Its move, if the turn is its own."""


S = TypeVar("S", bound=DuelSettings)


class Duel(Game[S]):
    """A subclass calls `seek`, and from `begin` on it need not know who its opponent is."""

    name: ClassVar[str]
    """The game's name on the link."""

    def __init__(self, stage: Stage, settings: S) -> None:
        super().__init__(stage, settings)
        self.state = "title"
        self.first: bool | None = None
        self.won: bool | None = None
        self.computer_offered = False
        self._computer: Computer | None = None
        self._thinking = self._wants_first = False
        self._peer: peer.Peer = stage.output(settings.opponent)
        self._match: int | None = None
        self._peer_paused = self._peer_silent = False
        self._sent_at = self._entered_at = 0.0

    # What a subclass adds.

    def make_computer(self, first: bool) -> Computer:
        """`first` says whether the computer has the first move."""
        raise NotImplementedError

    def begin(self, first: bool) -> None:
        """There is an opponent."""
        raise NotImplementedError

    def hear(self, name: str, values: tuple[int, ...]) -> bool:
        """Act on the opponent's message. False means that it does not fit the game as it stands."""
        raise NotImplementedError

    def handle_input(self, event: Event) -> None:
        """Any event of the play that is not about the opponent."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Bring the displays up to date."""
        raise NotImplementedError

    # What a subclass may use.

    @property
    def waiting_peer(self) -> peer.PeerWaiting:
        kind = _WAITING.get(self.settings.opponent)
        return (kind and self.stage.latest(kind)) or peer.PeerWaiting()

    @property
    def rival(self) -> str:
        """What the screens call the opponent."""
        return "cpu" if self._computer or not self.settings.link_devices else "rival"

    @property
    def trouble(self) -> str | None:
        """Why the opponent makes no move, for the screen."""
        if self._match is None:
            return None
        return "link lost" if self._peer_silent else "rival paused" if self._peer_paused else None

    @property
    def seconds_in_state(self) -> float:
        return self.stage.now - self._entered_at

    def enter(self, state: str) -> None:
        if state != self.state:
            self.state, self._entered_at = state, self.stage.now
            self.stage.log(state.replace("_", " "))

    def seek(self, wants_first: bool) -> None:
        def offer_computer() -> None:
            self.computer_offered = self.state == "seeking"

        self._wants_first = wants_first
        if not self.settings.link_devices:
            self.play_computer()
            return
        self.enter("seeking")
        self._match = self.stage.random.getrandbits(31)
        self._peer.join(self._match, self.name, wants_first)
        self.after(OFFER_COMPUTER_SECONDS, offer_computer)

    def play_computer(self) -> None:
        if self._match is not None:
            self._match = None
            self._peer.quit()
        self._computer = self.make_computer(not self._wants_first)
        self._begin(self._wants_first)
        self._prompt(self._computer)

    def send(self, name: str, *values: int) -> None:
        if self._computer is None:
            self._sent_at = self.stage.now
            self._peer.send(name, *values)
        else:
            self._computer.hear(name, values)
            self._prompt(self._computer)

    def end(self, won: bool, score: int | None, track: Track) -> None:
        self.won = won
        self._leave()
        self.stage.mp3.play(track.number)
        self.stage.finish("won" if won else "lost", score)

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Like the stage's, and the displays follow."""

        def act() -> None:
            action()
            self.refresh()

        return self.stage.after(seconds, act)

    def beep(self, notes: tuple[tuple[float, float], ...]) -> None:
        """The opponent's moves arrive during a pause too, which stays quiet."""
        if not self.stage.paused:
            self.stage.buzzer.play(notes)

    # What the engine calls.

    def handle(self, event: Event) -> None:
        if not isinstance(event, peer.MatchEvent):
            self.handle_input(event)
            self._show_presence(event)
        elif event.match == self._match:
            self._handle_peer(event)
        self.refresh()

    def pause(self) -> None:
        if self._match is not None:
            self._peer.send_status(True)

    def resume(self) -> None:
        if self._match is not None:
            self._peer.send_status(False)

    def details(self) -> dict[str, object]:
        return {
            "state": self.state,
            "first": self.first,
            "won": self.won,
            "opponent": "computer" if self._computer else self.settings.opponent,
            "opponent_paused": self._peer_paused,
            "opponent_silent": self._peer_silent,
            "computer_offered": self.computer_offered,
            "peer_waits_for": self.waiting_peer.game,
        }

    def _handle_peer(self, event: peer.MatchEvent) -> None:
        stage = self.stage
        match event:
            case peer.PeerFound():
                stage.notice_player()
                self.beep(FOUND_TUNE)
                self._begin(event.first)
            case peer.PeerMessage(_, name, values):
                if acted_on := self.hear(name, values):
                    stage.notice_player()
                self._peer.answer(acted_on)
            case peer.PeerStatus(_, paused):
                stage.notice_player()
                if paused != self._peer_paused:
                    stage.log("the opponent has paused" if paused else "the opponent plays on")
                self._peer_paused = paused
            case peer.PeerSilent(_, silent):
                stage.log("the link is silent" if silent else "the link is back")
                self._peer_silent = silent
            case peer.PeerLeft(_, how):
                stage.log(f"the opponent has {how}")
                self._leave()
                self.enter("opponent_left")
                stage.mp3.stop()
                self.beep(LEFT_TUNE)
                stage.finish("opponent_left")

    def _begin(self, first: bool) -> None:
        self.first = first
        self.computer_offered = False
        self.stage.log(f"going {'first' if first else 'second'}")
        self.begin(first)

    def _leave(self) -> None:
        self._peer_paused = self._peer_silent = False
        if self._match is not None:
            self._match = None
            self._peer.finish()

    def _show_presence(self, event: Event) -> None:
        """Keep the other cabinet from giving up on a player who takes long over a move."""
        playing = self._match is not None and self.first is not None
        if playing and event.by_player and self.stage.now - self._sent_at > PRESENCE_SECONDS:
            self._sent_at = self.stage.now
            self._peer.send_status(False)

    def _prompt(self, computer: Computer) -> None:
        """It speaks from timers, so never in the middle of the player's move."""

        def reply() -> None:
            while message := computer.reply():
                self.hear(*message)
            if not self._thinking:
                self._thinking = True
                self.after(self.settings.think_seconds, move)

        def move() -> None:
            self._thinking = False
            if self.won is None and (message := computer.move()):
                self.hear(*message)

        self.after(0, reply)
