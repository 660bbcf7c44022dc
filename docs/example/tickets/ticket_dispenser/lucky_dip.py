"""A game for the dispenser: press red to stop the numbers, and win that many tickets."""

from funfair.games.kit import Game, Needs, Press
from ticket_dispenser import Dispenser, Ticket


class LuckyDip(Game):
    title = "Lucky Dip"
    how_to_play = "Press red to stop the numbers, and win that many tickets."
    prize = 1
    paying = False

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("tickets",), uses=("digits",), buttons=("red",))

    def start(self):
        self.spinning = self.stage.every(0.1, self.spin)

    def spin(self):
        self.prize = self.prize % 9 + 1
        self.stage.digits.show(str(self.prize))

    def handle(self, event):
        if event == Press("red") and not self.paying:
            self.paying = True
            self.spinning.cancel()
            self.stage.device("tickets", Dispenser).dispense(self.prize)
        elif event == Ticket(still_owed=0):
            self.stage.finish("won", self.prize)
