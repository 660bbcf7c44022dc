"""Plays the maze as a person does: it looks at the matrix, and only tilts."""

import heapq
import math

# A place is one number, x * ACROSS + y, since sets of numbers are far quicker than sets of pairs.
ACROSS = 1000
STEPS = (ACROSS, 1, -ACROSS, -1)


def walls_and_traps(picture):
    walls, traps = set(), set()
    pixels = picture.convert("RGB").tobytes()
    colours = zip(pixels[::3], pixels[1::3], pixels[2::3], strict=True)
    for index, (red, green, blue) in enumerate(colours):
        if blue > 200 and red < 50 and green < 100:
            found = walls
        elif red > 240 and green < 80 and blue < 60:
            found = traps
        else:
            continue
        y, x = divmod(index, picture.size[0])
        found.add(x * ACROSS + y)
    return walls, traps


def touching(places, margin):
    """Where the ball's corner is when the ball is within `margin` of one of these places."""
    reach = range(-1 - margin, 1 + margin)
    taller = {place + dy for dy in reach for place in places}
    return {place + dx * ACROSS for dx in reach for place in taller}


def plan(picture, ball, goal):
    """A way for the ball's corner that keeps off blue walls and well away from red traps."""
    walls, traps = walls_and_traps(picture)
    barred = touching(walls | traps, 0)
    tight, risky = touching(walls, 1), touching(traps, 2)
    start, end = (x * ACROSS + y for x, y in (ball, goal))
    came_from, frontier = {}, [(0, start, None)]
    while end not in came_from:
        if not (frontier and 0 in walls):
            return []
        cost, here, before = heapq.heappop(frontier)
        if here not in came_from:
            came_from[here] = before
            for step in STEPS:
                if (there := here + step) not in barred and there not in came_from:
                    toll = 1 + 2 * (there in tight) + 10 * (there in risky)
                    heapq.heappush(frontier, (cost + toll, there, here))
    way = [end]
    while came_from[way[-1]]:
        way.append(came_from[way[-1]])
    return [divmod(place, ACROSS) for place in reversed(way)]


class MazeBot:
    QUICK = ("games.maze.levels=1",)

    def __init__(self, seed=0):
        self._level = self._seen = None

    def step(self, details, cabinet):
        x, y = self.tilt(details, cabinet.screenshot)
        cabinet.set("accelerometer", x=x, y=y, z=0.95)

    def tilt(self, details, look):
        """(x, y) in g."""
        if details.get("state") != "playing":
            self._seen = None
            return 0.0, 0.0
        ball, clock = details["ball"], details["seconds_left"]
        if details["level"] != self._level:
            self._way, self._at = plan(look(), ball, details["goal"]), 0
            if not self._way:  # the matrix is down, or still shows the last screen
                return 0.0, 0.0
            self._level = details["level"]
        near = range(max(0, self._at - 3), min(self._at + 6, len(self._way)))
        self._at = min(near, key=lambda index: (math.dist(self._way[index], ball), -index))
        if math.dist(self._way[self._at], ball) > 4:  # it has overshot
            self._level = None
        target = self._way[min(self._at + 3, len(self._way) - 1)]
        before, then = self._seen or (ball, clock)
        self._seen = ball, clock
        seconds = max(0.05, then - clock - 0.05)  # the game's clock, which counts in tenths
        x, y = (
            0.09 * (target[axis] - ball[axis]) - 0.006 * (ball[axis] - before[axis]) / seconds
            for axis in (0, 1)
        )
        return max(-1, min(1, x)), max(-1, min(1, -y))
