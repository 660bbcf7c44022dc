"""Turns tilt, sticks and the colour buttons into `Direction` events."""

from funfair.games.core.events import Direction, Event, Press, Tilt
from funfair.games.kit.boats import Sticks

SENSORS = ("accelerometer", "sticks")
OF_BUTTON = {"red": "left", "green": "up", "yellow": "down", "blue": "right"}
LEAN_G = 0.25
THROW = 0.5
HOLDS_DOWN_TO = 0.6  # of those, so that a trembling hand gives one direction and not many


class Directions:
    def __init__(self, from_level: bool = False) -> None:
        """With `from_level`, a sensor that leans already counts for nothing until it is level."""
        self._from_level = from_level
        self._leaning: dict[type[Event], str | None] = {}

    @property
    def leaning(self) -> bool:
        return any(self._leaning.values())

    def of(self, event: Event) -> Direction | None:
        match event:
            case Press(button) if button in OF_BUTTON:
                return Direction(OF_BUTTON[button])
            case Tilt(x, y):
                return self._lean(Tilt, x / LEAN_G, y / LEAN_G)
            case Sticks(speed, turn):
                return self._lean(Sticks, -turn / THROW, speed / THROW)
        return None

    def _lean(self, source: type[Event], right: float, up: float) -> Direction | None:
        if self._from_level and source not in self._leaning and max(abs(right), abs(up)) >= 1:
            return None
        amounts = {"right": right, "left": -right, "up": up, "down": -up}
        strongest = max(amounts, key=amounts.__getitem__)
        held = self._leaning.get(source)
        if held and amounts[held] > HOLDS_DOWN_TO * max(1, amounts[strongest]):
            return None
        # A gamepad's one stick can be both the tilt and the sticks.
        is_new = amounts[strongest] >= 1 and strongest not in self._leaning.values()
        self._leaning[source] = strongest if amounts[strongest] >= 1 else None
        return Direction(strongest) if is_new else None
