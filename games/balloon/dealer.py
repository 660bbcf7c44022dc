"""The cards of a cabinet that has no reader."""

from random import Random

from funfair.games.balloon.deck import EFFECT_CARDS, Card

HAND = 4


class Dealer:
    def __init__(self, players: int, random: Random) -> None:
        self._random = random
        self._pile: list[Card] = []
        self._discards = [card for card in EFFECT_CARDS for _ in range(card.copies)]
        self.hands = {seat: [self._draw() for _ in range(HAND)] for seat in range(1, players + 1)}

    def replace(self, player: int, card: Card) -> None:
        """The player has played this card, and draws another."""
        hand = self.hands[player]
        hand.remove(card)
        hand.append(self._draw())
        self._discards.append(card)

    def _draw(self) -> Card:
        if not self._pile:
            self._pile, self._discards = self._discards, []
            self._random.shuffle(self._pile)
        return self._pile.pop()
