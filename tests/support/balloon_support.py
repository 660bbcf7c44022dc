"""The balloon game on the whole simulated cabinet."""

from funfair.games.balloon.deck import DECK, EMPTY_SLOT

from rig import Rig

CODES = {card.name: card.code for card in DECK}


class BalloonRig(Rig):
    def __init__(self, state_dir, *overrides, config="balloon", seed=0):
        super().__init__(state_dir, config, "game=balloon", *overrides, seed=seed)

    def begin(self, players=2):
        self.do("start")
        self.insert(f"Player {players}")
        self.reach("turn")
        return self

    def push_in(self, name):
        self.set("card_reader", code=CODES[name])
        self.wait(0.3)

    def pull_out(self):
        self.set("card_reader", code=EMPTY_SLOT)
        self.wait(0.3)

    def insert(self, *names):
        for name in names:
            self.push_in(name)
            self.pull_out()

    def act(self, *names):
        """Insert the cards, and wait until they have had their effect."""
        self.insert(*names)
        self.reach("turn", "over")

    def reach(self, *states):
        self.until(lambda: self.details["state"] in states, seconds=60, step=0.05)

    @property
    def balloon(self):
        return self.get("pump")["balloon"]

    @property
    def pumping(self):
        return self.get("pump")["on"]

    @property
    def valve_open(self):
        return self.get("valve")["open"]
