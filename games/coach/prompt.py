"""What the player should do now, in words: the `prompt` of the game's details."""

from funfair.games.coach.states import GRUMBLING, OURS, Cause, State
from funfair.games.kit import Translator, phrase

PROMPTS = {
    State.STARTUP: phrase("Hailing boat {boat}…"),
    State.UNPAIRED: phrase("Looking for a free boat…"),
    State.ASSERTING: phrase("Boat {boat} is free: press red to take command!"),
    State.AWAITING_RESULT: phrase("Hailing boat {boat}…"),
    State.PAIRED: phrase("Boat {boat} is yours!"),
    State.MUTINY: phrase("Mutiny! Shake the cabinet!"),
    State.SUPPRESSING: phrase("Putting the mutiny down…"),
}
LOSSES = {
    Cause.AVAILABLE: phrase("The crew has thrown you off, and the boat is lost!"),
    Cause.JETTISON: phrase("You have let the boat go."),
    Cause.SILENCE: phrase("The boat has gone silent, and is lost!"),
}


def loss(before: State, cause: Cause) -> str:
    """Words for a change of state that costs the player a boat; for any other, none."""
    if before in OURS:
        return LOSSES.get(cause, "")
    return phrase("Another coach has that boat.") if cause is Cause.LOST else ""


def prompt(
    state: State, boat: int | None, morale: int | None, lost: str, is_adrift: bool, say: Translator
) -> str:
    """`lost` is the latest `loss`, which is told until there is a new boat to hail."""
    sentences = [lost] * (state in (State.UNPAIRED, State.ASSERTING))
    if state is State.PAIRED and morale is not None and morale <= GRUMBLING:
        sentences.append(phrase("The crew is grumbling. Ease off!"))
    else:
        sentences.append(PROMPTS[state])
    if is_adrift:
        sentences.append(phrase("Steer it to score."))
    return " ".join(say(sentence, boat=boat) for sentence in sentences if sentence)
