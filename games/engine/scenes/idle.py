"""The scenes in which nobody is playing: the title, attract mode, and the dark."""

import bisect
import itertools
import logging
import math
from collections.abc import Iterator, Sequence

from funfair.games.core.events import Event, Tilt
from funfair.games.core.ports import Port, Sound
from funfair.games.engine.glow import ATTRACT, WAITING
from funfair.games.engine.lobby import attract, captions, names
from funfair.games.engine.lobby.boards import Place
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.covers import Banner, Notice
from funfair.games.engine.lobby.host import LobbyHost
from funfair.games.engine.lobby.picture import STEP_SECONDS
from funfair.games.engine.lobby.posters import Poster
from funfair.games.engine.output_set import Cover
from funfair.games.engine.scenes import language
from funfair.games.engine.scenes.scene import UNCOVERED, Covering, EngineView, Scene, with_more
from funfair.games.kit import Game
from funfair.games.kit.peer import PeerWaiting

log = logging.getLogger("funfair.games")

STAND_IN_AFTER_SECONDS = 5.0
PAUSE_BEFORE_HINTS_SECONDS = 1.0
HINT_SECONDS = 2.0
OWNERS_TITLE_SECONDS = 3.0
WAKING_TILT_G = 0.2


class Blank(Scene):
    screen = "blank"

    def begin(self) -> None:
        runner = self.engine.runner
        # A run that never begins still clears the displays.
        self.new_run(self.engine.game, "show_title").outputs.blank()
        runner.close()
        self.engine.host.listen(())

    def caption(self, cover: Cover | None, details: Details) -> str:
        return self.engine.say(captions.ASLEEP)

    def heard(self, event: Event) -> None:
        if event.by_player:
            self.engine.show_title()


class Title(Scene):
    screen = "title"
    glow = WAITING

    def __init__(self, engine: EngineView, muted: bool, notice: Notice | None) -> None:
        super().__init__(engine)
        self._muted = muted
        self._notice = notice
        self._down_since: float | None = None

    def begin(self) -> None:
        engine = self.engine
        engine.touched_at = self.since
        self._run = run = self.new_run(engine.game, "show_title")
        engine.host.listen(engine.setup.games[engine.game].needs.on_title)
        run.outputs.held_back = Sound if self._muted else ()
        run.begin("show_title")
        run.outputs.held_back = ()

    def pressed(self, button: str) -> None:
        engine, self._notice = self.engine, None
        if button == "start":
            engine.start_by_button()
        elif button == "select" and (following := self._next_game()):
            engine.game = engine.wanted_game = following
            engine.show_title()
        else:
            super().pressed(button)

    def follow(self) -> None:
        engine = self.engine
        engine.note_error(engine.game, "show_title", self._run.error)
        if not engine.trouble(engine.game):
            self._down_since = None
        elif self._down_since is None:
            self._down_since = engine.clock()

    @property
    def due(self) -> float:
        return min(self._blank_at, self._attract_at, self._stand_in_at)

    def time_up(self) -> None:
        engine, now = self.engine, self.engine.clock()
        if now >= self._blank_at:
            engine.enter(Blank(engine))
        elif now >= self._stand_in_at and (following := self._next_game()):
            log.warning("%s cannot run, so %s is offered", engine.game, following)
            engine.game = following
            engine.show_title(muted=True)
        elif engine.lobby is not None:
            engine.enter(Attract(engine, engine.lobby, self.details()))

    def covering(self, now: float) -> Covering:
        engine, say = self.engine, self.engine.say
        if trouble := engine.trouble(engine.game):
            prompt = say("select: other games") if self._can_select else ""
            caption = captions.joined(
                captions.down(say, trouble.device), prompt and say(captions.OTHER_GAMES)
            )
            device = names.shown(say, trouble.device)
            return Notice(say("check"), device, prompt, caption, "select"), math.inf
        if self._notice and now < self.since + self._notice.seconds:
            return self._notice, self.since + self._notice.seconds
        if not self._run.open:
            return Poster(engine.setup.games[engine.game].title_in(say.language), say=say), math.inf
        return self._hint(now)

    def _hint(self, now: float) -> Covering:
        """Banners take turns with the foot of the game's picture."""
        engine, say = self.engine, self.engine.say
        # A game draws only its own title, and not one that the owner has given it.
        game = engine.setup.games[engine.game].game
        title = None if game.show_title is Game.show_title else game._owners_title
        hints = language.hints(engine)
        if engine.setup.attract_seconds is not None and self._can_select:
            hints.append(Banner(say("select: more"), brief="select >"))
        if not (title or hints):
            return UNCOVERED
        turns: list[Covering] = [
            (Banner(title) if title else None, OWNERS_TITLE_SECONDS),
            (None, PAUSE_BEFORE_HINTS_SECONDS if hints else OWNERS_TITLE_SECONDS),
            *((hint, HINT_SECONDS) for hint in hints),
        ]
        ends = list(itertools.accumulate(seconds for _, seconds in turns))
        into = (now + 1e-6 - self.since) % ends[-1]
        turn = bisect.bisect(ends, into)
        return turns[turn][0], now + 1e-6 - into + ends[turn]

    def caption(self, cover: Cover | None, details: Details) -> str:
        if isinstance(cover, Notice) and cover is not self._notice:
            return cover.caption
        engine = self.engine
        return captions.joined(
            cover.caption if isinstance(cover, Notice) else "",
            captions.invitation(engine.say, details, engine.setup.games),
            captions.prompt(details) or engine.say(captions.START),
            language.caption(engine),
        )

    def _next_game(self) -> str | None:
        others = [name for name in self.engine.games_that_can_run() if name != self.engine.game]
        return others[0] if others else None

    @property
    def _can_select(self) -> bool:
        return "select" in self.engine.setup.wiring.buttons and self._next_game() is not None

    @property
    def _blank_at(self) -> float:
        return self.engine.seen_at + self.engine.setup.blank_seconds

    @property
    def _attract_at(self) -> float:
        seconds = self.engine.setup.attract_seconds
        if seconds is None or self.engine.lobby is None or self._down_since is not None:
            return math.inf
        invited = any(map(_is_an_invitation, self.engine.host.readings.values()))
        return math.inf if invited else self.engine.seen_at + seconds

    @property
    def _stand_in_at(self) -> float:
        if self.engine.setup.attract_seconds is None or self._down_since is None:
            return math.inf
        return self._down_since + STAND_IN_AFTER_SECONDS if self._next_game() else math.inf


