"""Mastermind on the LCD. Nothing moves by itself, since each changed pixel costs bus time."""

from PIL import Image

from funfair.games.kit import LARGE, LCD_SIZE, SMALL, Canvas, colours
from funfair.games.kit.colours import Colour, blend
from funfair.games.kit.screens import Line
from funfair.games.mastermind.cyphers import LENGTH, Cypher, Guess
from funfair.games.mastermind.entry import KEYS
from funfair.games.mastermind.view import INKS, View

NIGHT, DAY = (10, 12, 28), (245, 243, 227)
KEYPAD_MIDDLE = 92
HISTORY_LEFT = 188
HISTORY_ROWS = 8
SOLO_HISTORY_ROWS = 10


def draw(view: View) -> Image.Image:
    page = _Page(view)
    if view.state == "title":
        page.title()
    elif view.state == "seeking":
        page.seeking()
    elif view.state == "opponent_left":
        left = (view.say("your rival left"), colours.ORANGE)
        page.notice([left, *view.invited, (view.say("start: new game"), colours.GREEN)])
    else:
        page.play()
    return page.image


class _Page(Canvas):
    """A bright room swaps paper and ink. The digits keep their colours."""

    def __init__(self, view: View) -> None:
        self.view, self.say = view, view.say
        self.paper, self.ink = (DAY, NIGHT) if view.bright else (NIGHT, DAY)
        super().__init__(LCD_SIZE, self.paper)
        self.panel = blend(self.paper, self.ink, 0.1)
        self.faint = blend(self.paper, self.ink, 0.25)
        self.soft = blend(self.paper, self.ink, 0.6)

    def title(self) -> None:
        self.text("mastermind", 24, self.legible(colours.ORANGE), font=LARGE, scale=4)
        for place, digit in enumerate((1, 3, 4, 6)):
            self.tile(str(digit), INKS[digit], (52 + 56 * place, 72, 48, 52), 4)
        aim = self.say(
            "crack your rival's code first" if self.view.rival else "solo: crack the code"
        )
        self.text(aim, 138, self.soft, scale=2)
        self.lines(self.view.title_lines, 160, 168)

    def seeking(self) -> None:
        view = self.view
        self.notice([(self.say("seeking a rival"), colours.WHITE), *view.invited])
        if view.computer_offered:
            self.tile(self.say("play the computer"), colours.GREEN, (40, 176, 240, 48), 2)

    def notice(self, lines: list[Line]) -> None:
        for place in range(LENGTH):
            self.tile("?", self.faint, (52 + 56 * place, 36, 48, 52), 4)
        self.lines(lines, 160, 112)

    def play(self) -> None:
        view = self.view
        text, colour = view.status
        self.rect(0, 0, self.width, 28, self.panel)
        self.text(text, 7, self.legible(colour), x=8, font=LARGE, scale=2)
        if view.trouble:
            self.note(self.say("wait, or stop"), self.soft)
        elif view.doubted:
            self.note(self.say("false clues!"), self.legible(colours.ORANGE))
        elif not view.rival and view.takes_entry:
            self.note(view.tries_left_in_words, self.soft)
        elif view.cypher:
            self.note(self.say("yours"), self.soft, right=234)
            self.code(view.cypher, 240, 5)
        if view.state in ("won", "lost"):
            self.result()
        else:
            self.keypad()
        self.history()

    def note(self, text: str, ink: Colour, right: int = 312) -> None:
        self.text(text, 9, ink, x=right, align="right", scale=2)

    def keypad(self) -> None:
        view = self.view
        for place, digit in enumerate(view.entry):
            box = (6 + 44 * place, 38, 40, 46)
            if place < view.filled:
                self.tile(str(digit), INKS[digit], box, 4)
            else:
                self.tile("", self.panel, box, 4)
                cursor = self.ink if place == view.filled else self.faint
                self.rect(box[0] + 8, 74, 24, 3, cursor)
        for digit, ink in enumerate(INKS):
            x, y, width, height = box = KEYS[str(digit)]
            self.tile("", blend(self.paper, ink, 0.3), box, 3)
            self.rect(x + 2, y + height - 4, width - 4, 4, ink)
            self.text(str(digit), y + 10, self.ink, x=x + 13, font=LARGE, scale=3)
        self.tile(self.say("clear"), self.soft if view.filled else self.faint, KEYS["clear"], 2)
        ready = view.takes_entry and view.filled == LENGTH
        self.tile(self.say("ok"), colours.GREEN if ready else self.faint, KEYS["ok"], 3)

    def result(self) -> None:
        revealed = self.view.revealed
        for place in range(LENGTH):
            label, ink = (
                (str(revealed[place]), INKS[revealed[place]]) if revealed else ("?", self.faint)
            )
            self.tile(label, ink, (6 + 44 * place, 60, 40, 46), 4)
        self.lines(self.view.result_lines, KEYPAD_MIDDLE, 130)

    def history(self) -> None:
        view = self.view
        self.rect(HISTORY_LEFT - 4, 34, 132, 200, self.panel)
        rows = HISTORY_ROWS if view.rival else SOLO_HISTORY_ROWS
        numbered = list(enumerate(view.guesses, 1))[-rows:]
        for row, (number, guess) in enumerate(numbered):
            self.guess(number, guess, 35 + 20 * row)
        if view.state == "setting_cypher":
            advice = self.say("pick four digits for your rival to crack. repeats are allowed.")
            for row, line in enumerate(SMALL.wrap(advice, 58)):
                self.text(line, 46 + 16 * row, self.soft, x=HISTORY_LEFT + 4, scale=2)
        elif not numbered:
            for row, meaning in enumerate((self.say("right place"), self.say("wrong place"))):
                self.peg(HISTORY_LEFT + 4, 47 + 18 * row, exact=not row)
                self.text(meaning, 46 + 18 * row, self.soft, x=HISTORY_LEFT + 18, scale=2)
        if view.rival_guesses:
            self.rect(HISTORY_LEFT - 4, 198, 132, 2, self.paper)
            tried = self.say("{rival} tried", rival=view.rival)
            self.text(tried, 202, self.soft, x=HISTORY_LEFT, scale=2)
            self.guess(len(view.rival_guesses), view.rival_guesses[-1], 214)

    def guess(self, number: int, guess: Guess, y: int) -> None:
        self.text(str(number % 100), y + 4, self.soft, x=HISTORY_LEFT + 13, align="right", scale=2)
        self.code(guess.digits, HISTORY_LEFT + 18, y)
        for index in range(LENGTH):
            x, top = HISTORY_LEFT + 102 + index % 2 * 8, y + 1 + index // 2 * 8
            if index < guess.exact + guess.misplaced:
                self.peg(x, top, index < guess.exact)
            else:
                self.rect(x + 2, top + 2, 3, 3, self.faint)

    def peg(self, x: int, y: int, exact: bool) -> None:
        """Full or hollow, for those who cannot tell them apart by colour."""
        self.rounded(x, y, 7, 7, self.legible(colours.GREEN) if exact else self.ink, 1)
        if not exact:
            self.rect(x + 2, y + 2, 3, 3, self.panel)

    def code(self, digits: Cypher, x: int, y: int) -> None:
        for place, digit in enumerate(digits):
            self.tile(str(digit), INKS[digit], (x + 19 * place, y, 18, 18), 2)

    def lines(self, lines: list[Line], middle: int, y: int) -> None:
        for row, (text, colour) in enumerate(lines):
            ink, room = self.legible(colour), min(middle, self.width - middle)
            font = LARGE if LARGE.width(text) <= room else SMALL
            text = text if font.width(text) <= room else font.wrap(text, room - 6)[0] + "..."
            self.text(text, y + 26 * row, ink, x=middle, align="centre", font=font, scale=2)

    def tile(self, label: str, fill: Colour, box: tuple[int, int, int, int], scale: int) -> None:
        x, y, width, height = box
        self.rounded(x, y, width, height, fill, 2 if height > 20 else 1)
        ink = {self.faint: self.soft, self.soft: self.paper}.get(fill, NIGHT)
        top = y + (height - LARGE.height * scale) // 2
        self.text(label, top, ink, x=x + width // 2, align="centre", font=LARGE, scale=scale)

    def rounded(self, x: int, y: int, width: int, height: int, fill: Colour, cut: int) -> None:
        self.rect(x + cut, y, width - 2 * cut, height, fill)
        self.rect(x, y + cut, width, height - 2 * cut, fill)

    def legible(self, colour: Colour) -> Colour:
        if colour in (colours.WHITE, colours.GREY):
            return self.ink if colour == colours.WHITE else self.soft
        return colours.dim(colour, 0.62) if self.view.bright else colour
