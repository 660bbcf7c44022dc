"""What is asked of the file of plays. An owner may have put anything in any of its cells."""

from msgspec import structs

from funfair.daemon.storage.scores.database import ScoreDatabase
from funfair.daemon.storage.scores.plays import (
    LONGEST_NAME,
    RESTORED,
    Period,
    Play,
    earns_a_place,
    same_name,
)

_LARGEST_ID = 2**62  # a larger one would leave no room to count on from it
_FEW_PLAYS = 20_000  # reading so many one by one takes a few milliseconds
_IS_SCORE = f"score BETWEEN -{2**53} AND {2**53} AND typeof(score) = 'integer'"
_IS_LENGTH = "seconds BETWEEN 0 AND 1e9"
# Null unless it is a date. Adding nothing turns 31 February into a day that exists.
_ENDED_AT = (
    "CASE WHEN ended_at GLOB '[12][0-9][0-9][0-9]-*'"
    " THEN strftime('%Y-%m-%dT%H:%M:%SZ', ended_at, '+0 days') END"
)
# The first comparison is rough, but can use the index.
_IN_PERIOD = (
    "ended_at BETWEEN date(:since, '-1 day') AND date(:until, '+2 days')"
    f" AND {_ENDED_AT} >= :since AND {_ENDED_AT} < :until"
)
_PLAYED_IN_PERIOD = f"{_IN_PERIOD} AND outcome IS NOT '{RESTORED}'"
# With an OR in place of the UNION, SQLite would read every play.
_AFTER_CLEARING = (
    "play_id IN (SELECT play_id FROM plays WHERE play_id > :cleared"
    " UNION ALL SELECT play_id FROM plays WHERE play_id < 1)"
)
_OF_GAME = "(:game IS NULL OR game = :game)"
_PLAYER = f"nullif(substr(trim(player), 1, {LONGEST_NAME}), '')"


class ScoreFile(ScoreDatabase):
    """Its methods are called from within `read` or `write`."""

    def add(self, play: Play) -> None:
        self.query(
            "INSERT INTO plays (play_id, game, outcome, score, ended_at, seconds, ranked, player)"
            " VALUES (:play_id, :game, :outcome, :score, :ended_at, :seconds, :score IS NOT NULL,"
            " :player)",
            **structs.asdict(play),
        )

    def sign(self, play_id: int, player: str | None) -> None:
        self.query("UPDATE plays SET player = :name WHERE play_id = :id", name=player, id=play_id)

    def blank(self, player: str) -> int:
        """Returns how many plays had the name."""
        count = 0
        for (name,) in self.query(f"SELECT DISTINCT {_PLAYER} FROM plays"):
            if isinstance(name, str) and same_name(name, player):
                self.query(f"UPDATE plays SET player = NULL WHERE {_PLAYER} = :name", name=name)
                count += self.query("SELECT changes()")[0][0]
        return count

    def clear(self, game: str | None, today_only: bool) -> None:
        """One row, so that it takes no longer with a million plays."""
        sql = "INSERT INTO clearings VALUES (:game, :today_only, :id)"
        self.query(sql, game=game, today_only=today_only, id=self.last_id())

    def last_id(self) -> int:
        """If cleared plays are deleted, their numbers are not used again."""
        ((last,),) = self.query(f"SELECT max(play_id) FROM plays WHERE play_id < {_LARGEST_ID}")
        return max(last or 0, self._last_cleared("1"), 0)

    def ranking(self, game: str, lowest_first: bool, limit: int, day: Period | None) -> list[Play]:
        cleared = self._last_cleared(
            "coalesce(game, :game) = :game AND (:today OR NOT today_only)",
            game=game,
            today=day is not None,
        )
        # A + keeps SQLite from choosing that column's index.
        which = "game = :game"
        if day:
            which = f"+game = :game AND {_PLAYED_IN_PERIOD}"
        elif cleared and self.last_id() - cleared < _FEW_PLAYS:
            which = f"+game = :game AND {_AFTER_CLEARING}"
        which += "" if earns_a_place(0, lowest_first) else " AND score != 0"
        which += " AND ranked AND +play_id NOT BETWEEN 1 AND :cleared"
        values = {
            "game": game,
            "cleared": cleared,
            "limit": limit,
            **(day._asdict() if day else {}),
        }
        order, sign = ("ASC", 1) if lowest_first else ("DESC", -1)
        sql = f"WHERE {which} AND {_IS_SCORE} ORDER BY score {order} LIMIT :limit"
        best = self._plays(sql, **values)
        # Ties are settled here, since SQLite would first read every play that has the top score.
        if best and len(best) == limit:
            last = best[-1].score
            sql = f"WHERE score = :last AND {which} ORDER BY play_id LIMIT :limit"
            best = [play for play in best if play.score != last]
            best += self._plays(sql, last=last, **values)
        return sorted(best, key=lambda play: (sign * (play.score or 0), play.play_id))[:limit]

    def count(self, period: Period) -> int:
        sql = f"SELECT count(*) FROM plays WHERE {_PLAYED_IN_PERIOD}"
        return int(self.query(sql, **period._asdict())[0][0])

    def latest(self, game: str | None, limit: int) -> list[Play]:
        sql = f"WHERE {_OF_GAME} ORDER BY play_id DESC LIMIT :limit"
        return self._plays(sql, game=game, limit=limit)

    def page(
        self, game: str | None, period: Period | None, after: int | None, limit: int
    ) -> list[Play]:
        return self._plays(
            f"NOT INDEXED WHERE {'1' if after is None else 'play_id > :after'} AND {_OF_GAME}"
            f" AND {_IN_PERIOD if period else '1'} ORDER BY play_id LIMIT :limit",
            game=game,
            after=after,
            limit=limit,
            **(period._asdict() if period else {}),
        )

    def spoilt(self, first_id: int, limit: int) -> tuple[list[int], int | None]:
        """Of so many plays, those with a cell that makes no sense; and the next play's number."""
        plays = "FROM plays WHERE play_id >= :first ORDER BY play_id LIMIT"
        spoilt = self.query(
            f"SELECT play_id FROM (SELECT * {plays} :limit) WHERE ("
            f" play_id < {_LARGEST_ID} AND typeof(game) = 'text' AND game != ''"
            f" AND (score IS NULL AND NOT ranked OR {_IS_SCORE}) AND {_ENDED_AT} IS NOT NULL"
            f" AND {_IS_LENGTH} AND ranked IN (0, 1)) IS NOT 1",
            first=first_id,
            limit=limit,
        )
        after = self.query(f"SELECT play_id {plays} 1 OFFSET :limit", first=first_id, limit=limit)
        return [play_id for (play_id,) in spoilt], after[0][0] if after else None

    def _last_cleared(self, condition: str, **values: object) -> int:
        if self.format < 2:
            return 0
        ((last,),) = self.query(
            "SELECT max(last_play_id) FROM clearings WHERE typeof(last_play_id) = 'integer'"
            f" AND last_play_id < {_LARGEST_ID} AND {condition}",
            **values,
        )
        return int(last or 0)

    def _plays(self, clauses: str, **values: object) -> list[Play]:
        rows = self.query(
            "SELECT play_id, coalesce(CAST(game AS TEXT), ''), coalesce(CAST(outcome AS TEXT), ''),"
            f" CASE WHEN {_IS_SCORE} THEN score END, coalesce({_ENDED_AT}, ''),"
            f" CASE WHEN {_IS_LENGTH} THEN seconds ELSE 0.0 END,"
            f" {_PLAYER if self.format > 1 else 'NULL'} FROM plays {clauses}",
            **values,
        )
        return [Play(*row) for row in rows]