class Attract(Scene):
    """The games on show reach only the displays, so nothing sounds, moves or is stored."""

    screen = "attract"
    glow = ATTRACT

    def __init__(self, engine: EngineView, lobby: LobbyHost, title_details: bytes) -> None:
        super().__init__(engine)
        self._lobby = lobby
        self._title_details = title_details
        self._language = engine.language  # of the page on show
        self._pages = self._rounds()
        self._level: Tilt | None = None

    def begin(self) -> None:
        self.engine.host.listen(("accelerometer", "touch"))
        self._turn_page()

    def heard(self, event: Event) -> None:
        engine = self.engine
        if event.by_player or self._is_a_tilt(event):
            if not engine.trouble(self._page.game):
                engine.game = self._page.game
            engine.show_title()
        elif _is_an_invitation(event):
            engine.show_title(muted=True)

    def follow(self) -> None:
        engine = self.engine
        if self._page.role:
            engine.note_error(self._page.game, self._page.role, self._run.error)
        if engine.game != engine.wanted_game and not engine.trouble(engine.wanted_game):
            engine.game = engine.wanted_game
        if engine.trouble(engine.game):
            engine.show_title(muted=True)

    @property
    def due(self) -> float:
        return min(self._blank_at, self._turned_at + self._page.seconds)

    def time_up(self) -> None:
        if self.engine.clock() >= self._blank_at:
            self.engine.enter(Blank(self.engine))
        else:
            self._turn_page()

    def covering(self, now: float) -> Covering:
        if self._page.role and self._run.open:
            title = self._run.initial.game._owners_title
            return (Banner(title), math.inf) if title and self._page.name != "help" else UNCOVERED
        step = int((now - self._turned_at) / STEP_SECONDS + 1e-6)
        return self._page.picture(step), self._turned_at + (step + 1) * STEP_SECONDS

    def caption(self, cover: Cover | None, details: Details) -> str:
        engine = self.engine
        title = engine.setup.games[self._page.game].title_in(engine.language)
        return captions.joined(self._page.caption, captions.on_show(engine.say, title))

    def details(self) -> bytes:
        return self._details

    def _rounds(self) -> Iterator[attract.Page]:
        """The language changes from game to game, and from round to round."""
        engine, says = self.engine, list(self.engine.setup.translators.values())
        for lap in itertools.count():
            games = list(dict.fromkeys([engine.game, *engine.games_that_can_run()]))
            offers = engine.setup.games
            for name in (name for name in games if not engine.trouble(name) or name == engine.game):
                say = says[(lap + games.index(name)) % len(says)]
                self._language, boards = say.language, self._boards(name)
                for page in engine.setup.pages:
                    if page.language in (None, say.language):
                        yield page.before(name, engine.setup.wiring.matrix_size)
                yield from attract.pages_of(
                    name, offers[name], boards, say.language, engine.language
                )
                if len(games) > 1 and "select" in engine.setup.wiring.buttons:
                    after = games.index(name) + 1
                    following = [offers[each] for each in games[after:] + games[:after]]
                    yield attract.more_games(name, following, say, engine.say)

    def _boards(self, game: str) -> Iterator[tuple[str, Sequence[Place]]]:
        """Each is read when its turn comes, so a name that has been blanked is not shown again."""
        yield "today", self._lobby.board(game, today=True)
        yield "all time", self._lobby.board(game, today=False)
        yield "venue", self._lobby.venue_board(game)

    def _turn_page(self) -> None:
        self._page = page = next(self._pages)
        self._turned_at = self.engine.clock()
        self._details = with_more(self._title_details, showing=page.game, page=page.name)
        if language.others(self.engine):
            self._details = with_more(self._details, language=self._language)
        self._run = run = self.new_run(
            page.game, page.role or "show_title", language=self._language
        )
        run.may_clear_best = False
        run.outputs.held_back = Port
        if page.role:
            run.begin(page.role)

    def _is_a_tilt(self, event: Event) -> bool:
        if not isinstance(event, Tilt):
            return False
        level = self._level = self._level or event
        return math.dist((event.x, event.y, event.z), (level.x, level.y, level.z)) > WAKING_TILT_G

    @property
    def _blank_at(self) -> float:
        return self.engine.touched_at + self.engine.setup.blank_seconds


def _is_an_invitation(event: Event) -> bool:
    """Another cabinet is waiting for a rival, which only a title screen can say."""
    return isinstance(event, PeerWaiting) and event.game is not None
