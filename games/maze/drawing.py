"""The maze's screens, for a matrix of 32x32 or more."""

import functools
import math
from collections import deque

from PIL import Image

from funfair.games.kit import LARGE, Canvas, Translator, colours, phrase, screens
from funfair.games.kit.colours import Colour, blend, dim
from funfair.games.maze.layout import BALL, Box, Level, PickUp
from funfair.games.maze.rules import Attempt, Happening

WALL, GOAL = colours.BLUE, colours.GREEN
TRAP: Colour = (255, 60, 30)  # a pure red is nearly black to some eyes
# Each has two frames, and reaches past its box: the ball touches it as it acts.
SKULL = (
    ".#####. ####### #..#..# ###.### .#####. .#.#.#.",
    ".#####. ####### #.w#w.# ###.### .#####. .#.#.#.",
)
SPIKES = ("#..# .##. .##. #..#", "w..w .##. .##. w..w")
SNARE = ("#.# .#. #.#", "#.# .w. #.#")
FLAG = ("ww#w#w w#w#w# ww#w#w w#w#.. w..... w.....", "ww#w.. w#w#w# ww#w#w w#w#w# w..... w.....")
HOURGLASS = "wwwwww .#..#. ..##.. ..##.. .####. wwwwww"
PENNANT = ("w### w### w... w...", "w##. w### w..# w...")
SPRITES = {
    PickUp.GEM: (".#. #o# .#.", colours.PINK),
    PickUp.TIME: ("### .o. ###", colours.YELLOW),
    PickUp.SHIELD: ("### #o# .#.", colours.CYAN),
    PickUp.SLOW: ("##. .o. .##", (190, 110, 255)),
}
LEGEND = {
    PickUp.GEM: phrase("points"),
    PickUp.TIME: phrase("time"),
    PickUp.SHIELD: phrase("shield"),
    PickUp.SLOW: phrase("slow"),
}
ENDINGS = {
    Happening.GOAL: (phrase("you win!"), FLAG),
    Happening.TRAPPED: (phrase("trapped"), SKULL),
    Happening.TIME_UP: (phrase("time up"), (HOURGLASS, HOURGLASS)),
}
HURRY_SECONDS = 5
RIPPLE_SECONDS = 0.45


def _pulse(now: float, per_second: float) -> float:
    """Rises and falls between 0 and 1."""
    return abs(now * per_second % 1 * 2 - 1)


@functools.cache
def _icon(rows: str, colour: Colour) -> tuple[Image.Image, Image.Image]:
    """The picture and its mask."""
    size = len(rows.split()[0]), len(rows.split())
    icon, mask = Canvas(size), Canvas(size)
    inks = {"#": colour, "o": blend(colour, colours.WHITE, 0.5), "w": (215, 215, 215)}
    icon.sprite(0, 0, rows, inks)
    mask.sprite(0, 0, rows, dict.fromkeys(inks, colours.WHITE))
    return icon.image, mask.image.convert("1")


def stamp(canvas: Canvas, x: int, y: int, rows: str, colour: Colour, scale: int = 1) -> None:
    icon, mask = _icon(rows, colour)
    if scale > 1:
        size = (icon.width * scale, icon.height * scale)
        icon, mask = (each.resize(size, Image.Resampling.NEAREST) for each in (icon, mask))
    canvas.image.paste(icon, (x, y), mask)


@functools.cache
def _glowing_ball(glow: Colour) -> Image.Image:
    canvas = Canvas((BALL + 2, BALL + 2), dim(glow, 0.2))
    canvas.rect(0, 1, BALL + 2, BALL, dim(glow, 0.5))
    canvas.rect(1, 0, BALL, BALL + 2, dim(glow, 0.5))
    canvas.rect(1, 1, BALL, BALL, colours.WHITE)
    return canvas.image


def ball(canvas: Canvas, x: int, y: int, glow: Colour = colours.ORANGE) -> None:
    canvas.image.paste(_glowing_ball(glow), (x - 1, y - 1))


def shield(canvas: Canvas, x: int, y: int) -> None:
    """A ring round the ball at this place."""
    stamp(canvas, x - 2, y - 2, ".####. #....# #....# #....# #....# .####.", colours.CYAN)


def _look_of(trap: Box, level: Level) -> tuple[int, int, tuple[str, str]]:
    """Where a trap's picture begins, and its frames."""
    if trap.width > 2:
        return trap.x - 1, trap.y - 1, SKULL
    if level.goal.width == 2:  # the cells are small, and this fills one
        return trap.x - 1, trap.y - 1, SPIKES
    # It lies beside the way. Its picture grows into the wall, or the way would look barred.
    x, y = min(level.way, key=lambda middle: math.dist(middle, trap.centre))
    return trap.x - (trap.x < x), trap.y - (trap.y < y), SNARE


