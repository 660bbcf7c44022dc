"""Snake: eat, grow, and do not bite yourself. Leave by one edge, and you come in at the other."""

from funfair.games.kit import Direction, Game, Needs, colours, screens, tune

CELL = 4  # pixels
TOP = 8  # pixels above the field, for the score
APPLE = ".g.. rrrr rrrr .rr."
HEAD = "yyyy y..y y..y yyyy"


class Snake(Game):
    title = "Snake"
    how_to_play = "Steer to the apples. Do not bite your own tail."

    @classmethod
    def needs(cls, settings, wiring):
        return Needs(devices=("matrix",), uses=("buzzer",), directions=True)

    def show_title(self):
        screens.animate(self.stage, self.draw_title)

    def show_demo(self):
        self.start()
        self.stage.every(0.1, self.steer_itself)

    def start(self):
        width, height = self.stage.wiring.matrix_size
        self.columns, self.rows = width // CELL, (height - TOP) // CELL
        self.body = [(3, 2), (2, 2), (1, 2)]  # the head comes first
        self.heading = (1, 0)
        self.turns = []  # two quick presses are two turns, one for each move
        self.score = 0
        self.place_apple()
        self.stage.after(0.8, self.move)
        screens.animate(self.stage, self.draw)

    def handle(self, event):
        if isinstance(event, Direction):
            self.turn(event.step)

    def turn(self, step):
        across, down = self.turns[-1] if self.turns else self.heading
        if step not in ((across, down), (-across, -down)) and len(self.turns) < 2:
            self.turns.append(step)

    def move(self):
        if self.turns:
            self.heading = self.turns.pop(0)
        (x, y), (across, down) = self.body[0], self.heading
        head = ((x + across) % self.columns, (y + down) % self.rows)
        if head in self.body[:-1]:  # the tail moves out of the way
            self.stage.buzzer.play(tune("G4 E4 C4:4"))
            self.stage.finish("finished", self.score)
            return
        self.body.insert(0, head)
        if head == self.apple:
            self.score += 1
            self.stage.buzzer.play(tune("C6 G6"))
            self.place_apple()
        else:
            self.body.pop()
        if self.apple is None:
            self.stage.finish("won", self.score)
        else:
            self.stage.after(max(0.12, 0.3 - 0.01 * self.score), self.move)

    def place_apple(self):
        cells = [(x, y) for x in range(self.columns) for y in range(self.rows)]
        free = [cell for cell in cells if cell not in self.body]
        self.apple = self.stage.random.choice(free) if free else None

    def steer_itself(self):
        if not self.turns:
            self.turn((0, 1) if self.body[0][0] == self.apple[0] else (1, 0))

    def details(self):
        if not hasattr(self, "body"):  # the title screen has no snake
            return {}
        return {"body": self.body, "apple": self.apple, "prompt": f"Apples: {self.score}"}

    def draw_title(self, canvas):
        middle = canvas.height // 2
        canvas.heading("Snake", middle - 14, colours.GREEN)
        canvas.sprite(canvas.width // 2 - 4, middle - 4, APPLE, scale=2)
        canvas.scroll("press start", middle + 8, self.stage.now)

    def draw(self, canvas):
        canvas.text(str(self.score), 1)
        canvas.rect(0, TOP - 1, canvas.width, 1, colours.BLUE)
        for x, y in self.body[1:]:
            canvas.rect(x * CELL, TOP + y * CELL, CELL, CELL, colours.GREEN)
        for cell, picture in ((self.body[0], HEAD), (self.apple, APPLE)):
            if cell:
                canvas.sprite(cell[0] * CELL, TOP + cell[1] * CELL, picture)
