"""Whose turn it is, and what each card does. Nothing here knows of pumps or of time."""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple, get_args

from funfair.games.balloon.deck import Card, Kind
from funfair.games.balloon.settings import Mode
from funfair.games.kit import Translator, phrase

FULL = 100
JUST_OVER_FULL = FULL + 0.1
BRINK = 99
HICCUPS = (28, -28, 35)
MODES: tuple[Mode, ...] = get_args(Mode)
PLAYER_COUNTS = range(2, 6)
PROVOCATION = 40
WEATHER = {"heaven": -10, "hell": 10}
WEATHER_ROUNDS = 3


class Move(NamedTuple):
    """One thing for the players to see. With an amount, air moves."""

    caption: str
    """In English. It may name the `card` and the `target`."""
    card: Card | None = None
    amount: float = 0
    intensity: int = 255
    target: int | None = None

    def words(self, say: Translator) -> str:
        return say(self.caption, card=self.card and say(self.card.name), target=self.target)


class Table:
    """Its moves come one at a time, because a later one may depend on the volume by then."""

    def __init__(
        self,
        players: int,
        mode: Mode,
        inflate_scale: float,
        random: Random,
        volume: Callable[[], float],
    ) -> None:
        self.players = players
        self.player = 1
        self.direction = 1
        self.cards_played = 0
        self.waiting: dict[int, list[Card]] = {seat: [] for seat in range(1, players + 1)}
        self._mode = mode
        self._inflate_scale = inflate_scale
        self._random = random
        self._volume = volume
        self._turns = 0
        self._weather_turn = 0

    @property
    def fuse(self) -> Card | None:
        """The sudden death that hangs over the present player."""
        return next((c for c in self.waiting[self.player] if c.kind is Kind.SUDDEN_DEATH), None)

    def seat_after(self, seat: int) -> int:
        return (seat - 1 + self.direction) % self.players + 1

    def pass_turn(self) -> None:
        self.player = self.seat_after(self.player)
        self._turns += 1

    def open_turn(self) -> Iterator[Move]:
        """What the mode does before the player may play. A round is as many turns as players."""
        rounds, turn = divmod(self._turns, self.players)
        if self._mode == "provocation" and not self._turns:
            yield Move(self._mode, amount=PROVOCATION)
        if self._mode in WEATHER and (rounds + 1) % WEATHER_ROUNDS == 0:
            if turn == 0:
                self._weather_turn = self._random.randrange(self.players)
            if turn == self._weather_turn:
                yield Move(self._mode, amount=WEATHER[self._mode], intensity=200)

    def play(self, card: Card, target: int | None = None) -> Iterator[Move]:
        self.cards_played += 1
        waiting, blocked = self.waiting[self.player], False
        for other in list(waiting):
            if other.kind is Kind.ANGEL or (other.kind is Kind.DEVIL and self._heads()):
                waiting.remove(other)
                yield self._fixed(other, other.amount)
            elif other.kind is Kind.BLOCK and not blocked and self._heads():
                waiting.remove(other)
                blocked = True
                yield Move(phrase("corked!"), other)
            elif other.kind in (Kind.DEVIL, Kind.BLOCK):
                yield Move(phrase("{card} naps"), other)
        if not blocked:
            yield from self._act(card, target or self.player)

    def _act(self, card: Card, target: int) -> Iterator[Move]:
        volume = self._volume()
        match card.kind:
            case Kind.LET_DOWN | Kind.PUMP_UP:
                yield self._fixed(card, card.amount)
            case Kind.CHANGE_OF_COURSE:
                yield self._fixed(card, card.amount)
                self.direction = -self.direction
                yield Move(phrase("about turn!"), card)
            case Kind.FIFTY_FIFTY:
                amount = (FULL - volume) / 2 if self._heads() else -volume / 2
                yield Move(card.name, card, amount, card.intensity)
            case Kind.UP_AND_DOWN:
                sign = 1 if self._heads() else -1
                for amount in HICCUPS:
                    yield self._fixed(card, sign * amount)
            case Kind.YIN_YANG:
                yield Move(card.name, card, max(0, BRINK - volume), card.intensity)
            case Kind.SUDDEN_DEATH if card in self.waiting[target]:
                yield Move(phrase("lit already"), card)
            case _:
                self.waiting[target].append(card)
                yield Move(phrase("{card} > P{target}"), card, target=target)

    def _fixed(self, card: Card, amount: float) -> Move:
        scale = self._inflate_scale if amount > 0 else 1
        return Move(card.name, card, amount * scale, card.intensity)

    def _heads(self) -> bool:
        return self._random.random() < 0.5