class Field:
    """Draws one level. What never moves is drawn once."""

    def __init__(self, attempt: Attempt, size: tuple[int, int], now: float) -> None:
        self._attempt = attempt
        self._canvas = Canvas(size)
        self._walls = Image.new("1", size)
        for pixel in attempt.level.walls:
            self._walls.putpixel(pixel, 1)
        self._things: object = None
        self._scenery: dict[int, tuple[Image.Image, Image.Image]] = {}
        self._trail: deque[tuple[int, int]] = deque(maxlen=10)
        self._ripple = (now, attempt.ball.pixel, colours.WHITE)

    def ripple(self, now: float, cause: object) -> None:
        """Send a ring out from the ball."""
        colour = SPRITES[cause][1] if isinstance(cause, PickUp) else TRAP
        self._ripple = (now, self._attempt.ball.pixel, colour)

    def draw(self, now: float) -> Canvas:
        attempt, canvas = self._attempt, self._canvas
        canvas.rect(0, 0, canvas.width, canvas.height, colours.BLACK)
        self._draw_ripple(now)
        self._draw_ball()
        scenery, mask = self._scenery_at(int(now * 3) % 2)
        canvas.image.paste(scenery, (0, 0), mask)
        canvas.rect(*attempt.ball.pixel, BALL, BALL, colours.WHITE)
        self._draw_clock(now)
        return canvas

    def _scenery_at(self, beat: int) -> tuple[Image.Image, Image.Image]:
        """The picture and its mask. They are drawn again once a trap or a pick-up has gone."""
        level = self._attempt.level
        if self._things != (level.traps, level.pick_ups):
            self._things, self._scenery = (level.traps.copy(), level.pick_ups.copy()), {}
        if beat not in self._scenery:
            canvas = Canvas(self._walls.size)
            canvas.image.paste(WALL, (0, 0), self._walls)
            for trap in level.traps:
                x, y, frames = _look_of(trap, level)
                stamp(canvas, x, y, frames[beat], TRAP)
            for box, kind in level.pick_ups.items():
                stamp(canvas, box.x, box.y, *SPRITES[kind])
            x, y, width, _ = level.goal
            stamp(canvas, x - 1, y - 1, (FLAG if width > 2 else PENNANT)[beat], GOAL)
            lit = canvas.image.convert("L").point([0] + [255] * 255, "1")
            self._scenery[beat] = canvas.image, lit
        return self._scenery[beat]

    def _draw_ball(self) -> None:
        attempt = self._attempt
        glow = colours.CYAN if attempt.shielded else colours.ORANGE
        if attempt.slow_seconds_left:
            glow = colours.PURPLE
        pixel = attempt.ball.pixel
        self._trail.append(pixel)
        for place, age in {place: age for age, place in enumerate(self._trail)}.items():
            if place != pixel:  # the ball would hide it
                self._canvas.rect(*place, BALL, BALL, dim(glow, 0.04 * (age + 1)))
        ball(self._canvas, *pixel, glow)
        if attempt.shielded:
            shield(self._canvas, *pixel)

    def _draw_ripple(self, now: float) -> None:
        began, (x, y), colour = self._ripple
        if (age := (now - began) / RIPPLE_SECONDS) < 1:
            reach = 2 + round(8 * age)
            ring = Box(x - reach, y - reach, BALL + 2 * reach, BALL + 2 * reach)
            self._canvas.outline(*ring, dim(colour, 0.6 * (1 - age)))

    def _draw_clock(self, now: float) -> None:
        attempt, canvas = self._attempt, self._canvas
        hurry = attempt.seconds_left <= HURRY_SECONDS
        colour = dim(colours.RED, 0.4 + 0.6 * _pulse(now, 3)) if hurry else colours.GREY
        length = math.ceil(canvas.width * attempt.seconds_left / attempt.seconds)
        if attempt.slow_seconds_left:  # dashes, where the bar is otherwise whole
            for x in range(0, length, 3):
                canvas.rect(
                    x, canvas.height - 1, 2, 1, colour if hurry else SPRITES[PickUp.SLOW][1]
                )
        else:
            canvas.rect(0, canvas.height - 1, length, 1, colour)


