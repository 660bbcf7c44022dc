"""Lays the cabinet out on a screen of any size, and repaints what has changed."""

import functools
import math
from typing import NamedTuple

from PIL import Image

from funfair.drivers.buses.errors import DeviceError
from funfair.drivers.tv import fittings, sign
from funfair.drivers.tv.led_grid import LedGrid
from funfair.drivers.tv.messages import Scene
from funfair.drivers.tv.surface import Surface
from funfair.games.kit.colours import OF_BUTTON, Colour

SAFE_SHARE = 0.95  # many TVs crop the rest
MATRIX_SHARE = 0.7  # of the screen's longer side, at most
LAMP_COLOUR = (255, 170, 40)  # of those that are not named after a colour

# The column beside the matrix, measured in the pitch of its sign's LEDs.
DIGITS_HEIGHT, LAMP_SIDE, GAP = 25, 16, 6
LAMPS_TOP = DIGITS_HEIGHT + 2
SIGN_TOP = LAMPS_TOP + LAMP_SIDE + 4
COLUMN = (sign.WIDTH, SIGN_TOP + sign.HEIGHT)


class Place(NamedTuple):
    x: int
    y: int
    pitch: int


def lay_out(screen: tuple[int, int], matrix: tuple[int, int]) -> tuple[Place, Place]:
    """The matrix's place, and the column's: beside it, or below it on an upright screen.

    A screen with no room for the column gives it a pitch of 0.
    """
    along = int(screen[1] > screen[0])
    across = 1 - along
    room = [int(side * SAFE_SHARE) for side in screen]
    pitch = min(room[across] // matrix[across], int(room[along] * MATRIX_SHARE) // matrix[along])
    if not pitch:
        raise DeviceError(f"a screen of {screen[0]}x{screen[1]} is too small for the matrix")
    left_over = room[along] - pitch * matrix[along]
    unit = min(room[across] // COLUMN[across], left_over // (COLUMN[along] + GAP))
    spare = screen[along] - pitch * matrix[along] - unit * COLUMN[along]
    gap = max(spare // 3, unit * GAP) if unit else 0
    first = (spare - gap) // 2

    def place(start: int, size: tuple[int, int], pitch: int) -> Place:
        centred = (screen[across] - pitch * size[across]) // 2
        return Place(centred, start, pitch) if along else Place(start, centred, pitch)

    return place(first, matrix, pitch), place(first + pitch * matrix[along] + gap, COLUMN, unit)


class Painter:
    """It lays out the screen as the player sees it, and turns each part as it paints it."""

    def __init__(self, surface: Surface, size: tuple[int, int], rotation_degrees: int = 0) -> None:
        self._surface = surface
        self._size = size
        self._degrees = rotation_degrees
        width, height = surface.mode[:2]
        self._screen = (height, width) if rotation_degrees % 180 else (width, height)
        matrix, self._column = lay_out(self._screen, size)
        x, y, unit = self._column
        self._matrix = self._grid(matrix, size)
        self._sign = self._grid(Place(x, y + SIGN_TOP * unit, unit), (sign.WIDTH, sign.HEIGHT))
        self._shown: Scene | None = None
        self._digit = functools.cache(self._pack_digit)
        self._lamp = functools.cache(self._pack_lamp)
        surface.clear()

    def black_out(self) -> None:
        if self._shown is not None:
            self._shown = None
            self._matrix.forget()
            self._sign.forget()
            self._surface.clear()

    def paint(self, scene: Scene) -> None:
        before, self._shown = self._shown, scene
        self._light(self._matrix, Image.frombytes("RGB", self._size, scene.pixels))
        if not self._column.pitch:
            return
        if before is None or scene.digits != before.digits:
            self._paint_digits(scene.digits)
        if before is None or scene.lamps != before.lamps:
            self._paint_lamps(scene.lamps)
        if before is None or scene.sign != before.sign:
            self._light(self._sign, sign.draw_sign(scene.sign))

    def _turned(self, picture: Image.Image) -> Image.Image:
        return picture.rotate(-self._degrees, expand=True)

    def _on_surface(self, x: int, y: int, width: int, height: int) -> tuple[int, int, int]:
        """The x, y and width that a rectangle of the player's has on the surface."""
        across, down = self._screen
        for _ in range(self._degrees // 90):
            x, y, width, height = down - y - height, x, height, width
            across, down = down, across
        return x, y, width

    def _grid(self, place: Place, size: tuple[int, int]) -> LedGrid:
        x, y, _ = self._on_surface(place.x, place.y, place.pitch * size[0], place.pitch * size[1])
        return LedGrid(self._surface, x, y, place.pitch)

    def _light(self, grid: LedGrid, picture: Image.Image) -> None:
        turned = self._turned(picture)
        grid.paint(turned.tobytes(), turned.width)

    def _paint_digits(self, patterns: list[int]) -> None:
        x, y, unit = self._column
        width = COLUMN[0] * unit // max(4, len(patterns))
        x += (COLUMN[0] * unit - width * len(patterns)) // 2
        for index, pattern in enumerate(patterns):
            place = self._on_surface(x + index * width, y, width, DIGITS_HEIGHT * unit)
            self._surface.put(*place, self._digit(pattern, width))

    def _paint_lamps(self, lamps: dict[str, bool]) -> None:
        x, y, unit = self._column
        width, height = COLUMN[0] * unit, LAMP_SIDE * unit
        # As many rows as make the lamps largest.
        side, columns = (
            max(
                (min(width // columns, height // math.ceil(len(lamps) / columns)), columns)
                for columns in range(1, len(lamps) + 1)
            )
            if lamps
            else (0, 0)
        )
        x += (width - side * columns) // 2
        for index, (name, lit) in enumerate(lamps.items()):
            row, column = divmod(index, columns)
            place = self._on_surface(
                x + column * side, y + LAMPS_TOP * unit + row * side, side, side
            )
            self._surface.put(*place, self._lamp(OF_BUTTON.get(name, LAMP_COLOUR), lit, side))

    def _pack_digit(self, pattern: int, width: int) -> bytes:
        size = (width, DIGITS_HEIGHT * self._column.pitch)
        return self._surface.pack(self._turned(fittings.digit(pattern, size)))

    def _pack_lamp(self, colour: Colour, lit: bool, side: int) -> bytes:
        return self._surface.pack(self._turned(fittings.lamp(colour, lit, side)))
