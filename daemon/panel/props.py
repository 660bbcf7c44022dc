"""What the page must know of the cabinet's own controls. Each game gives its `panel_props`."""

from funfair.games.engine.directions import OF_BUTTON
from funfair.games.engine.lobby.initials import BACK, LETTERS


def props() -> dict[str, object]:
    return {
        "initials": {"letters": LETTERS, "back": BACK},
        "steering": {way: button for button, way in OF_BUTTON.items()},
    }
