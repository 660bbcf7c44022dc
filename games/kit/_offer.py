"""A game as one cabinet offers it."""

from typing import Any, NamedTuple

from funfair.games.kit._game import Game, GameSettings, Needs, Wiring


class Offer(NamedTuple):
    game: type[Game[Any]]
    settings: GameSettings
    needs: Needs
    lacking: tuple[str, ...]
    """The devices and buttons that it needs and the wiring does not have."""
    on_select: bool


def offer(
    game: type[Game[Any]], settings: GameSettings, wiring: Wiring, on_select: bool = True
) -> Offer:
    needs = game.needs(settings, wiring)
    lacking = [device for device in needs.devices if device not in wiring.devices]
    lacking += [
        f"{name} button" for name in ("start", *needs.buttons) if name not in wiring.buttons
    ]
    return Offer(game, settings, needs, tuple(lacking), on_select)
