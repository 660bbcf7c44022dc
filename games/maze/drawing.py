"""The maze's screens, for a matrix of 64x64, 64x32 or 32x32."""

import math
from collections import deque

from PIL import Image

from funfair.games.kit import LARGE, Canvas, colours
from funfair.games.kit.colours import Colour, blend, dim
from funfair.games.maze.layout import BALL, Box, PickUp
from funfair.games.maze.rules import Attempt

WALL, TRAP, GOAL = colours.BLUE, colours.YELLOW, colours.GREEN
SPRITES = {
    PickUp.GEM: (".#. #o# .#.", colours.PINK),
    PickUp.TIME: ("### .o. ###", colours.ORANGE),
    PickUp.SHIELD: ("### #o# .#.", colours.CYAN),
    PickUp.SLOW: ("##. .o. .##", colours.PURPLE),
}
LEGEND = {PickUp.GEM: "points", PickUp.TIME: "time", PickUp.SHIELD: "shield", PickUp.SLOW: "slow"}
HURRY_SECONDS = 5
RIPPLE_SECONDS = 0.45
CONFETTI = (colours.PINK, colours.YELLOW, colours.CYAN, colours.GREEN, colours.ORANGE)


def _pulse(now: float, per_second: float) -> float:
    """Rises and falls between 0 and 1."""
    return abs(now * per_second % 1 * 2 - 1)


def _pick_up_icon(kind: PickUp) -> Image.Image:
    rows, colour = SPRITES[kind]
    icon = Canvas((3, 3))
    icon.sprite(0, 0, rows, {"#": colour, "o": blend(colour, colours.WHITE, 0.5)})
    return icon.image


def _ball(canvas: Canvas, x: int, y: int, glow: Colour) -> None:
    canvas.rect(x - 1, y - 1, BALL + 2, BALL + 2, dim(glow, 0.2))
    canvas.rect(x - 1, y, BALL + 2, BALL, dim(glow, 0.5))
    canvas.rect(x, y - 1, BALL, BALL + 2, dim(glow, 0.5))
    canvas.rect(x, y, BALL, BALL, colours.WHITE)


class Field:
    """Draws one level. What never moves is drawn once."""

    def __init__(self, attempt: Attempt, size: tuple[int, int], now: float) -> None:
        self._attempt = attempt
        self._canvas = Canvas(size)
        self._walls = Image.new("1", size)
        for pixel in attempt.level.walls:
            self._walls.putpixel(pixel, 1)
        self._icons = {kind: _pick_up_icon(kind) for kind in PickUp}
        self._trail: deque[tuple[int, int]] = deque(maxlen=10)
        self._ripple = (now, attempt.ball.pixel, colours.WHITE)

    def ripple(self, now: float, cause: object) -> None:
        """Send a ring out from the ball."""
        colour = SPRITES[cause][1] if isinstance(cause, PickUp) else TRAP
        self._ripple = (now, self._attempt.ball.pixel, colour)

    def draw(self, now: float) -> Canvas:
        attempt, canvas = self._attempt, self._canvas
        level = attempt.level
        canvas.rect(0, 0, canvas.width, canvas.height, colours.BLACK)
        self._draw_ripple(now)
        self._draw_ball()
        trap = dim(TRAP, 0.75 + 0.25 * _pulse(now, 2))
        for box in level.traps:
            canvas.rect(*box, trap)
            if box.width > 2:
                canvas.rect(*box.middle(2), dim(TRAP, 0.45))
        for box, kind in level.pick_ups.items():
            canvas.image.paste(self._icons[kind], (box.x, box.y))
        canvas.rect(*level.goal, dim(GOAL, 0.7 + 0.3 * _pulse(now, 1)))
        canvas.image.paste(WALL, (0, 0), self._walls)
        canvas.rect(*attempt.ball.pixel, BALL, BALL, colours.WHITE)
        self._draw_clock(now)
        return canvas

    def _draw_ball(self) -> None:
        attempt = self._attempt
        glow = colours.CYAN if attempt.shielded else colours.ORANGE
        if attempt.slow_seconds_left:
            glow = colours.PURPLE
        pixel = attempt.ball.pixel
        self._trail.append(pixel)
        for place, age in {place: age for age, place in enumerate(self._trail)}.items():
            self._canvas.rect(*place, BALL, BALL, dim(glow, 0.04 * (age + 1)))
        _ball(self._canvas, *pixel, glow)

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
        canvas.rect(0, canvas.height - 1, length, 1, colour)


