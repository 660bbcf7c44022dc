"""The screens, on a canvas of any size from 32 by 32."""

import math
from typing import NamedTuple

from funfair.games.kit import LARGE, SMALL, Canvas, Translator, colours, screens
from funfair.games.kit.colours import BLACK, GREEN, GREY, ORANGE, RED, WHITE, YELLOW, Colour, dim
from funfair.games.whack import pictures
from funfair.games.whack.layout import Layout
from funfair.games.whack.rules import REST_SECONDS, Happening, Lawn, Mark, Mole
from funfair.games.whack.view import PLAYER_COLOURS, View

GRASS = (0, 34, 6)
EARTH = (105, 55, 20)
RISE_SECONDS = 0.1
SINK_SECONDS = 0.2
BOP_AT = 0.65
MARK_SECONDS = REST_SECONDS + 0.1


class Hole(NamedTuple):
    """A place on the canvas: `x` is its middle, and `y` the ground that a mole stands on."""

    x: int
    y: int
    drawing: pictures.Drawing
    scale: int = 1

    @classmethod
    def within(cls, left: int, top: int, width: int, height: int) -> "Hole":
        """The largest that fits."""
        for drawing, scale in pictures.SIZES:
            hole = cls(left + width // 2, 0, drawing, scale)
            if drawing.width * scale < width and hole.height <= height:
                break
        return hole._replace(y=top + (height + hole.height) // 2 - hole.rim)

    @property
    def rim(self) -> int:
        return (3 if self.drawing is pictures.BIG else 1) * self.scale

    @property
    def height(self) -> int:
        return self.drawing.height * self.scale + self.rim

    def dig(self, canvas: Canvas, colour: Colour = EARTH) -> None:
        width, step = self.drawing.width * self.scale, self.scale
        left = self.x - width // 2
        if self.drawing is pictures.BIG:
            canvas.rect(left + step, self.y - 3 * step, width - 2 * step, 6 * step, colour)
            canvas.rect(left, self.y - 2 * step, width, 4 * step, colour)
            canvas.rect(left + step, self.y - 2 * step, width - 2 * step, 2 * step, BLACK)
        else:
            canvas.rect(left, self.y - 1, width, 2, colour)
            canvas.rect(left + 1, self.y - 1, width - 2, 1, BLACK)

    def show(
        self, canvas: Canvas, face: pictures.Face, out: float = 1, fur: Colour = pictures.FUR
    ) -> None:
        """`out` is the share of the mole that is above the ground."""
        picture, mask = pictures.mole(self.drawing, self.scale, face, fur)
        seen = (0, 0, picture.width, round(picture.height * min(max(out, 0), 1)))
        corner = (self.x - picture.width // 2, self.y - seen[3])
        canvas.image.paste(picture.crop(seen), corner, mask.crop(seen))

    def cross(self, canvas: Canvas) -> None:
        scale = 2 if self.drawing is pictures.BIG else 1
        x, y = self.x - 5 * scale // 2, self.y - 5 * scale
        canvas.sprite(x, y, pictures.CROSS, {"#": RED}, scale=scale)

    def label(self, canvas: Canvas, text: str, colour: Colour) -> None:
        """Write above a dazed mole, if there is room."""
        if self.drawing is pictures.BIG:
            top = self.y - 13 * self.scale
            canvas.text(text, top, colour, x=self.x, align="centre", scale=self.scale)
        elif self.drawing is pictures.SMALL:
            canvas.sprite(self.x - 3, self.y - 6, "#..#..# .#...#.", {"#": colour})


def draw(canvas: Canvas, view: View, say: Translator) -> None:
    match view.state:
        case "title":
            _title(canvas, view, say)
        case "asking":
            _question(canvas, view, say)
        case "result":
            _result(canvas, view, say)
        case _:
            _field(canvas, view)
            if view.state == "countdown":
                _sign(canvas, str(view.number), (GREEN, YELLOW, RED)[view.number - 1])
            elif view.state == "time_up":
                _sign(canvas, say("time!"), YELLOW)


def _is_tall(canvas: Canvas) -> bool:
    return canvas.height >= 48


def _fur(name: str, is_king: bool = False) -> Colour:
    """A mole has the colour of its button, if that has one."""
    return colours.OF_BUTTON.get(name, pictures.GOLD if is_king else pictures.FUR)


def _holes(canvas: Canvas, layout: Layout, top: int) -> dict[str, Hole]:
    width, height = canvas.width // len(layout.rows[0]), (canvas.height - top) // len(layout.rows)
    return {
        name: Hole.within(
            (canvas.width - len(row) * width) // 2 + across * width,
            top + down * height,
            width,
            height,
        )
        for down, row in enumerate(layout.rows)
        for across, name in enumerate(row)
    }


def _field(canvas: Canvas, view: View) -> None:
    top = 11 if _is_tall(canvas) else 7
    canvas.rect(0, top, canvas.width, canvas.height, GRASS)
    _scoreboard(canvas, view, top)
    holes = _holes(canvas, view.layout, top)
    for player, lawn in enumerate(view.round.lawns):
        earth = dim(PLAYER_COLOURS[player], 0.6) if view.is_for_two else EARTH
        for name in lawn.holes:
            is_coloured = name in colours.OF_BUTTON
            holes[name].dig(canvas, dim(_fur(name), 0.6) if is_coloured else earth)
            if mole := lawn.moles.get(name):
                _mole(canvas, holes[name], name, mole, view.round.now)
            elif (mark := lawn.marks.get(name)) and view.round.now < mark.at + MARK_SECONDS:
                _mark(canvas, holes[name], name, mark)


def _mole(canvas: Canvas, hole: Hole, name: str, mole: Mole, now: float) -> None:
    rising = 0.6 + 0.4 * (now - mole.came_at) / RISE_SECONDS
    sinking = 0.3 + 0.7 * (mole.leaves_at - now) / SINK_SECONDS
    face: pictures.Face = "king" if mole.is_king else "plain"
    hole.show(canvas, face, min(rising, sinking), _fur(name, mole.is_king))


def _mark(canvas: Canvas, hole: Hole, name: str, mark: Mark) -> None:
    if mark.happening is Happening.WRONG:
        hole.cross(canvas)
    elif mark.points:
        fur = _fur(name, mark.happening is Happening.KING_HIT)
        hole.show(canvas, "dazed", fur=dim(fur, 0.6))
        hole.label(canvas, f"+{mark.points}", YELLOW if mark.points > 1 else WHITE)


def _scoreboard(canvas: Canvas, view: View, bottom: int) -> None:
    round_, font, y = view.round, *((LARGE, 1) if _is_tall(canvas) else (SMALL, 0))
    if view.is_for_two and canvas.width < 48:
        font = SMALL
    first, last, edge = round_.lawns[0], round_.lawns[-1], canvas.width - 1
    canvas.text(str(first.score), y, _ink(view, first), x=1, font=font)
    if view.is_for_two:
        canvas.text(str(last.score), y, _ink(view, last), x=edge, align="right", font=font)
    elif first.is_on_a_streak:
        canvas.text("x2", y, YELLOW, x=edge, align="right", font=font)
    else:
        for hit in range(first.streak):
            canvas.rect(edge - 2 - 3 * hit, y + font.height // 2 - 1, 2, 2, ORANGE)
    if round_.is_frenzy and round_.seconds_left and canvas.width >= 48:
        canvas.text(str(math.ceil(round_.seconds_left)), y, RED, font=font)
    length = math.ceil(canvas.width * round_.seconds_left / round_.seconds)
    thickness = 2 if _is_tall(canvas) else 1
    canvas.rect(0, bottom - thickness, length, thickness, RED if round_.is_frenzy else GREEN)


def _ink(view: View, lawn: Lawn) -> Colour:
    if lawn.is_on_a_streak:
        return YELLOW
    return PLAYER_COLOURS[view.round.lawns.index(lawn)] if view.is_for_two else WHITE


def _sign(canvas: Canvas, text: str, colour: Colour) -> None:
    """As large as fits, over the middle of the field."""
    for font, scale in ((LARGE, 3 if _is_tall(canvas) else 2), (LARGE, 1), (SMALL, 1)):
        width, height = font.width(text) * scale, font.height * scale
        if width <= canvas.width - 2:
            break
    top = (canvas.height - height) // 2 + 3
    canvas.rect((canvas.width - width) // 2 - 3, top - 2, width + 5, height + 4, BLACK)
    canvas.text(text, top, colour, font=font, scale=scale)


def _title(canvas: Canvas, view: View, say: Translator) -> None:
    tall = _is_tall(canvas)
    top, bottom = (17, canvas.height - 16) if tall else (9, canvas.height - 7)
    canvas.rect(0, top, canvas.width, bottom - top, GRASS)
    canvas.heading(say("whack!"), 5 if tall else 1, YELLOW)
    count = 3 if canvas.width >= 48 else 1
    turn, share = divmod(view.age / 1.5 + 0.2, 1)
    for place in range(count):
        width = canvas.width // count
        hole = Hole.within(place * width, top, width, max(17, bottom - top))
        hole.dig(canvas)
        if place == (2 * turn + 1) % count:
            bop(canvas, hole, share, is_king=turn % 4 == 3)
    lines = [(say.fitting(canvas.width, "press start", "start"), GREEN)]
    if view.best is not None:
        lines.append((_best(canvas, view.best, say), GREY))
    screens.write(canvas, lines, bottom + 1, canvas.height, view.age)


def _best(canvas: Canvas, best: int, say: Translator) -> str:
    text = say("best {score}", score=best)
    return text if SMALL.width(text) <= canvas.width else str(best)


def bop(canvas: Canvas, hole: Hole, share: float, is_king: bool = False) -> None:
    """A mole comes up and meets a mallet, as `share` goes from 0 to 1."""
    fur = pictures.GOLD if is_king else pictures.FUR
    if share < BOP_AT:
        hole.show(canvas, "king" if is_king else "plain", share * 6, fur)
    else:
        hole.show(canvas, "dazed", fur=fur)
    if share > BOP_AT / 2:
        away = abs(share - BOP_AT) * (40 if share < BOP_AT else 12)  # it swings in, and bounces
        x, y = hole.x + round(away - 4) * hole.scale, hole.y - round(14 + away / 3) * hole.scale
        canvas.sprite(x, y, pictures.MALLET, pictures.MALLET_COLOURS, scale=hole.scale)


def _question(canvas: Canvas, view: View, say: Translator) -> None:
    """One figure stands over the left button's mole, and two over the right's."""
    tall, half = _is_tall(canvas), canvas.width // 2
    scale = 2 if tall and half >= 24 else 1
    canvas.text(say.fitting(canvas.width, "how many?", "1 or 2?"), 3 if tall else 1, YELLOW)
    top = 14 if tall else 8
    ground = top + 7 * scale + (4 if tall else 0)
    canvas.rect(0, ground, canvas.width, canvas.height, GRASS)
    for side, name in enumerate(view.layout.answers):
        hole = Hole.within(side * half, ground, half, min(canvas.height - ground, 24))
        hole.dig(canvas)
        hole.show(canvas, "plain", 0.9 + 0.1 * math.cos(view.age * 5 + side * 3), _fur(name))
        for player in range(side + 1):
            x = hole.x + (6 * player - 3 * side - 2) * scale - scale // 2
            canvas.sprite(x, top, pictures.PERSON, {"#": PLAYER_COLOURS[player]}, scale=scale)


def _result(canvas: Canvas, view: View, say: Translator) -> None:
    tall, scores, leader = _is_tall(canvas), view.round.scores, view.round.leader
    if leader or view.is_new_best:
        screens.confetti(canvas, view.age)
    if leader:
        text = say.fitting(canvas.width, "player {player} wins", "{player} wins", player=leader)
        lines = [(text, PLAYER_COLOURS[leader - 1])]
    elif view.is_for_two:
        lines = [(say("a draw"), YELLOW)]
    elif view.is_new_best:
        lines = [(say("new best!"), YELLOW)]
    elif view.best:
        lines = [(_best(canvas, view.best, say), GREY)]
    else:
        lines = [(say("try again"), GREY)]
    width = canvas.width // len(scores)
    font = LARGE if LARGE.width(str(max(scores))) < width else SMALL
    scale = 2 if 2 * font.width(str(max(scores))) < width else 1
    for player, score in enumerate(scores):
        x, ink = player * width + width // 2, PLAYER_COLOURS[player] if view.is_for_two else WHITE
        counted = round(score * min(1, view.age + 0.05))  # it runs up in the first second
        y = (11 if tall else 9) - font.height * scale // 2
        canvas.text(str(counted), y, ink, x=x, align="centre", font=font, scale=scale)
        if tall:
            hole = Hole.within(player * width, canvas.height - 22, width, 20)
            hole.dig(canvas)
            has_won = leader == player + 1 or view.is_new_best
            face: pictures.Face = "king" if has_won else "dazed" if leader else "plain"
            hole.show(canvas, face, 0.9 + 0.1 * math.cos(view.age * 5))
    screens.write(canvas, lines, *((21, canvas.height - 23) if tall else (18, 32)), view.age)
