"""What the player should do now, in words: the `prompt` of the game's details."""

from funfair.games.kit import Translator
from funfair.games.simon.rules import Side


def for_two(
    state: str, side: Side, rival_slipped: bool, wrong_length: str | None, say: Translator
) -> str | None:
    length = len(side.sequence)
    match state, wrong_length:
        case "choosing", _:
            return say("Press select to go first, or start to go second.")
        case "correcting", _:
            return say("Wrong! It went like this. Your lives: {lives}.", lives=side.lives)
        case "entering", "long":
            return say.plural(
                "Too long: it takes {count} colour. Press select to begin again.",
                "Too long: it takes {count} colours. Press select to begin again.",
                length + 1,
            )
        case "entering", "short":
            return say.plural(
                "Too short: it takes {count} colour. Go on.",
                "Too short: it takes {count} colours. Go on.",
                length + 1,
            )
        case "entering", _ if length:
            task = say.plural(
                "Repeat {count} colour, add one, and press start.",
                "Repeat {count} colours, add one, and press start.",
                length,
            )
        case "entering", _:
            task = say("Begin with any colour, and press start.")
        case "watching", _:
            task = say("Watch closely…")
        case "waiting", _:
            task = say("Your rival's turn…")
        case _:
            return None
    slip = say("Your rival slipped! Their lives: {lives}.", lives=side.rival_lives)
    return f"{slip} {task}" if rival_slipped else task


def for_one(state: str, length: int, say: Translator) -> str | None:
    return {
        "watching": say("Watch closely…"),
        "entering": say.plural("Repeat {count} colour.", "Repeat {count} colours.", length),
        "right": say("Right!"),
        "correcting": say("Wrong! It went like this."),
    }.get(state)
