"""Plays the maze as a person does: it looks at the matrix, and only tilts."""

import heapq
import math

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def plan(picture, ball, goal):
    """A way for the ball's corner that keeps off blue walls and well away from yellow traps."""
    pixels = picture.convert("RGB").load()
    walls, traps = set(), set()
    for x in range(picture.width):
        for y in range(picture.height):
            red, green, blue = pixels[x, y]
            if blue > 200 and red < 50 and green < 100:
                walls.add((x, y))
            elif red > 100 and 0.8 * red < green < red and blue < 10:
                traps.add((x, y))

    def touching(places, margin):
        reach = range(-1 - margin, 1 + margin)
        return {(x + dx, y + dy) for x, y in places for dx in reach for dy in reach}

    barred = touching(walls | traps, 0)
    tight, risky = touching(walls, 1), touching(traps, 2)
    came_from, frontier = {}, [(0, tuple(ball), None)]
    while tuple(goal) not in came_from:
        cost, here, before = heapq.heappop(frontier)  # raises if there is no way
        if here not in came_from:
            came_from[here] = before
            for dx, dy in STEPS:
                if (there := (here[0] + dx, here[1] + dy)) not in barred:
                    toll = 1 + 2 * (there in tight) + 10 * (there in risky)
                    heapq.heappush(frontier, (cost + toll, there, here))
    way = [tuple(goal)]
    while came_from[way[-1]]:
        way.append(came_from[way[-1]])
    return way[::-1]


class MazeBot:
    def __init__(self, look):
        self._look = look
        self._level = self._ball = None

    def tilt(self, details, seconds):
        """(x, y) in g, from the game's details. `seconds` have passed since the last call."""
        if details.get("state") != "playing":
            self._ball = None
            return 0.0, 0.0
        ball = details["ball"]
        if details["level"] != self._level:
            self._way = plan(self._look(), ball, details["goal"])
            self._level, self._at = details["level"], 0
        near = range(max(0, self._at - 3), min(self._at + 6, len(self._way)))
        self._at = min(near, key=lambda index: (math.dist(self._way[index], ball), -index))
        target = self._way[min(self._at + 3, len(self._way) - 1)]
        speed = [(now - then) / seconds for now, then in zip(ball, self._ball or ball, strict=True)]
        self._ball = ball
        x, y = (0.09 * (target[axis] - ball[axis]) - 0.006 * speed[axis] for axis in (0, 1))
        return x, -y
