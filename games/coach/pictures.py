"""The sea, the ship and the face of its crew."""

import functools
import math

from PIL import Image

from funfair.games.kit import Canvas, colours
from funfair.games.kit.colours import Colour, blend, dim

DEEP: Colour = (0, 14, 70)
CREST: Colour = (30, 110, 255)
TIMBER: Colour = (150, 70, 15)

SHIP_SIZE = (25, 17)
SHIP = """
.......fffff|............
........ffff|............
......ffffff|............
............|s...........
..........ss|ss..........
.........sss|sss.........
........ssss|ssss........
.......sssss|sssss.......
.......bbbbb|bbbbbb......
......ssssss|sssssss.....
......ssssss|ssssssss....
............|............
hhhh........|.........hhh
hhhhhhhhhhhhhhhhhhhhhhhh.
.bbbbbbbbbbbbbbbbbbbbbb..
..hhhhhhhhhhhhhhhhhhhh...
...hhhhhhhhhhhhhhhhh.....
"""
CREW_PLACES = (5, 8, 16, 19)

FACE_SIZE = 11
FACE = """
...#####... ..#######.. .#########. ########### ########### ###########
########### ########### .#########. ..#######.. ...#####...
"""
# Eyes and mouth, each from the morale at which it begins.
EXPRESSIONS = (
    (5, "....... .#...#. .#...#. ....... ####### .#####. ..###.."),
    (1, "....... .#...#. .#...#. ....... #.....# .#####. ......."),
    (-3, "....... .#...#. .#...#. ....... ....... .#####. ......."),
    (-7, "....... .#...#. .#...#. ....... ....... ..###.. .#...#."),
    (-10, "#.....# .##.##. .#...#. ....... ..###.. .#####. .#...#."),
)


def mood_colour(morale: int) -> Colour:
    return blend(colours.YELLOW, colours.GREEN if morale > 0 else colours.RED, abs(morale) / 10)


def face(canvas: Canvas, x: int, y: int, morale: int | None) -> None:
    canvas.image.paste(_face(morale), (x, y))


@functools.cache
def _face(morale: int | None) -> Image.Image:
    canvas = Canvas((FACE_SIZE, FACE_SIZE))
    if morale is None:
        canvas.sprite(0, 0, FACE, {"#": dim(colours.GREY, 0.3)})
        canvas.text("?", 3, colours.GREY, x=4)
    else:
        canvas.sprite(0, 0, FACE, {"#": mood_colour(morale)})
        expression = next(rows for lowest, rows in EXPRESSIONS if morale >= lowest)
        canvas.sprite(2, 2, expression, {"#": colours.BLACK})
    return canvas.image


@functools.cache
def _ship(colour: Colour) -> tuple[Image.Image, Image.Image]:
    """The picture and its mask."""
    paints = {"f": colour, "b": colour, "s": (225, 220, 200), "h": TIMBER, "|": dim(TIMBER, 0.8)}
    picture, mask = Canvas(SHIP_SIZE), Canvas(SHIP_SIZE)
    picture.sprite(0, 0, SHIP, paints)
    mask.sprite(0, 0, SHIP, dict.fromkeys(paints, colours.WHITE))
    return picture.image, mask.image.convert("L")


def ship(
    canvas: Canvas, x: int, waterline: int, now: float, colour: Colour, morale: int | None
) -> None:
    """With a morale it has a crew, who jump about in a mutiny."""
    top = waterline - SHIP_SIZE[1] + 2 + round(0.7 * math.sin(now * 2.5))
    picture, mask = _ship(colour)
    canvas.image.paste(picture, (x, top), mask)
    if morale is not None:
        for index, place in enumerate(CREW_PLACES):
            jump = round(3 * abs(math.sin(now * 7 + index))) if morale == -10 else 0
            canvas.rect(x + place, top + 11 - jump, 2, 2, mood_colour(morale))


def sea(canvas: Canvas, top: int, depth: int, now: float, distance: float) -> None:
    """It slides astern as `distance` grows, and the nearer water faster."""
    canvas.rect(0, top + 1, canvas.width, depth - 1, DEEP)
    for x in range(canvas.width):
        swell = math.sin((x + 30 * distance) / 3 + now * 2)
        canvas.dot(x, top + (swell < 0), dim(CREST, 0.75 + 0.25 * swell))
    for row in range(3, depth, 2):
        drift = round(now * 2 + distance * (30 + 5 * row)) + row * row * 3
        for x in range(-(drift % 21), canvas.width, 21):
            canvas.rect(x, top + row, 2 + row // 3, 1, dim(CREST, 0.45))


def wake(canvas: Canvas, x: int, waterline: int, now: float, speed: float) -> None:
    """Foam behind a ship whose stern is at `x`; before its bow, if it goes astern."""
    end, step = (x + 1, -1) if speed > 0 else (x + SHIP_SIZE[0] - 3, 1)
    length = round(16 * abs(speed))
    for along in range(length):
        if (along - round(now * 20)) % 4:
            foam = blend(colours.WHITE, CREST, along / length)
            canvas.dot(end + step * along, waterline - (along * 7 + round(now * 10)) % 3 // 2, foam)


def clouds(canvas: Canvas, top: int, now: float, distance: float) -> None:
    for start, down in ((9, 1), (40, 5), (66, 0)):
        x = round(start - now * 0.7 - distance * 6) % (canvas.width + 20) - 10
        canvas.rect(x + 2, top + down, 4, 1, dim(colours.GREY, 0.45))
        canvas.rect(x, top + down + 1, 9, 1, dim(colours.GREY, 0.45))
