"""Plays Whack-a-Mole as a person does: it takes time to see a mole, and sometimes misses."""

import random

STEP_SECONDS = 0.05  # how often `step` is called


class WhackBot:
    QUICK = ("games.whack.seconds=10",)

    def __init__(self, seed=0, reaction_seconds=0.4, slip_percent=4, players=1, holes=None):
        """With `holes`, it looks after those alone, as one of two players does."""
        self._random = random.Random(seed)
        self._reaction_seconds = reaction_seconds
        self._slip_percent = slip_percent
        self._players = players
        self._holes = holes
        self._held = self._aim = None
        self._wait = 0.0
        self._seen = []

    def step(self, details, cabinet):
        if self._held:
            cabinet.set("buttons", **{self._held: False})
        if button := self._choose(details):
            cabinet.set("buttons", **{button: True})
        self._held = button

    def _choose(self, details):
        if details.get("state") == "asking" and not self._held:
            return details["answers"][self._players - 1]
        if details.get("state") != "playing":
            return None
        holes = self._holes or details["holes"]
        moles = [hole for hole in details["moles"] if hole in holes and hole != self._held]
        if self._aim is None and moles:
            self._aim = next((hole for hole in moles if hole in details["kings"]), moles[0])
            # A mole that it has seen already costs only the move of a hand.
            share = 0.65 if self._aim in self._seen else 1
            self._wait = self._reaction_seconds * share * self._random.uniform(0.75, 1.25)
        self._seen = moles
        self._wait -= STEP_SECONDS
        if self._aim is None or self._wait > 0:
            return None
        aim, self._aim = self._aim, None
        slips = self._random.uniform(0, 100) < self._slip_percent
        return self._random.choice(holes) if slips else aim
