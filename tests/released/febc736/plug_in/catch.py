"""Catch: steer to the stars before the time is up. Change something, and save."""

from funfair.games.kit import Direction, Game, Needs, colours, screens, tune

SECONDS = 20
CELL = 8  # pixels
PLAYER = """
    .ggggg.
    g#ggg#g
    ggggggg
    g.ggg.g
    gg...gg
    .ggggg.
"""
STAR = """
    ...y...
    ..yyy..
    yyyyyyy
    .yyyyy.
    .yy.yy.
    y.....y
"""


class Catch(Game):
    title = "Catch"
    how_to_play = "Steer to as many stars as you can before the time is up."

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("matrix",), uses=("buzzer", "digits"), directions=True)

    def show_title(self):
        screens.animate(self.stage, self.draw_title)

    def start(self):
        width, height = self.stage.wiring.matrix_size
        self.cells = [(x, y) for x in range(0, width, CELL) for y in range(CELL, height, CELL)]
        self.player = self.cells[0]
        self.score = 0
        self.place_star()
        self.stage.after(SECONDS, self.time_up)
        screens.animate(self.stage, self.draw)

    def handle(self, event):
        if isinstance(event, Direction) and not self.stage.finished:
            (x, y), (across, down) = self.player, event.step
            there = (x + across * CELL, y + down * CELL)
            if there in self.cells:
                self.player = there
            if self.player == self.star:
                self.score += 1
                self.stage.buzzer.play(tune("E5 G5 C6"))
                self.place_star()

    def place_star(self):
        self.star = self.stage.random.choice([cell for cell in self.cells if cell != self.player])
        self.stage.digits.show(str(self.score))

    def time_up(self):
        self.stage.buzzer.play(tune("C5 E5 G5 C6:4"))
        self.stage.finish("finished", self.score)

    def draw_title(self, canvas):
        canvas.sprite(canvas.width // 2 - 7, canvas.height // 2 - 15, STAR, scale=2)
        canvas.scroll(self.title, canvas.height // 2, self.stage.now)
        canvas.scroll("press start", canvas.height // 2 + 9, self.stage.now, colours.GREEN)

    def draw(self, canvas):
        time_left = max(0, 1 - self.stage.now / SECONDS)
        canvas.text(str(self.score), 1, x=1)
        canvas.rect(10, 2, round((canvas.width - 11) * time_left), 3, colours.CYAN)
        canvas.sprite(*self.star, STAR)
        canvas.sprite(*self.player, PLAYER)
