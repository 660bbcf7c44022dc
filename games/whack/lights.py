"""What the buttons' lamps and the strip show. Neither flashes more than three times a second."""

import math

from funfair.games.kit.colours import BLACK, Colour, blend, dim
from funfair.games.whack.rules import Happening, Mole
from funfair.games.whack.view import COUNT_FROM, PLAYER_COLOURS, View

BLINK_SECONDS = 0.4
CHASE_SECONDS = 0.5
BURST_SECONDS = 0.7
# Purer than the kit's colours, which look pale on a strip.
RED, GOLD, GREEN, WHITE = (255, 0, 0), (255, 150, 0), (0, 255, 0), (255, 255, 255)


def lamps(view: View) -> list[str]:
    layout, lawns, beat = view.layout, view.round.lawns, int(view.age / CHASE_SECONDS)
    match view.state:
        case "title":
            return [layout.holes[beat % len(layout.holes)]]
        case "asking":
            return list(layout.answers)
        case "countdown":
            # Each player's buttons are lit, and go out as the count falls.
            share = view.number / COUNT_FROM
            return [h for lawn in lawns for h in lawn.holes[: round(len(lawn.holes) * share)]]
        case "playing":
            return [hole for hole, mole in view.round.moles.items() if _is_lit(mole, view)]
        case "result" if leader := view.round.leader:
            return list(lawns[leader - 1].holes) if beat % 2 == 0 else []
        case "result":
            return list(layout.holes[beat % 2 :: 2])
    return []


def _is_lit(mole: Mole, view: View) -> bool:
    """The king's lamp winks."""
    return not mole.is_king or (view.round.now - mole.came_at) / BLINK_SECONDS % 1 < 0.7


def strip(view: View, length: int) -> list[Colour]:
    places = [(led + 0.5) / length for led in range(length)]
    match view.state:
        case "asking":
            return _bands(length, view.age / 2, dim(GOLD, 0.1), dim(GOLD, 0.6))
        case "countdown":
            colour, filled = (GREEN, GOLD, RED)[view.number - 1], 1 - (view.number - 1) / COUNT_FROM
            return [colour if place < filled else BLACK for place in places]
        case "playing":
            colours = _tug_of_war(view, places) if view.is_for_two else _clock(view, places)
            return _with_burst(view, colours, places)
        case "result" if leader := view.round.leader:
            return _bands(length, view.age, PLAYER_COLOURS[leader - 1], BLACK)
        case "result":
            return _bands(length, view.age, GOLD, GREEN if view.is_new_best else BLACK)
    return [dim(GOLD, 0.5)] * length


def _clock(view: View, places: list[float]) -> list[Colour]:
    """A bar that burns down: green, gold on a streak, and red in the frenzy."""
    round_ = view.round
    colour = RED if round_.is_frenzy else GOLD if round_.lawns[0].is_on_a_streak else GREEN
    left, spent = round_.seconds_left / round_.seconds, dim(colour, 0.06)
    return [colour if place < left else spent for place in places]


def _tug_of_war(view: View, places: list[float]) -> list[Colour]:
    first, second = view.round.scores
    border = 0.5 + 0.45 * math.tanh((first - second) / 20)
    return [PLAYER_COLOURS[place >= border] for place in places]


def _with_burst(view: View, colours: list[Colour], places: list[float]) -> list[Colour]:
    """When a king is hit, two white sparks run from the middle to the ends."""
    marks = (mark for lawn in view.round.lawns for mark in lawn.marks.values())
    hit_at = max((m.at for m in marks if m.happening is Happening.KING_HIT), default=-math.inf)
    reach = (view.round.now - hit_at) / BURST_SECONDS / 2
    return [
        WHITE if abs(abs(place - 0.5) - reach) < 0.05 else colour
        for colour, place in zip(colours, places, strict=True)
    ]


def _bands(length: int, turns: float, first: Colour, second: Colour) -> list[Colour]:
    waves = (math.sin(math.tau * (led / 12 - turns)) for led in range(length))
    return [blend(first, second, (1 + wave) / 2) for wave in waves]
