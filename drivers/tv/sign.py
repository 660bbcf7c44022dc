"""The board beside the matrix: the cabinet's name, or the simulated balloon or pond."""

import math

from PIL import Image, ImageDraw

from funfair.drivers.tv.messages import Boat, Sign
from funfair.games.kit import ENGLISH, LARGE, SMALL, Canvas, Translator
from funfair.games.kit.colours import (
    CYAN,
    GREEN,
    GREY,
    OF_BUTTON,
    ORANGE,
    PINK,
    RED,
    WHITE,
    YELLOW,
    dim,
)

SIZE = WIDTH, HEIGHT = (64, 74)
SCENE_HEIGHT = 59
WATER, BANK = (0, 28, 70), (0, 90, 40)
FLAGS = (RED, YELLOW, GREEN, CYAN, PINK)


def draw_sign(sign: Sign) -> Image.Image:
    canvas = Canvas(SIZE)
    if sign.boats is not None:
        _pond(canvas, sign.boats)
    elif sign.balloon_percent is not None:
        _balloon(canvas, sign.balloon_percent)
    else:
        _big_top(canvas, 0 if sign.simulated else (HEIGHT - SCENE_HEIGHT) // 2)
    if sign.simulated:
        canvas.rect(0, SCENE_HEIGHT, WIDTH, HEIGHT - SCENE_HEIGHT, (0, 0, 0))
        say = Translator._using("en", lambda text, _count: sign.translations.get(text))
        canvas.text(say("simulated"), SCENE_HEIGHT + 2, ORANGE)
        canvas.text(label(sign.simulated, say), SCENE_HEIGHT + 9, GREY)
    return canvas.image


def label(devices: list[str], say: Translator = ENGLISH) -> str:
    """In a player's words: the valve goes with the pump, and the radio stands for its boats."""
    words = {"radio": say("boats"), "valve": say("pump" if "pump" in devices else "valve")}
    names = dict.fromkeys(words.get(name, say(name).replace("_", " ")) for name in devices)
    text = ", ".join(names)
    return text if SMALL.width(text) <= WIDTH else say("{count} parts", count=len(devices))


def _big_top(canvas: Canvas, top: int) -> None:
    draw = ImageDraw.Draw(canvas.image)
    middle, peak, eaves, ground = WIDTH // 2, top + 10, top + 26, top + 41
    for stripe in range(7):
        colour = dim(WHITE if stripe % 2 else RED, 0.7)
        left, wall = 8 + 7 * stripe, 11 + 6 * stripe
        canvas.rect(wall, eaves, 6, ground - eaves, dim(colour, 0.5))
        draw.polygon([(middle, peak), (left, eaves), (left + 6, eaves)], fill=colour)
        draw.ellipse((left, eaves - 3, left + 6, eaves + 3), fill=colour)
    draw.polygon([(middle, eaves + 5), (middle - 5, ground - 1), (middle + 5, ground - 1)], YELLOW)
    canvas.rect(middle, peak - 7, 1, 7, GREY)
    canvas.sprite(middle + 1, peak - 7, "###.. ##### ###..", {"#": YELLOW})
    x = (WIDTH - LARGE.width("FUNFAIR")) // 2
    for index, letter in enumerate("FUNFAIR"):
        canvas.text(letter, ground + 4, dim(FLAGS[index % len(FLAGS)], 0.85), x=x, font=LARGE)
        x += LARGE.width(letter) + 1


def _balloon(canvas: Canvas, percent: int) -> None:
    draw = ImageDraw.Draw(canvas.image)
    middle, neck = WIDTH // 2, SCENE_HEIGHT - 9
    radius = 2 + 18 * math.sqrt(min(percent, 120) / 100)
    top = neck - 2.3 * radius
    draw.ellipse((middle - radius, top, middle + radius, neck), fill=dim(RED, 0.85))
    shine = (middle - 0.6 * radius, top + 0.4 * radius, middle - 0.35 * radius, top + 0.85 * radius)
    draw.ellipse(shine, fill=(255, 170, 170))
    canvas.rect(middle - 1, neck, 3, 2, dim(RED, 0.6))
    canvas.rect(middle, neck + 2, 1, 3, GREY)
    canvas.rect(middle - 5, neck + 5, 11, 4, dim(CYAN, 0.5))


def _pond(canvas: Canvas, boats: list[Boat]) -> None:
    draw = ImageDraw.Draw(canvas.image)
    draw.rounded_rectangle((0, 0, WIDTH - 1, SCENE_HEIGHT - 1), 4, fill=WATER, outline=BANK)
    # A boat that is under way passes over the moored ones.
    for boat in sorted(boats, key=lambda boat: boat.state != "available"):
        x, y = 4 + boat.x * (WIDTH - 9), 4 + boat.y * (SCENE_HEIGHT - 9)
        heading = math.radians(boat.heading_degrees)
        cos, sin = math.cos(heading), -math.sin(heading)
        hull = [
            (round(x + ahead * cos - aside * sin), round(y + ahead * sin + aside * cos))
            for ahead, aside in ((5, 0), (1, 2), (-4, 2), (-4, -2), (1, -2))
        ]
        colour = OF_BUTTON.get(boat.team_colour or "", WHITE)
        draw.polygon(hull, {"available": GREY, "mutiny": YELLOW}.get(boat.state, colour))
        canvas.dot(*hull[0], WHITE)
        above_or_below = round(y) + (-11 if y > 13 else 7)
        canvas.text(str(boat.number), above_or_below, WHITE, x=round(x), align="centre")
