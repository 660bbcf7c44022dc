"""What the players should do now, in words: the `prompt` of the game's details."""

from funfair.games.balloon.deck import Card
from funfair.games.balloon.scene import Scene


def prompt(scene: Scene, refused: str | None) -> str | None:
    """`refused` is why a card has just been turned down."""
    words = _choice(scene) if scene.choices else _instruction(scene)
    if words and scene.state == "turn" and scene.table and scene.table.fuse:
        words = f"The Fuse is burning! {words}"
    return f"Card refused: {refused}. {words or ''}".strip() if refused else words


def _choice(scene: Scene) -> str:
    choice = scene.choices[scene.chosen]
    asked = {
        "players": "Players",
        "mode": "Mode",
        "aiming": f"Aim {scene.held and scene.held.name} at",
    }.get(scene.state, f"Player {scene.table and scene.table.player}")
    name = choice.name if isinstance(choice, Card) else choice
    return f"{asked}: {name}. Select changes it, start takes it."


def _instruction(scene: Scene) -> str | None:
    player = f"Player {scene.table and scene.table.player}"
    move = scene.move.caption.rstrip("!") if scene.move else "wait"
    ready = "Letting the old air out." if scene.slot_is_empty else "Pull the card out."
    # The volume is left out while a Fuse raises it, or a screen reader would never finish.
    volume = "" if scene.table and scene.table.fuse else f" The balloon is at {scene.volume:.0f}."
    return {
        "new_balloon": "Fit a new balloon, then press start.",
        "players": f"How many are playing? Insert that card. The mode is {scene.mode}.",
        "getting_ready": f"{ready} The mode is {scene.mode}.",
        "turn": f"{player}, play a card.{volume}",
        "aiming": f"{player}, aim {scene.held and scene.held.name}: insert a player's card.",
        "acting": f"{player}: {move}. Hold your breath…",
        "card_out": f"{player}, pull the card out.",
        "finale": f"{player} has gone too far. Take cover!",
    }.get(scene.state)
