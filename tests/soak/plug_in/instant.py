from funfair.games.kit import Game


class Instant(Game):
    """Over as soon as it starts, so that most kills land in a write."""

    title = "Instant"

    def start(self):
        self.stage.finish("won", self.stage.random.randrange(10**9))
