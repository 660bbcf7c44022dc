"""What a player at a real cabinet holds or sees, and the page has to supply."""

from funfair.games.balloon.deck import DECK, EMPTY_SLOT
from funfair.games.engine.directions import OF_BUTTON
from funfair.games.engine.lobby.initials import BACK, LETTERS
from funfair.games.mastermind.entry import KEYS


def props() -> dict[str, object]:
    return {
        "deck": [card._asdict() for card in DECK],
        "empty_slot": EMPTY_SLOT,
        "initials": {"letters": LETTERS, "back": BACK},
        "steering": {way: button for button, way in OF_BUTTON.items()},
        "keypad": {
            key: {"x": x + width // 2, "y": y + height // 2}
            for key, (x, y, width, height) in KEYS.items()
        },
    }
