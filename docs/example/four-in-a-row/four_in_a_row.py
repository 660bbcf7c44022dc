"""Four in a Row, for two cabinets. Each keeps the whole board, so a move is just a column."""

from funfair.games.kit import Press, colours, tune
from funfair.games.kit.duel import Duel

COLUMNS, ROWS = 7, 6


class FourInARow(Duel):
    title = "Four in a Row"
    name = "four-in-a-row"
    how_to_play = "Aim with red and blue, and drop with green. Four of yours in a line win."
    buttons = ("red", "green", "blue")
    messages = {"drop": [range(COLUMNS)]}  # noqa: RUF012
    lowest_score_wins = True

    def begin(self, first):
        self.my_turn = first
        self.aim = COLUMNS // 2
        self.discs = {}  # (column, row): True for mine, and False for the rival's
        self.line = []

    def handle_input(self, event):
        if event == Press("red"):
            self.aim = max(self.aim - 1, 0)
        elif event == Press("blue"):
            self.aim = min(self.aim + 1, COLUMNS - 1)
        elif event == Press("green") and self.my_turn and self.height(self.aim) < ROWS:
            self.send("drop", self.aim)  # send it first, since the move may end the game
            self.drop(self.aim, mine=True)

    def hear(self, name, values):
        self.drop(values[0], mine=False)

    def height(self, column):
        return sum((column, row) in self.discs for row in range(ROWS))

    def drop(self, column, mine):
        row = self.height(column)
        self.discs[column, row] = mine
        self.my_turn = not mine
        self.stage.buzzer.play(tune("G5 C5" if mine else "C5 G5"))
        self.line = self.line_through(column, row)
        if self.line:
            my_discs = sum(self.discs.values())
            self.end(won=mine, score=my_discs if mine else None)
        elif len(self.discs) == COLUMNS * ROWS:
            self.end(won=None)

    def line_through(self, column, row):
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1)):
            for first in range(-3, 1):
                line = [(column + n * across, row + n * up) for n in range(first, first + 4)]
                if all(self.discs.get(spot) == self.discs[column, row] for spot in line):
                    return line
        return []

    def draw(self, canvas):
        cell = min(canvas.width, canvas.height) // 8
        left, floor = (canvas.width - COLUMNS * cell) // 2, canvas.height - 8
        for column in range(COLUMNS + 1):
            canvas.rect(left + column * cell, floor - ROWS * cell, 1, ROWS * cell, colours.BLUE)
        for (column, row), mine in self.discs.items():
            # Mine are full and the rival's hollow, so colour is not all that tells them apart.
            shape, colour = (canvas.rect, colours.YELLOW) if mine else (canvas.outline, colours.RED)
            if (column, row) in self.line and self.stage.now % 0.6 < 0.3:
                colour = colours.WHITE
            x, y = left + column * cell, floor - (row + 1) * cell
            shape(x + 1, y + 1, cell - 1, cell - 1, colour)
        if self.my_turn:
            x = left + self.aim * cell + cell // 2 - 2
            canvas.sprite(x, floor + 2, "..#.. .###. #####", {"#": colours.WHITE})
