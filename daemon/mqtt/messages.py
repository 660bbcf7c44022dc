"""What cabinets publish. Anyone may write to a broker, so text is made harmless as it is read."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

LARGEST_MESSAGE = 256 * 1024
LONGEST_NAME = 64
LONGEST_PROBLEM = 255  # the longest state that Home Assistant takes
MOST_GAMES = 50
MOST_PROBLEMS = 50
BOARD_LENGTH = 10
LATEST_PLAYS = 100

Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Utc = Annotated[str, Meta(pattern=r"\A[0-9TZ:-]{0,20}\Z")]  # empty if the time is not known


class MessageError(Exception):
    """The text says why the message is ignored, and is safe to print."""


def printable(text: str, longest: int = LONGEST_NAME) -> str:
    """One short line, with nothing in it that a terminal would obey."""
    text = text[:longest]
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


class Message(Struct, kw_only=True):
    """A reader skips keys that it does not know, so `format` changes only if a meaning does."""

    format: Literal[1] = 1


class State(Message):
    version: str
    game: str
    phase: str
    screen: str
    open: bool
    volume: Whole
    plays_today: Whole
    problems: Annotated[list[str], Meta(max_length=MOST_PROBLEMS)]
    bests: Annotated[dict[str, Whole | None], Meta(max_length=MOST_GAMES)]
    opens_at: Annotated[str, Meta(pattern=r"^[0-9TZ:-]{20}\Z")] | None = None
    credits: Whole | None = None
    coins: Whole | None = None
    language: Annotated[str, Meta(pattern=r"^\w{2,8}$")] = "en"
    languages: Annotated[tuple[str, ...], Meta(max_length=64)] = ("en",)

    def __post_init__(self) -> None:
        self.version, self.game, self.phase, self.screen = map(
            printable, (self.version, self.game, self.phase, self.screen)
        )
        self.problems = [printable(problem, LONGEST_PROBLEM) for problem in self.problems]
        self.bests = {printable(game): best for game, best in self.bests.items()}


class Entry(Struct, gc=False):
    play_id: Whole
    score: Whole
    ended_at: Utc
    player: str | None = None

    def __post_init__(self) -> None:
        self.player = printable(self.player) if self.player else None


Entries = Annotated[list[Entry], Meta(max_length=BOARD_LENGTH)]


class Board(Struct):
    game: str
    lowest_score_wins: bool
    best: Entries
    today: Entries

    def __post_init__(self) -> None:
        self.game = printable(self.game)


class Boards(Message):
    """`day` is the cabinet's local date, which is what each board's `today` means."""

    day: Annotated[str, Meta(pattern=r"\A[0-9-]{10}\Z")]
    boards: Annotated[list[Board], Meta(max_length=MOST_GAMES)]


class Play(Message):
    """It has no player, because a name that has gone into others' records cannot be blanked."""

    play_id: Whole
    game: str
    outcome: str
    score: Whole | None
    ended_at: Utc
    seconds: float

    def __post_init__(self) -> None:
        self.game, self.outcome = printable(self.game), printable(self.outcome)


class Plays(Message):
    plays: Annotated[list[Play], Meta(max_length=LATEST_PLAYS)]


M = TypeVar("M", bound=Message)


def encode(message: object) -> bytes:
    return msgspec.json.encode(message)


def decode(payload: bytes, kind: type[M]) -> M:
    if len(payload) > LARGEST_MESSAGE:
        raise MessageError(f"it has {len(payload)} bytes, and the limit is {LARGEST_MESSAGE}")
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise MessageError(printable(str(error), LONGEST_PROBLEM)) from error
