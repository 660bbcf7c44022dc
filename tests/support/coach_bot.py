"""Plays Coach as a person does: it takes a boat, drives too hard, and shakes the mutiny down."""

from random import Random


class CoachBot:
    QUICK = ("games.coach.session_seconds=10",)

    def __init__(self, seed=0):
        self._random = Random(seed)
        self._steps = self._mutinies = 0
        self._held = self._state = None

    def step(self, details, cabinet):
        state, random = details.get("state"), self._random
        self._steps += 1
        self._mutinies += state == "mutiny" and self._state != "mutiny"
        if state == "mutiny":
            side = 1 if self._steps % 4 < 2 else -1
            cabinet.set("accelerometer", x=1.8 * side, y=1.2 * side, z=1)
        elif self._state == "mutiny" or self._steps == 1:
            cabinet.set("accelerometer", z=1)
        self._state = state
        if self._steps % 20 == 1:
            speed = 1.0 if self._mutinies % 2 == 0 else random.uniform(-0.5, 1)
            cabinet.set("sticks", speed=speed, turn=random.uniform(-1, 1), aux=random.random())
        if self._held:
            cabinet.set("buttons", **{self._held: False})
            self._held = None
        elif self._steps % 4 == 0 and (button := self._choose(state)):
            cabinet.set("buttons", **{button: True})
            self._held = button

    def _choose(self, state):
        chance = self._random.random()
        if state == "asserting":
            return "blue" if chance < 0.2 else "red"
        if state == "paired" and chance < 0.02 and self._mutinies:
            return "yellow"
        return "green" if state == "paired" and chance > 0.93 else None
