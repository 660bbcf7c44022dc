"""The venue's boards, which every reader works out for itself from those of the cabinets."""

import heapq
from collections.abc import Iterable, Mapping

from funfair.daemon.mqtt.messages import Entry
from funfair.daemon.storage.scores.plays import earns_a_place

Scores = Mapping[str, list[Entry]]
"""One cabinet's, by game."""


def rank(
    cabinets: Mapping[str, Scores], lowest_wins: Mapping[str, bool], length: int
) -> list[dict[str, object]]:
    """The best of each game in `lowest_wins`, best first. Of two equal scores, the older leads."""

    def best(game: str, lowest: bool) -> Iterable[tuple[str, Entry]]:
        sign = 1 if lowest else -1
        rivals = (
            (name, each)
            for name, own in cabinets.items()
            for each in own.get(game, ())
            if earns_a_place(each.score, lowest)  # an older cabinet may send a 0
        )
        return heapq.nsmallest(
            length, rivals, key=lambda rival: (sign * rival[1].score, rival[1].ended_at, rival[0])
        )

    return [
        {
            "game": game,
            "score": entry.score,
            "player": entry.player,
            "cabinet": cabinet,
            "play_id": entry.play_id,
            "ended_at": entry.ended_at,
        }
        for game, lowest in lowest_wins.items()
        for cabinet, entry in best(game, lowest)
    ]
