"""All that there is to show of the game at one moment."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from funfair.games.balloon.deck import Card
from funfair.games.balloon.rules import Move, Table
from funfair.games.balloon.settings import Mode
from funfair.games.kit import ENGLISH, Translator

State = Literal[
    "title",
    "new_balloon",  # the last game popped it
    "players",
    "mode",  # only where the cabinet deals
    "getting_ready",  # for the vent to finish, and the slot to be empty
    "turn",
    "aiming",
    "acting",
    "card_out",
    "finale",
    "over",
]
Choice = int | Mode | Card


class Scene(NamedTuple):
    state: State
    mode: Mode
    players: int | None
    table: Table | None
    volume: float
    flow: int
    move: Move | None
    held: Card | None
    choices: Sequence[Choice]
    chosen: int
    slot_is_empty: bool
    say: Translator = ENGLISH

    @property
    def choice(self) -> Choice | None:
        return self.choices[self.chosen] if self.choices else None

    @property
    def player(self) -> int:
        return self.table.player if self.table else 1

    @property
    def short_name(self) -> str:
        """Of the player whose turn it is."""
        return self.say("P{player}", player=self.player)
