"""What a game may say to another cabinet. The kit and the link's driver both check it here."""

from collections.abc import Mapping, Sequence

from funfair.games.core.checks import NAME

Messages = Mapping[str, Sequence[range]]

MOST_MESSAGES = 16
MESSAGE_BYTES = 4
ANOTHER_VERSION = "another version"
"""What a peer is said to wait for, if its game has our name and other messages."""

# The first release gave these games and messages commands of their own. A game that joins under
# one of the two names may send any of the messages without declaring it.
RESERVED_GAMES = ("mastermind", "simon")
RESERVED_MESSAGES: Messages = {
    "active": (),
    "inactive": (),
    "guess": (range(8),) * 4,
    "feedback": (range(5), range(5)),
    "game_over": (range(1, 256),),
    "extend": (range(4), range(256), range(256)),
    "slip": (range(3),),
    "status": (range(0xE0, 0xE4),),
    "quit": (range(0xE0, 0xE1),),
}
MOST_PEGS = 4


class Vocabulary:
    """One game's name and messages. Each method raises ValueError for a mistake."""

    def __init__(self, game: str, messages: Messages | None = None) -> None:
        if not (isinstance(game, str) and NAME.fullmatch(game.lower())):
            raise ValueError(
                "a game's name on the link is a letter, and then up to 31 letters, digits, "
                f"hyphens and underscores; not {game!r}"
            )
        self.game = game.lower()
        self.reserved = self.game in RESERVED_GAMES
        if messages is None:
            messages = RESERVED_MESSAGES if self.reserved else {}
        if not isinstance(messages, Mapping) or len(messages) > MOST_MESSAGES:
            raise ValueError(
                f'declare up to {MOST_MESSAGES} messages in a dict, such as {{"move": [range(9)]}}'
            )
        self.messages = {name: _checked(name, ranges) for name, ranges in messages.items()}
        if self.reserved and not self.messages.items() <= RESERVED_MESSAGES.items():
            raise ValueError(f"the messages of {self.game} are fixed; give your game another name")

    def check(self, name: str, values: Sequence[int]) -> None:
        if self.reserved and isinstance(name, str):
            name = name.lower()
        if not isinstance(name, str) or name not in self.messages:
            known = ", ".join(self.messages) or "none"
            raise ValueError(f"{self.game} has no message {name!r}; it has declared {known}")
        ranges = self.messages[name]
        if self.reserved and not ranges:  # these carry a constant, whatever the game gives
            return
        fits = len(values) == len(ranges) and all(
            isinstance(value, int) and int(value) in allowed
            for value, allowed in zip(values, ranges, strict=True)
        )
        if not fits:
            raise ValueError(f"a {name} cannot carry {tuple(values)}; it takes {list(ranges)}")
        if self.reserved and name == "feedback" and sum(values) > MOST_PEGS:
            raise ValueError(f"a feedback cannot carry {tuple(values)}; there are four pegs")


def width(allowed: range) -> int:
    """The bytes that a value takes. It has a sign only if its range goes below zero."""
    low, high = sorted((allowed[0], allowed[-1]))
    bits = max(high, ~low).bit_length() + (low < 0)
    return max(1, -(-bits // 8))


def _checked(name: str, ranges: Sequence[range]) -> tuple[range, ...]:
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        raise ValueError(f"name a message with up to 32 small letters and digits, not {name!r}")
    if not (
        isinstance(ranges, list | tuple)
        and all(isinstance(each, range) and each for each in ranges)
    ):
        raise ValueError(
            f"give the message {name} a list with a range for each value, such as "
            f"[range(8), range(100)], or []; not {ranges!r}"
        )
    if (size := sum(map(width, ranges))) > MESSAGE_BYTES:
        raise ValueError(
            f"the message {name} takes {size} bytes, and there is room for {MESSAGE_BYTES}; "
            "split it in two, or narrow its ranges"
        )
    return tuple(ranges)
