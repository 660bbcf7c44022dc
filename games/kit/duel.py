"""A game for two, against another cabinet or the computer. docs/two-cabinets.md is the guide."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, TypeVar

from msgspec import Meta

from funfair.games.core.events import Event, Press, Touch
from funfair.games.core.messages import Vocabulary
from funfair.games.kit import _duel_screens, colours, peer
from funfair.games.kit._canvas import Canvas
from funfair.games.kit._duel_opponents import CabinetOpponent, Computer, ComputerOpponent, Message
from funfair.games.kit._game import Game, GameSettings, Needs
from funfair.games.kit._music import tune
from funfair.games.kit._stage import Stage, Wiring
from funfair.games.kit.screens import Line

__all__ = ["Computer", "Duel", "DuelSettings", "Message"]

_OFFER_COMPUTER_SECONDS = 15.0
_TOGETHER_SECONDS = 2.0  # two cabinets with the same time limit reach it within this
_WAITING = {"link": peer.WaitingOnLink, "network": peer.WaitingOnNetwork}


class DuelSettings(GameSettings, frozen=True, kw_only=True):
    opponent: Literal["computer", "link", "network"] = "computer"
    """A game that has no computer takes "computer" to mean the network, or else the link."""
    think_seconds: Annotated[float, Meta(ge=0, le=30)] = 1.5


_S = TypeVar("_S", bound=DuelSettings)


class Duel(Game[_S]):
    """The base class of a game for two. It plays a cabinet and the computer in the same way."""

    name: ClassVar[str] = ""
    """The game's name on the link. By default it is the class's name, in lower case."""
    messages: ClassVar[Mapping[str, Sequence[range]]] = {}
    """Up to 16 messages, each with a range for each of its values, which must fit in four bytes."""
    buttons: ClassVar[tuple[str, ...]] = ()
    """The buttons that the game needs. They are not used if it overrides `needs`."""
    Settings: ClassVar[type[GameSettings]] = DuelSettings
    shows_result = True

    def __init__(self, stage: Stage, settings: _S) -> None:
        super().__init__(stage, settings)
        self.state = "title"
        """The duel enters "seeking", "playing" and "opponent_left"; a game may add others."""
        self.first: bool | None = None
        self.won: bool | None = None
        self.computer_offered = False
        # Two underscores keep these clear of whatever a subclass calls its own.
        self.__words = Vocabulary(self.name or type(self).__name__, self.messages)
        self.__link = next(iter(self.link_devices(settings, stage.wiring)), None)
        self.__cabinet: CabinetOpponent | None = None
        self.__computer: ComputerOpponent | None = None
        self.__wants_first = self.__spoke_last = False
        self.__start_paused = self.start_pauses
        self.__left_at = 0.0

    # What a subclass adds.

    def begin(self, first: bool) -> None:
        """Set the game up, now that there is an opponent. `first` is true on one side only."""

    def hear(self, name: str, values: tuple[int, ...]) -> bool | None:
        """Act on the opponent's message. Return False to have a cabinet send it again later."""
        raise NotImplementedError

    def handle_input(self, event: Event) -> None:
        """Act on the player's own input. It is called only between `begin` and the end."""

    def draw(self, canvas: Canvas) -> None:
        """Draw the game, from `begin` on. A notice or the result may cover the bottom 7 rows."""

    def make_computer(self, first: bool) -> Computer:
        """Override this to offer a computer opponent. `first` says whether it moves first."""
        raise NotImplementedError

    def refresh(self) -> None:
        """Update the displays, after each event and with a matrix ten times a second.

        By default it calls `draw`.
        """
        canvas, say, now = Canvas(self.stage.wiring.matrix_size), self.stage.say, self.stage.now
        if self.state == "title":
            _duel_screens.title(canvas, say, say(self.title), self.__news, now)
        elif not self.draw_lobby(canvas):
            self.draw(canvas)
            _duel_screens.banner(canvas, self.__banner, now - self.__left_at)
        self.stage.matrix.show(canvas.image)

    @property
    def waits_for_rival(self) -> bool:
        """Whether the player is waiting, and so not idle. By default, whoever sent last waits."""
        return self.__spoke_last

    # What a subclass may use.

    @classmethod
    def link_devices(cls, settings: _S, wiring: Wiring) -> tuple[str, ...]:
        """The device that reaches the opponent. Put it in your `devices` and `on_title`."""
        if settings.opponent != "computer":
            return (settings.opponent,)
        if cls.__has_computer():
            return ()
        return ("network",) if "network" in wiring.devices else ("link",)

    @property
    def waiting_peer(self) -> peer.PeerWaiting:
        return (self.__link and self.stage.latest(_WAITING[self.__link])) or peer.PeerWaiting()

    @property
    def rival(self) -> str:
        """What the screens call the opponent."""
        return self.stage.say("cpu" if self.__computer or not self.__link else "rival")

    @property
    def trouble(self) -> str | None:
        """Why the opponent makes no move, for the screen."""
        if (cabinet := self.__cabinet) is None or not (cabinet.silent or cabinet.paused):
            return None
        return self.stage.say("link lost" if cabinet.silent else "rival paused")

    @property
    def invitation(self) -> str | None:
        """What the other cabinet asks for, for the screen."""
        say, wants = self.stage.say, self.__opponent_wants
        if wants == "another_game":
            return say("rival wants {game}", game=self.waiting_peer.game)
        return wants and say("rival is waiting" if wants == "game" else "rival wants a rematch")

    def enter(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self.stage.log(state.replace("_", " "))

    def seek(self, wants_first: bool) -> None:
        """Find the opponent. `start` does this, unless it is overridden."""
        if self.__cabinet or self.__computer or self.stage.finished:
            raise ValueError("a play seeks its opponent only once")
        self.__wants_first = wants_first
        self.__animate()
        if self.__link is None:
            self.__play_computer()
            return
        self.enter("seeking")
        link = self.stage.device(self.__link, peer.Peer)
        self.__cabinet = cabinet = CabinetOpponent(self.stage, link, self.__give_up)
        link.join(cabinet.match, self.__words.game, wants_first, self.messages)
        if self.__has_computer():
            self.stage.after(_OFFER_COMPUTER_SECONDS, self.__offer_computer)

    def send(self, name: str, *values: int) -> None:
        """Send a message. Each arrives once, and in order. After the end, nothing is sent."""
        self.__words.check(name, values)
        if self.first is None and not self.stage.finished:
            raise ValueError(f"there is no opponent to send {name} to until `begin`")
        self.__spoke_last = True
        if opponent := self.__computer or self.__cabinet:
            opponent.send(name, *values)
        self.__note_waiting()

    def end(self, won: bool | None, score: int | None = None) -> None:
        """End the play on this side; each side must call it. `won=None` is a draw."""
        self.won = won
        self.__leave()
        self.stage.finish("drawn" if won is None else "won" if won else "lost", score)

    def draw_lobby(self, canvas: Canvas) -> bool:
        """Draw the state "seeking" or "opponent_left". In any other state, return False."""
        say, now = self.stage.say, self.stage.now
        if self.state == "seeking":
            _duel_screens.seeking(canvas, say, self.__news, self.computer_offered, now)
        elif self.state == "opponent_left":
            _duel_screens.opponent_left(canvas, say, self.__news, now - self.__left_at)
        return self.state in ("seeking", "opponent_left")

    # What the engine calls.

    @classmethod
    def needs(cls, settings: _S, wiring: Wiring) -> Needs:
        link = cls.link_devices(settings, wiring)
        uses = ("buzzer", "mp3", "digits", "leds")
        return Needs(devices=("matrix", *link), buttons=cls.buttons, uses=uses, on_title=link)

    def show_title(self) -> None:
        self.__animate()
        self.refresh()

    def handle_on_title(self, event: Event) -> None:
        self.refresh()

    def start(self) -> None:
        self.seek(wants_first=self.waiting_peer.game != self.__words.game)
        self.refresh()

    def handle(self, event: Event) -> None:
        cabinet = self.__cabinet
        if isinstance(event, peer.MatchEvent):
            if cabinet and event.match == cabinet.match:
                self.__handle_peer(cabinet, event)
        elif self.state == "seeking":
            if self.computer_offered and (isinstance(event, Touch) or event == Press("start")):
                self.__play_computer()
        elif not self.stage.finished:
            self.handle_input(event)
            if self.__cabinet and self.first is not None and event.by_player:
                self.__cabinet.show_presence()
        self.__note_waiting()
        self.refresh()

    def pause(self) -> None:
        if self.__cabinet:
            self.__cabinet.link.send_status(True)

    def resume(self) -> None:
        if self.__cabinet:
            self.__cabinet.link.send_status(False)

    def details(self) -> dict[str, object]:
        cabinet = self.__cabinet
        return {
            "state": self.state,
            "first": self.first,
            "won": self.won,
            "opponent": "computer" if self.__computer else self.__link or "computer",
            "opponent_paused": bool(cabinet and cabinet.paused),
            "opponent_silent": bool(cabinet and cabinet.silent),
            "opponent_wants": self.__opponent_wants,
            "computer_offered": self.computer_offered,
            "peer_waits_for": self.waiting_peer.game,
        }

    @property
    def _is_held_up(self) -> bool:
        cabinet = self.__cabinet
        return bool(cabinet and (self.first is None or cabinet.silent or cabinet.paused))

    # The duel's own.

    @classmethod
    def __has_computer(cls) -> bool:
        return cls.make_computer is not Duel.make_computer

    @property
    def __opponent_wants(self) -> str | None:
        if (game := self.waiting_peer.game) != self.__words.game:
            return game and "another_game"
        played = self.stage.finished and not self.__computer and self.state != "opponent_left"
        return "rematch" if played else "game"

    @property
    def __news(self) -> list[Line]:
        return [(self.invitation, colours.ORANGE)] if self.invitation else []

    @property
    def __banner(self) -> list[Line]:
        if not self.stage.finished:
            return [(self.trouble, colours.ORANGE)] if self.trouble else []
        say = self.stage.say
        if self.won is False:
            verdict = say("{rival} wins", rival=self.rival)
        else:
            verdict = say("you win!" if self.won else "a draw")
        return [(verdict, colours.YELLOW), *self.__news, (say("start: again"), colours.CYAN)]

    def __animate(self) -> None:
        if "matrix" in self.stage.wiring.devices:
            self.stage.every(_duel_screens.FRAME_SECONDS, self.refresh)

    def __offer_computer(self) -> None:
        if self.state == "seeking":
            self.computer_offered = True
            self.__start_paused, self.start_pauses = self.start_pauses, False
            self.refresh()

    def __play_computer(self) -> None:
        def say(message: Message) -> None:
            self.__words.check(*message)
            self.__hear(message[0], tuple(message[1]))
            self.refresh()

        if self.__cabinet:
            self.__cabinet.link.quit()
            self.__cabinet = None
        computer = self.make_computer(not self.__wants_first)
        self.__computer = ComputerOpponent(self.stage, computer, self.settings.think_seconds, say)
        self.__begin(self.__wants_first)
        self.__computer.prompt()

    def __handle_peer(self, cabinet: CabinetOpponent, event: peer.MatchEvent) -> None:
        match event:
            case peer.PeerFound():
                cabinet.heard()
                self.__beep("C5 G5 C6:2", 0.06)
                self.__begin(event.first)
            case peer.PeerMessage(_, name, values):
                if acted_on := self.__hear(name, values):
                    cabinet.heard()
                cabinet.link.answer(acted_on)
            case peer.PeerStatus(_, paused):
                cabinet.set_paused(paused)
            case peer.PeerSilent(_, silent):
                cabinet.set_silent(silent)
            case peer.PeerLeft(_, how):
                left = self.stage.seconds_left
                if self.first is not None and left is not None and left < _TOGETHER_SECONDS:
                    self.__leave()  # its time was up, and so this play's is about to be
                else:
                    self.__part(f"the opponent has {how}")

    def __begin(self, first: bool) -> None:
        if self.computer_offered:
            self.computer_offered, self.start_pauses = False, self.__start_paused
        self.first, self.__spoke_last, self.state = first, not first, "playing"
        self.stage.log(f"going {'first' if first else 'second'}")
        self.begin(first)

    def __hear(self, name: str, values: tuple[int, ...]) -> bool:
        spoke_last, self.__spoke_last = self.__spoke_last, False
        if self.hear(name, values) is False:
            self.__spoke_last |= spoke_last
            return False
        return True

    def __note_waiting(self) -> None:
        if self.__cabinet:
            self.__cabinet.set_waiting(self.first is not None and self.waits_for_rival)

    def __give_up(self) -> None:
        if self.__cabinet:
            self.__cabinet.link.quit()
        self.__part("the opponent has been silent for too long")
        self.refresh()

    def __part(self, why: str) -> None:
        self.stage.log(why)
        self.__leave()
        self.computer_offered = False
        self.enter("opponent_left")
        self.stage.mp3.stop()
        self.__beep("G4:2 E4:2 C4:3", 0.08)
        # The rival's time may have run out, which must not cost this player their score.
        is_timed = self.stage.seconds_left is not None and self.first is not None
        self.stage.finish("opponent_left", self.score_so_far() if is_timed else None)

    def __leave(self) -> None:
        self.__left_at = self.stage.now  # so that the result is the first of the lines to show
        if cabinet := self.__cabinet:
            self.__cabinet = None
            cabinet.set_waiting(False)
            cabinet.link.finish()

    def __beep(self, notes: str, beat_seconds: float) -> None:
        if not self.stage.paused:
            self.stage.buzzer.play(tune(notes, beat_seconds))
