"""Colours that are easy to tell apart on an LED matrix."""

Colour = tuple[int, int, int]

BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
GREY = (130, 130, 140)
RED = (255, 30, 30)
ORANGE = (255, 120, 0)
YELLOW = (255, 220, 0)
GREEN = (0, 230, 50)
CYAN = (0, 220, 230)
BLUE = (20, 70, 255)
PURPLE = (160, 60, 255)
PINK = (255, 60, 170)

OF_BUTTON = {"red": RED, "green": GREEN, "yellow": YELLOW, "blue": BLUE}


def blend(first: Colour, second: Colour, share: float) -> Colour:
    """Mix two colours. A share of 0 gives `first`, and a share of 1 gives `second`."""
    return (
        round(first[0] + (second[0] - first[0]) * share),
        round(first[1] + (second[1] - first[1]) * share),
        round(first[2] + (second[2] - first[2]) * share),
    )


def dim(colour: Colour, brightness: float) -> Colour:
    return blend(BLACK, colour, brightness)
