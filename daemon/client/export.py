"""Plays as rows for a spreadsheet: one for each, or one for each day and game."""

import codecs
import functools
import itertools
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from funfair.daemon.escaping import printable
from funfair.daemon.storage.scores.plays import RESTORED

PLAY_COLUMNS = (
    "play_id",
    "game",
    "outcome",
    "score",
    "ended_at",
    "seconds",
    "player",
    "local_time",
)
DAY_COLUMNS = ("date", "game", "plays", "minutes", "abandoned")

# What a spreadsheet would take for a formula, an error or a truth value, in some common languages.
_NOT_TEXT = re.compile(
    r"\s*([=+\-@#']|(true|false|wahr|falsch|vrai|faux|verdadero|falso)\s*$)", re.I
)
# With a digit, these words may be part of a number, a date or a time, such as Mar-1 or 5 pm.
_NUMBER_WORD = re.compile(
    r"(jan|feb|m[aä]r|mrz|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]).*|[ap]m|eur|usd", re.I
)
# Where the comma is the decimal mark, a spreadsheet begins a new cell at each semicolon.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(?=[\s"]*[=+\-@])')
_NEEDS_QUOTES = re.compile(r'[,;"]')


@dataclass
class _Totals:
    plays: int = 0
    seconds: float = 0
    abandoned: int = 0


def local_time(ended_at: str) -> str:
    """As in 2026-12-25 18:00:00, which a spreadsheet reads as a time. Empty if it is unknown."""
    return ended_at and datetime.fromisoformat(ended_at).astimezone().isoformat(" ")[:19]


def play_rows(plays: Iterable[dict[str, Any]]) -> Iterator[Sequence[object]]:
    for play in plays:
        yield (
            play["play_id"],
            as_text(play["game"]),
            as_text(play["outcome"]),
            play["score"],
            play["ended_at"],
            play["seconds"],
            as_text(play["player"] or ""),
            local_time(play["ended_at"]),
        )


def daily_totals(plays: Iterable[dict[str, Any]]) -> list[tuple[str, str, int, float, int]]:
    days: dict[tuple[str, str], _Totals] = defaultdict(_Totals)
    for play in plays:
        if play["outcome"] != RESTORED:
            totals = days[local_time(play["ended_at"])[:10], play["game"]]
            totals.plays += 1
            totals.seconds += play["seconds"]
            totals.abandoned += play["outcome"] == "abandoned"
    return [
        (day, game, totals.plays, round(totals.seconds / 60, 1), totals.abandoned)
        for (day, game), totals in sorted(days.items())
    ]


@functools.lru_cache(256)
def as_text(text: str) -> str:
    # A letter between digits may be too, as in 1E5.
    words = re.findall(r"[^\W\d]+", re.sub(r"(?<=[\d.])[eET](?=[+-]?\d)", "", text))
    is_number = re.search(r"\d", text) and all(map(_NUMBER_WORD.fullmatch, words))
    mark = "'" * bool(is_number or _NOT_TEXT.match(text))
    return mark + _FORMULA_AFTER_SEMICOLON.sub(";'", printable(text))


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """To standard output. Without the byte order mark, Excel would not take it for UTF-8."""
    output = sys.stdout.buffer
    output.write(codecs.BOM_UTF8)
    for row in itertools.chain([columns], rows):
        output.write(csv_line(row))
    output.flush()


def csv_line(row: Sequence[object]) -> bytes:
    return (",".join(map(_cell, row)) + "\r\n").encode()


def _cell(value: object) -> str:
    """The csv module cannot be told to quote a semicolon too."""
    text = "" if value is None else str(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
