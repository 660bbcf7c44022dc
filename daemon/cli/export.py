"""Plays as rows for a spreadsheet: one for each, or one for each day and game."""

import codecs
import csv
import functools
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

# What a spreadsheet would take for a formula, or for a number or a date, such as 007 or 1/2.
_NOT_TEXT = re.compile(r"\s*[=+\-@]|[\d.][\d\s.,:/%eE+-]*$")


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
    return "'" * bool(_NOT_TEXT.match(text)) + printable(text)


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """To standard output. Without the byte order mark, Excel would not take it for UTF-8."""
    writer = csv.writer(codecs.getwriter("utf-8-sig")(sys.stdout.buffer))
    writer.writerow(columns)
    writer.writerows(rows)
    sys.stdout.buffer.flush()