def title(size: tuple[int, int], now: float, best: int | None) -> Image.Image:
    canvas = Canvas(size)
    tall = canvas.height > 32
    if tall and now % 14 > 9:
        _legend(canvas)
    elif tall:
        canvas.text("TILT", 4, colours.CYAN, font=LARGE, x=32, align="centre")
        canvas.text("MAZE", 13, colours.YELLOW, font=LARGE, scale=2)
        _seesaw(canvas, 39, now)
        if best is not None:
            canvas.text(f"best {best}", 48, colours.GREY)
    else:
        wide = canvas.width > 32
        canvas.heading("TILT MAZE" if wide else "MAZE", 2, colours.YELLOW)
        _seesaw(canvas, 18, now)
    if not tall and best is not None and now % 4 > 2:
        canvas.text(f"best {best}" if canvas.width > 32 else str(best), 26, colours.GREY)
    else:
        _prompt(canvas, "press start", "start", now)
    return canvas.image


def _seesaw(canvas: Canvas, y: int, now: float) -> None:
    """A plank that tips, and a ball that rolls after it."""
    half = canvas.width * 3 // 8
    middle = canvas.width // 2
    slope = math.sin(now * 2) * 3 / half
    along = round((half - 3) * math.sin(now * 2 - 1.2))
    _ball(canvas, middle + along - 1, y + round(slope * along) - BALL - 1, colours.ORANGE)
    for offset in range(-half, half):
        canvas.rect(middle + offset, y + round(slope * offset), 1, 2, WALL)
    canvas.sprite(middle - 3, y + 2, "..##.. .####. ######", {"#": dim(WALL, 0.5)})


def _legend(canvas: Canvas) -> None:
    canvas.rect(14, 3, 4, 4, GOAL)
    canvas.text("get here", 2, GOAL, x=22)
    canvas.rect(14, 12, 4, 4, TRAP)
    canvas.text("keep off", 11, TRAP, x=22)
    for row, (kind, meaning) in enumerate(LEGEND.items()):
        canvas.image.paste(_pick_up_icon(kind), (14, 22 + 8 * row))
        canvas.text(meaning, 21 + 8 * row, SPRITES[kind][1], x=22)


def _prompt(canvas: Canvas, long: str, short: str, now: float) -> None:
    colour = dim(colours.GREEN, 0.5 + 0.5 * _pulse(now, 0.8))
    canvas.text(
        long if canvas.width > 32 else short, canvas.height - 6 - (canvas.height > 32), colour
    )


def level_up(size: tuple[int, int], progress: float, level: int, score: int) -> Image.Image:
    canvas = Canvas(size)
    top = canvas.height // 2 - 14
    canvas.heading(f"LEVEL {level}", top, colours.GREEN)
    canvas.text(str(score), top + 11, colours.YELLOW)
    canvas.text("hold it level" if canvas.width > 32 else "ready", top + 19, colours.GREY)
    left = round(canvas.width * (1 - progress) / 2)
    canvas.rect(canvas.width // 2 - left, top + 27, 2 * left, 1, colours.CYAN)
    return canvas.image


def ending(
    size: tuple[int, int], now: float, heading: str, won: bool, score: int, best: int | None
) -> Image.Image:
    canvas = Canvas(size)
    if won:
        for flake in range(canvas.width // 2):
            x = flake * 37 % canvas.width
            y = round(flake * 23 + now * (8 + flake % 7 * 2)) % canvas.height
            canvas.dot(x, y, dim(CONFETTI[flake % len(CONFETTI)], 0.6))
    colour = colours.GREEN if won else colours.RED
    record = score > (best or 0)
    if canvas.height > 32:
        canvas.heading(heading, 7, colour)
        canvas.text(str(score), 21, colours.YELLOW, font=LARGE, scale=2)
        if record or best is not None:
            line = "new best!" if record else f"best {best}"
            canvas.text(line, 42, colours.PINK if record else colours.GREY)
    else:
        canvas.heading(heading, 2, colour)
        canvas.text(str(score), 13, colours.PINK if record else colours.YELLOW, font=LARGE)
    _prompt(canvas, "start: again", "start", now)
    return canvas.image
