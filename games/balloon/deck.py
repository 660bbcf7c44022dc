"""The 54 cards. A card's code is its holes, read as bits from the side that gives less."""

from enum import StrEnum
from typing import NamedTuple

from funfair.games.kit import phrase

EMPTY_SLOT = 31


class Kind(StrEnum):
    LET_DOWN = phrase("let down")
    PUMP_UP = phrase("pump up")
    CHANGE_OF_COURSE = phrase("change of course")
    ANGEL = phrase("angel")
    DEVIL = phrase("devil")
    BLOCK = phrase("block")
    SUDDEN_DEATH = phrase("sudden death")
    FIFTY_FIFTY = phrase("fifty-fifty")
    UP_AND_DOWN = phrase("up and down")
    YIN_YANG = phrase("yin yang")
    PLAYER = phrase("player")


class Card(NamedTuple):
    code: int
    name: str
    """In English, like `effect` and `kind`. Translate each where it is shown."""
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
    Card(1, phrase("Hiss"), 6, phrase("Down 15."), Kind.LET_DOWN, -15, 200),
    Card(2, phrase("Whoosh"), 6, phrase("Down 25."), Kind.LET_DOWN, -25, 200),
    Card(6, phrase("Puff"), 6, phrase("Up 30."), Kind.PUMP_UP, 30, 200),
    Card(7, phrase("Gust"), 6, phrase("Up 40."), Kind.PUMP_UP, 40, 200),
    Card(3, phrase("Ebb"), 4, phrase("Down 25, and the order of play reverses."),
         Kind.CHANGE_OF_COURSE, -25, 200),
    Card(9, phrase("Flood"), 4, phrase("Up 40, and the order of play reverses."),
         Kind.CHANGE_OF_COURSE, 40, 200),
    Card(4, phrase("Guardian"), 3, phrase("Down 25, just before your next card acts."),
         Kind.ANGEL, -25, 50),
    Card(10, phrase("Imp"), 3,
         phrase("Aim it. Each time they play: even odds of up 40, until it strikes."),
         Kind.DEVIL, 40, 50),
    Card(5, phrase("Cork"), 2,
         phrase("Aim it. Each time they play: even odds of no effect, until it strikes."),
         Kind.BLOCK),
    Card(11, phrase("Fuse"), 2,
         phrase("Aim it. On all their turns, the pump puffs until they play."),
         Kind.SUDDEN_DEATH),
    Card(13, phrase("Toss-up"), 3,
         phrase("A coin: up by half the room left, or down by half the air."),
         Kind.FIFTY_FIFTY, 0, 100),
    Card(14, phrase("Hiccups"), 3,
         phrase("A coin: up 28, down 28, up 35; or down 28, up 28, down 35."),
         Kind.UP_AND_DOWN, 0, 200),
    Card(27, phrase("Brink"), 1, phrase("Up to exactly 99."), Kind.YIN_YANG),
)  # fmt: skip
PLAYER_CARDS = (
    Card(15, phrase("Player 1"), 1, phrase("Aims a card at player 1."), Kind.PLAYER, 1),
    Card(17, phrase("Player 2"), 1, phrase("Aims a card at player 2."), Kind.PLAYER, 2),
    Card(19, phrase("Player 3"), 1, phrase("Aims a card at player 3."), Kind.PLAYER, 3),
    Card(21, phrase("Player 4"), 1, phrase("Aims a card at player 4."), Kind.PLAYER, 4),
    Card(23, phrase("Player 5"), 1, phrase("Aims a card at player 5."), Kind.PLAYER, 5),
)
DECK = EFFECT_CARDS + PLAYER_CARDS
BY_CODE = {card.code: card for card in DECK}
PANEL_PROPS = {"deck": [card._asdict() for card in DECK], "empty_slot": EMPTY_SLOT}
