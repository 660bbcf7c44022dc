"""The 54 cards. A card's code is its holes, read as bits from the side that gives less."""

from enum import StrEnum
from typing import NamedTuple

EMPTY_SLOT = 31


class Kind(StrEnum):
    LET_DOWN = "let down"
    PUMP_UP = "pump up"
    CHANGE_OF_COURSE = "change of course"
    ANGEL = "angel"
    DEVIL = "devil"
    BLOCK = "block"
    SUDDEN_DEATH = "sudden death"
    FIFTY_FIFTY = "fifty-fifty"
    UP_AND_DOWN = "up and down"
    YIN_YANG = "yin yang"
    PLAYER = "player"


class Card(NamedTuple):
    code: int
    name: str
    copies: int
    effect: str
    kind: Kind
    amount: int = 0
    """In percent of a full balloon. On a player card, the player's number."""
    intensity: int = 255

    @property
    def aimed(self) -> bool:
        return self.kind in (Kind.DEVIL, Kind.BLOCK, Kind.SUDDEN_DEATH)


EFFECT_CARDS = (
    Card(1, "Hiss", 6, "Down 15.", Kind.LET_DOWN, -15, 200),
    Card(2, "Whoosh", 6, "Down 25.", Kind.LET_DOWN, -25, 200),
    Card(6, "Puff", 6, "Up 30.", Kind.PUMP_UP, 30, 200),
    Card(7, "Gust", 6, "Up 40.", Kind.PUMP_UP, 40, 200),
    Card(3, "Ebb", 4, "Down 25, and the order of play reverses.", Kind.CHANGE_OF_COURSE, -25, 200),
    Card(9, "Flood", 4, "Up 40, and the order of play reverses.", Kind.CHANGE_OF_COURSE, 40, 200),
    Card(4, "Guardian", 3, "Down 25, just before your next card acts.", Kind.ANGEL, -25, 50),
    Card(10, "Imp", 3, "Aim it. Each time they play: even odds of up 40, until it strikes.",
         Kind.DEVIL, 40, 50),
    Card(5, "Cork", 2, "Aim it. Each time they play: even odds of no effect, until it strikes.",
         Kind.BLOCK),
    Card(11, "Fuse", 2, "Aim it. On all their turns, the pump puffs until they play.",
         Kind.SUDDEN_DEATH),
    Card(13, "Toss-up", 3, "A coin: up by half the room left, or down by half the air.",
         Kind.FIFTY_FIFTY, 0, 100),
    Card(14, "Hiccups", 3, "A coin: up 28, down 28, up 35; or down 28, up 28, down 35.",
         Kind.UP_AND_DOWN, 0, 200),
    Card(27, "Brink", 1, "Up to exactly 99.", Kind.YIN_YANG),
)  # fmt: skip
PLAYER_CARDS = tuple(
    Card(code, f"Player {number}", 1, f"Aims a card at player {number}.", Kind.PLAYER, number)
    for number, code in enumerate((15, 17, 19, 21, 23), 1)
)
DECK = EFFECT_CARDS + PLAYER_CARDS
BY_CODE = {card.code: card for card in DECK}
PANEL_PROPS = {"deck": [card._asdict() for card in DECK], "empty_slot": EMPTY_SLOT}
