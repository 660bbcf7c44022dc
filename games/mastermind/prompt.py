"""What the player should do now, in words: the `prompt` of the game's details."""

from collections.abc import Sequence

from funfair.games.kit import Translator, phrase
from funfair.games.mastermind.cyphers import Guess

PROMPTS = {
    "setting_cypher": phrase("Choose your secret code of four digits."),
    "awaiting_cypher": phrase("Your rival is choosing a code…"),
    "guessing": phrase("Your guess!"),
    "awaiting_feedback": phrase("Checking…"),
    "waiting": phrase("Your rival's turn."),
}


def prompt(
    say: Translator,
    state: str,
    guesses: Sequence[Guess],
    too_short: bool,
    tries_left: int | None = None,
) -> str | None:
    if state not in PROMPTS:
        return None
    if too_short and state in ("setting_cypher", "guessing"):
        return say("Too short: a code has four digits.")
    sentences = [say(PROMPTS[state])]
    if guesses and state in ("guessing", "waiting"):
        sentences.insert(0, _clue(guesses[-1], say))
    if tries_left is not None:
        sentences.append(say("Tries left: {count}.", count=tries_left))
    return " ".join(sentences)


def _clue(guess: Guess, say: Translator) -> str:
    return say(
        "{digits}: {exact} exact, {misplaced} misplaced.",
        digits=" ".join(map(str, guess.digits)),
        exact=guess.exact,
        misplaced=guess.misplaced,
    )
