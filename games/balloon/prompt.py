"""What the players should do now, in words: the `prompt` of the game's details."""

from funfair.games.balloon.deck import Card
from funfair.games.balloon.scene import Scene
from funfair.games.kit import phrase

CHOICES = {
    "players": phrase("Players: {choice}."),
    "mode": phrase("Mode: {choice}."),
    "turn": phrase("Player {player}: {choice}."),
    "aiming": phrase("Aim {card} at: {choice}."),
}
INSTRUCTIONS = {
    "new_balloon": phrase("Fit a new balloon, then press start."),
    "players": phrase("How many are playing? Insert that card."),
    "getting_ready": phrase("Letting the old air out."),
    "turn": phrase("Player {player}, play a card."),
    "aiming": phrase("Player {player}, aim {card}: insert a player's card."),
    "acting": phrase("Player {player}: {move}. Hold your breath…"),
    "card_out": phrase("Player {player}, pull the card out."),
    "finale": phrase("Player {player} has gone too far. Take cover!"),
}


def prompt(scene: Scene, refused: str | None) -> str | None:
    """`refused` is why a card has just been turned down."""
    say = scene.say
    sentences = [phrase("Card refused: {reason}.")] if refused else []
    if scene.state == "turn" and scene.table and scene.table.fuse:
        sentences.append(phrase("The Fuse is burning!"))
    if scene.choices:
        sentences += CHOICES[scene.state], phrase("Select changes it, start takes it.")
    elif scene.state in INSTRUCTIONS:
        sentences += _instructions(scene)
    choice = scene.choice.name if isinstance(scene.choice, Card) else scene.choice
    values = {
        "reason": refused and say(refused, players=scene.players),
        "player": scene.player,
        "choice": say(choice) if isinstance(choice, str) else choice,
        "card": scene.held and say(scene.held.name),
        "move": scene.move.words(say).strip("¡!\xa0") if scene.move else say("wait"),
        "mode": say(scene.mode),
        "volume": round(scene.volume),
    }
    return " ".join(say(sentence, **values) for sentence in sentences) or None


def _instructions(scene: Scene) -> list[str]:
    sentences = [INSTRUCTIONS[scene.state]]
    if scene.state == "getting_ready" and not scene.slot_is_empty:
        sentences = [phrase("Pull the card out.")]
    if scene.state in ("players", "getting_ready"):
        sentences.append(phrase("The mode is {mode}."))
    # The volume is left out while a Fuse raises it, or a screen reader would never finish.
    if scene.state == "turn" and scene.table and not scene.table.fuse:
        sentences.append(phrase("The balloon is at {volume}."))
    return sentences
