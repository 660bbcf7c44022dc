"""The methods of org.funfair.control that are about scores."""

from concurrent.futures import Future
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta

from funfair.daemon.cabinet.cabinet import Cabinet
from funfair.daemon.control.varlink import Parameters, control_error, service_error
from funfair.daemon.storage.scores.plays import ALWAYS, Period, timestamp
from funfair.games.engine import Engine, UnknownGameError

Limit = Annotated[int, Meta(ge=1, le=1000)]
Moment = Annotated[datetime, Meta(tz=True)]
PlayId = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class ScoreMethods:
    _cabinet: Cabinet

    def scores(
        self, game: str | None = None, limit: Limit = 10, today: bool = False
    ) -> Future[Parameters]:
        return _under("scores", self._cabinet.scores.ranking(self._chosen(game), limit, today))

    def history(self, game: str | None = None, limit: Limit = 20) -> Future[Parameters]:
        return _under("plays", self._cabinet.scores.history(self._chosen(game), limit))

    def plays(
        self,
        game: str | None = None,
        since: Moment | None = None,
        until: Moment | None = None,
        after: PlayId | None = None,
    ) -> Future[Parameters]:
        period = Period(_bound(since, ALWAYS.since), _bound(until, ALWAYS.until))
        dated = period if since or until else None
        return _under("plays", self._cabinet.scores.page(self._chosen(game), dated, after))

    def blank_name(self, player: str) -> Future[Parameters]:
        if not player.strip():
            raise service_error("InvalidParameter", parameter="player")
        return _under("plays", self._cabinet.scores.blank(player))

    def clear_scores(self, game: str | None = None, today: bool = False) -> Future[None]:
        cabinet, name = self._cabinet, None if game is None else self._known(game)
        done: Future[None] = Future()

        def clear(engine: Engine) -> None:
            if today:
                cabinet.scores.clear_today(name)
            else:
                cabinet.game.host.clear_best(name)
                engine.best_changed()

        def report(synced: Future[bool]) -> None:
            if error := cleared.exception() or synced.exception():
                done.set_exception(error)
            elif not synced.result():
                done.set_exception(control_error("Failed", cabinet.scores.write_problem))
            else:
                done.set_result(None)

        cleared = cabinet.game.command(clear)
        cleared.add_done_callback(lambda _: cabinet.scores.sync().add_done_callback(report))
        return done

    def _chosen(self, game: str | None) -> str | None:
        return self._known(game) if game else None

    def _known(self, game: str) -> str:
        games = self._cabinet.config.setup.games
        if game.lower() not in games:
            raise UnknownGameError(f"there is no game {game[:40]!r}; there are {', '.join(games)}")
        return game.lower()


def _bound(moment: datetime | None, default: str) -> str:
    earliest, latest = map(datetime.fromisoformat, ALWAYS)
    return timestamp(min(max(moment, earliest), latest)) if moment else default


def _under(key: str, future: Future[Any]) -> Future[Parameters]:
    wrapped: Future[Parameters] = Future()

    # It must not name `future`: that cycle would keep each page of plays until the next collection.
    def wrap(done: Future[Any]) -> None:
        if error := done.exception():
            wrapped.set_exception(error)
        else:
            wrapped.set_result({key: done.result()})

    future.add_done_callback(wrap)
    return wrapped
