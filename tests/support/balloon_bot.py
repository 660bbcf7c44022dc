"""Plays the balloon game for everybody, with cards or with buttons, whichever the cabinet takes."""

import random

from funfair.games.balloon.deck import EFFECT_CARDS, EMPTY_SLOT, PLAYER_CARDS

CARD_STEPS = 10  # in the slot, and then as long out of it: the reader needs four of each
BUTTON_STEPS = 3


class BalloonBot:
    QUICK = (
        "devices.pump.fill_seconds=1.5",
        "devices.valve.empty_seconds=1",
        "games.balloon.inflate_scale=2",
    )

    def __init__(self, seed=0):
        self._random = random.Random(seed)
        self._script = iter(())

    def step(self, details, cabinet):
        if next(self._script, None) is None:
            self._script = self._decide(details, cabinet)
            next(self._script, None)

    def _decide(self, details, cabinet):
        """What to do next goes by the details alone, so anything that was lost is done again."""
        state, pick = details.get("state"), self._random.choice
        if state == "new_balloon":
            yield from self._press(cabinet, "start")
        elif details.get("choices"):
            yield from self._press(cabinet, pick(("select", "start")))
        elif state == "players":
            yield from self._insert(cabinet, pick(PLAYER_CARDS[1:]))
        elif state == "aiming":
            yield from self._insert(cabinet, pick(PLAYER_CARDS[: details["players"]]))
        elif state == "turn":
            (card,) = self._random.choices(EFFECT_CARDS, [card.copies for card in EFFECT_CARDS])
            yield from self._insert(cabinet, card)
        elif details.get("card_in_slot"):
            cabinet.set("card_reader", code=EMPTY_SLOT)

    def _insert(self, cabinet, card):
        for code in (card.code, EMPTY_SLOT):
            cabinet.set("card_reader", code=code)
            yield from range(CARD_STEPS)

    def _press(self, cabinet, button):
        for held in (True, False):
            cabinet.set("buttons", **{button: held})
            yield from range(BUTTON_STEPS)