def title(size: tuple[int, int], now: float, best: int | None, say: Translator) -> Image.Image:
    canvas = Canvas(size)
    tall, wide = canvas.height > 32, canvas.width > 32
    top = (canvas.height - (64 if tall else 32)) // 2
    name = say("Tilt Maze")
    first_words, _, last_word = name.replace("-", "- ").rpartition(" ")
    if tall and wide and now % 14 > 9:
        _legend(canvas, canvas.width // 2 - 20, top, now, say)
    elif tall:
        canvas.scroll(first_words, top + (3 if wide else 7), now, colours.CYAN, font=LARGE)
        if 2 * LARGE.width(last_word) <= canvas.width:
            canvas.text(last_word, top + 12, colours.YELLOW, font=LARGE, scale=2)
        else:
            canvas.scroll(last_word, top + 16, now, colours.YELLOW, font=LARGE)
        _seesaw(canvas, top + (39 if wide else 35), now)
        if best is not None:
            canvas.scroll(
                say("best {score}", score=best), top + (49 if wide else 44), now, colours.GREY
            )
    else:
        shown = name if LARGE.width(name) <= canvas.width else last_word
        canvas.scroll(shown, 1, now, colours.YELLOW, font=LARGE)
        _seesaw(canvas, 17, now)
    if not tall and best is not None and now % 4 > 2:
        canvas.text(say("best {score}", score=best) if wide else str(best), 26, colours.GREY)
    else:
        _prompt(canvas, say.fitting(canvas.width, "press start", "start"), now)
    return canvas.image


def _seesaw(canvas: Canvas, y: int, now: float) -> None:
    """A plank that tips, and a ball that rolls after it."""
    half = min(canvas.width, 64) * 3 // 8
    middle = canvas.width // 2
    slope = math.sin(now * 2) * 3 / half
    along = round((half - 3) * math.sin(now * 2 - 1.2))
    ball(canvas, middle + along - 1, y + round(slope * along) - BALL - 1)
    for offset in range(-half, half):
        canvas.rect(middle + offset, y + round(slope * offset), 1, 2, WALL)
    canvas.sprite(middle - 3, y + 2, "..##.. .####. ######", {"#": dim(WALL, 0.5)})


def _legend(canvas: Canvas, x: int, top: int, now: float, say: Translator) -> None:
    beat = int(now * 3) % 2
    rows = [(FLAG[beat], GOAL, say("get here")), (SKULL[beat], TRAP, say("keep off"))]
    rows += [(*SPRITES[kind], say(meaning)) for kind, meaning in LEGEND.items()]
    for index, (sprite, colour, meaning) in enumerate(rows):
        y = top + 2 + 9 * index
        stamp(canvas, x, y, sprite, colour, 6 // len(sprite.split()))
        canvas.text(meaning, y + 1, colour, x=x + 10)


def _prompt(canvas: Canvas, text: str, now: float) -> None:
    colour = dim(colours.GREEN, 0.5 + 0.5 * _pulse(now, 0.8))
    canvas.text(text, canvas.height - 6 - (canvas.height > 32), colour)


def level_up(
    size: tuple[int, int], progress: float, level: int, score: int, say: Translator
) -> Image.Image:
    canvas = Canvas(size)
    top = canvas.height // 2 - 14
    if canvas.height > 32:
        top += 7
        stamp(canvas, canvas.width // 2 - 6, top - 17, FLAG[int(progress * 8) % 2], GOAL, 2)
    canvas.heading(say("level {level}", level=level), top, colours.GREEN)
    canvas.text(str(score), top + 11, colours.YELLOW)
    canvas.text(say.fitting(canvas.width, "hold it level", "ready"), top + 19, colours.GREY)
    left = round(canvas.width * (1 - progress) / 2)
    canvas.rect(canvas.width // 2 - left, top + 27, 2 * left, 1, colours.CYAN)
    return canvas.image


def ending(
    size: tuple[int, int], now: float, how: Happening, score: int, best: int | None, say: Translator
) -> Image.Image:
    canvas = Canvas(size)
    (heading, sign), won = ENDINGS[how], how is Happening.GOAL
    if won:
        screens.confetti(canvas, now)
    colour = colours.GREEN if won else TRAP
    record = score > (best or 0)
    if canvas.height > 32:
        top, beat = (canvas.height - 64) // 2, int(now * 3) % 2
        stamp(canvas, canvas.width // 2 - 6, top + 2, sign[beat], colour, 2)
        canvas.heading(say(heading), top + 17, colour)
        large = 2 * LARGE.width(str(score)) <= canvas.width
        canvas.text(str(score), top + 31 - 3 * large, colours.YELLOW, font=LARGE, scale=1 + large)
        if record:
            canvas.text(say.fitting(canvas.width, "new best!", "best!"), top + 47, colours.PINK)
        elif best is not None:
            canvas.scroll(say("best {score}", score=best), top + 47, now, colours.GREY)
    else:
        canvas.heading(say("best!" if record and now % 2 > 1 else heading), 2, colour)
        canvas.text(str(score), 13, colours.PINK if record else colours.YELLOW, font=LARGE)
    _prompt(canvas, say.fitting(canvas.width, "start: again", "start"), now)
    return canvas.image
