"""The scenes of a play: the game itself, and signing its score."""

import math

from funfair.games.core.events import Event, Press, Release, Touch
from funfair.games.core.ports import Port
from funfair.games.engine.directions import Directions
from funfair.games.engine.glow import PLAYING, WON, of_result
from funfair.games.engine.lobby import captions, initials, names, time_left
from funfair.games.engine.lobby.boards import BoardPicture
from funfair.games.engine.lobby.captions import Details
from funfair.games.engine.lobby.covers import Banner, Notice, ResultCard
from funfair.games.engine.lobby.host import LobbyHost
from funfair.games.engine.output_set import Cover
from funfair.games.engine.run import Paused, Result
from funfair.games.engine.scenes.scene import (
    DEAF_SECONDS,
    UNCOVERED,
    Covering,
    EngineView,
    Scene,
    with_more,
)
from funfair.games.kit import Translator
from funfair.games.kit.air import AirMoved, StrokeEnded

BY_REQUEST = "requested"
DEAF_SECONDS_WHEN_OVER = 2.0
RESULT_SECONDS = 15.0
INITIALS_AFTER_SECONDS = 2.5
LONGEST_ENDING_SECONDS = 12.0
SIGNED_SECONDS = 8.0
COUNTDOWN_SECONDS = 15.0
# The cabinet's own result screen takes turns with the game's last picture.
RESULT_CARD_AFTER_SECONDS = 0.5
RESULT_CARD_SECONDS = 5.0
RESULT_TURN_SECONDS = 7.0
PAGES_OF_A_CARD = 4  # in which it shows a long outcome


class Play(Scene):
    screen = "game"
    glow = PLAYING

    def __init__(self, engine: EngineView, player: str | None, seed: int) -> None:
        super().__init__(engine)
        self.phase = "playing"
        self._player = player
        self._seed = seed
        self._offer = engine.setup.games[engine.game]
        self._ended_at = self._initials_at = math.inf
        self._air_waits = self._has_warned = False
        self._paused_for_a_device: str | None = None

    def begin(self) -> None:
        engine = self.engine
        engine.touched_at = self.since
        self._run = run = self.new_run(engine.game, "start", self._seed)
        engine.host.listen(self._offer.devices)
        engine.host.play_began(run.initial, self._player)
        engine.host.allow(self._offer.devices)
        run.begin()

    def pressed(self, button: str) -> None:
        match self.phase, button:
            case "playing", "start" if self._run.start_pauses:
                self.heard(Paused(BY_REQUEST))
            case "paused", "start":
                self.engine.resume()
            case "over", "start" | "select" if self._initials_at < math.inf:
                self._initials_at = self.engine.clock()  # skip the ending, but not the signing
            case "over", "start":
                self.engine.start_by_button()
            case "over", "select":
                self.engine.show_title()
            case "playing" | "over", _:
                super().pressed(button)

    def heard(self, event: Event) -> None:
        if event._trip:
            super().heard(Paused(event._trip))
        if isinstance(event, (AirMoved, StrokeEnded)):
            self._air_waits = isinstance(event, AirMoved) and event.waiting
        super().heard(event)

    def follow(self) -> None:
        engine, run = self.engine, self._run
        if run.is_live and not run.paused and (trouble := engine.trouble(engine.game)):
            self._paused_for_a_device = f"{trouble.device} is down"
            self.heard(Paused(self._paused_for_a_device))
        if run.result is None:
            self.phase = "paused" if run.paused else "playing"
            if self._last_seconds[0] is not None and not self._has_warned:
                self._has_warned = True
                self.beep(time_left.WARNING)
            return
        engine.note_error(engine.game, "start", run.error)
        if self.phase != "over":
            self._end(run.result)
        self._wait_for_the_ending()
        if not (run.open or run.ran_out_of_time):
            engine.show_title(muted=True, notice=_afterwards(engine.say, run.result.outcome))

    @property
    def invites_a_play(self) -> bool:
        return self.phase == "over" and self._initials_at == math.inf

    @property
    def due(self) -> float:
        if self.phase == "over":
            return min(self._ended_at + RESULT_SECONDS, self._initials_at)
        return self.engine.seen_at + self._patience

    def time_up(self) -> None:
        engine = self.engine
        if engine.clock() >= self._initials_at and engine.lobby is not None:
            engine.enter(Initials(engine, engine.lobby))
        else:
            engine.stop("abandoned")

    def covering(self, now: float) -> Covering:
        if (result := self._run.result) is not None:
            shows_own = self._offer.game.shows_result and not self._run.ran_out_of_time
            return UNCOVERED if shows_own else self._result_card(result, now)
        due = self.due
        countdown_from = due - min(COUNTDOWN_SECONDS, self._patience / 2)
        left = math.ceil(due - now - 1e-6) if now >= countdown_from else None
        until = countdown_from if left is None else due - left + 1
        if self.phase == "paused":
            return self._pause_notice(left), until
        seconds, changes_in = self._last_seconds
        until = min(until, now + changes_in)
        if seconds is not None:
            return time_left.warning(seconds, self._warning_seconds, self._say), until
        say = self.engine.say
        if left is not None:
            text = say("play on? {seconds}", seconds=left)
            words = say("End {seconds}", seconds=left)
            return Banner(text, words, caption=captions.countdown(say, left)), until
        if self._air_waits:
            text, caption = say("emptying balloon"), say(captions.EMPTYING)
            return Banner(text, brief=say("air out"), caption=caption), until
        return None, until

    def caption(self, cover: Cover | None, details: Details) -> str:
        say = self._say
        if (result := self._run.result) is not None:
            signs = self._initials_at < math.inf
            return captions.joined(
                captions.result(say, *result),
                say(captions.NEW_BEST) if self._is_new_best(result) else "",
                _what_next(self.engine, details, say(captions.INITIALS_NEXT) if signs else ""),
            )
        if isinstance(cover, Notice):
            return captions.joined(cover.caption, captions.whose_turn(say, details))
        news = cover.caption if isinstance(cover, Banner) else ""
        if (seconds := self._last_seconds[0]) is not None:
            news = time_left.caption(seconds, self._warning_seconds, say)
        return captions.joined(news, captions.playing(say, details, self.engine.setup.games))

    @property
    def _say(self) -> Translator:
        """The game's translator, since only that knows its outcomes and its reasons to pause."""
        return self._offer.translators[self.engine.language]

    @property
    def _patience(self) -> float:
        setup = self.engine.setup
        return setup.pause_seconds if self.phase == "paused" else setup.abandon_seconds

    @property
    def _warning_seconds(self) -> int:
        return time_left.warning_seconds(self._offer.max_play_seconds or 0)

    @property
    def _last_seconds(self) -> tuple[int | None, float]:
        """The whole seconds that are left, once they are few, and how soon that changes."""
        limit = self._run.limit
        if limit is None or limit.ends_at == math.inf or self._run.paused:
            return None, math.inf
        left = limit.ends_at - self._run.now
        if (whole := max(1, math.ceil(left - 1e-5))) > self._warning_seconds:
            return None, left - self._warning_seconds
        return whole, left - whole + 1

    def _was_broken(self, result: Result) -> bool:
        """Whether a fault or a missing rival ended the play, so that its price is paid back."""
        engine = self.engine
        could_not_play = self._run.was_held_up or engine.trouble(engine.game) is not None
        is_given_up = result.outcome in ("stopped", "abandoned", "opponent_left")
        return self._run.error is not None or (could_not_play and is_given_up)

    def _end(self, result: Result) -> None:
        engine, lobby = self.engine, self.engine.lobby
        if engine.till:
            engine.till.settle(refund=self._was_broken(result))
        if self._run.ran_out_of_time:
            self.beep(time_left.TIME_UP)
        engine.host.play_ended(self._run, result)
        self.phase, self._ended_at = "over", engine.clock()
        self.glow = of_result(result.outcome, self._is_new_best(result))
        engine.deaf_until = self._ended_at + DEAF_SECONDS_WHEN_OVER
        can_ask = engine.setup.initials and engine.setup.wiring.devices & initials.SHOWN_ON
        if can_ask and self._player is None and lobby and _board_reached(lobby, engine.game):
            engine.deaf_until = self._initials_at = self._ended_at + INITIALS_AFTER_SECONDS

    def _wait_for_the_ending(self) -> None:
        now = self.engine.clock()
        if now < self._initials_at < math.inf:
            step_at = now + self._run.ending_goes_on_in
            if step_at <= self._ended_at + LONGEST_ENDING_SECONDS:
                self._initials_at = max(self._initials_at, step_at + INITIALS_AFTER_SECONDS)

    def _pause_notice(self, seconds_left: int | None) -> Notice:
        say = self._say
        countdown = "" if seconds_left is None else say("ends in {seconds}", seconds=seconds_left)
        warning = captions.countdown(say, seconds_left)
        if trouble := self.engine.trouble(self.engine.game):
            caption = captions.joined(captions.down(say, trouble.device), warning)
            return Notice(say("check"), countdown or names.shown(say, trouble.device), "", caption)
        because = self._run.paused_because or ""
        told = "" if because in (BY_REQUEST, self._paused_for_a_device) else say(because)
        caption = captions.joined(captions.paused(say, told), warning)
        return Notice(say("paused"), countdown or told, say("press start"), caption, "start")

    def _result_card(self, result: Result, now: float) -> Covering:
        first = self._ended_at + RESULT_CARD_AFTER_SECONDS
        turns = (now - first + 1e-6) // RESULT_TURN_SECONDS
        turn = first + turns * RESULT_TURN_SECONDS
        if now + 1e-6 >= turn + RESULT_CARD_SECONDS:
            return None, turn + RESULT_TURN_SECONDS
        page_seconds = RESULT_CARD_SECONDS / PAGES_OF_A_CARD
        page = (now - turn + 1e-6) // page_seconds
        shown = int(turns * PAGES_OF_A_CARD + page)
        card = ResultCard(*result, self._is_new_best(result), shown, self._say)
        return card, turn + (page + 1) * page_seconds

    def _is_new_best(self, result: Result) -> bool:
        best = self.engine.host.best(self.engine.game)
        return result.score is not None and self._run.best != best == result.score


class Initials(Scene):
    """The finished game stays beneath it, unseen and unheard. Its score is stored already."""

    screen = "initials"
    glow = WON
    phase = "over"

    def __init__(self, engine: EngineView, lobby: LobbyHost) -> None:
        super().__init__(engine)
        self._lobby = lobby
        self._directions = Directions(from_level=True)  # a maze ends with the cabinet tilted
        self._entry = initials.Entry(self.since, engine.setup.wiring)
        self._signed_at: float | None = None

    def begin(self) -> None:
        engine = self.engine
        if engine.runner.run is not None:
            engine.runner.run.outputs.held_back = Port
        engine.host.listen(initials.INPUTS)
        engine.deaf_until = self.since + DEAF_SECONDS
        self.beep(initials.ASKING)

    @property
    def invites_a_play(self) -> bool:
        return self._signed_at is not None

    def leave(self) -> None:
        if self._signed_at is None and self._entry.name:
            self._lobby.sign(self._entry.name)

    def pressed(self, button: str) -> None:
        if self._signed_at is None:
            super().pressed(button)
        elif button == "start":
            self.engine.start_by_button()
        elif button == "select":
            self.engine.show_title()

    def heard(self, event: Event) -> None:
        if self._signed_at is not None:
            return
        entry, now = self._entry, self.engine.clock()
        was_leaning, direction = self._directions.leaning, self._directions.of(event)
        if event == Press("start"):
            entry.confirm(now)
        elif isinstance(event, Touch):
            entry.touch(event, now)
        elif direction or event == Press("select"):
            entry.hold(-1 if direction and direction.way in ("up", "left") else 1, now)
        else:
            if isinstance(event, Release) or (was_leaning and not self._directions.leaning):
                entry.let_go()
            return
        self.beep(initials.SIGNED if entry.complete else initials.CLICK)
        if entry.complete:
            self.leave()
            self._signed_at = now
            self.engine.deaf_until = now + DEAF_SECONDS_WHEN_OVER

    @property
    def due(self) -> float:
        if self._signed_at is not None:
            return self._signed_at + SIGNED_SECONDS
        return min(self._entry.gives_up_at, self._entry.steps_at)

    def time_up(self) -> None:
        now = self.engine.clock()
        if self._signed_at is None and now < self._entry.gives_up_at:
            self._entry.step_on(now)
        else:
            self.engine.show_title(muted=True)

    def covering(self, now: float) -> Covering:
        game, say = self.engine.game, self.engine.say
        if self._signed_at is None:
            return self._entry.picture(now, say)
        label = _board_reached(self._lobby, game) or "today"
        places = tuple(self._lobby.board(game, today=label == "today"))
        title = self.engine.setup.games[game].title_in(say.language)
        return BoardPicture(title, label, places, None, say=say), math.inf

    def caption(self, cover: Cover | None, details: Details) -> str:
        engine = self.engine
        said = captions.initials(engine.say, self._entry, "select" in engine.setup.wiring.buttons)
        if self._entry.complete:
            return captions.joined(said, _what_next(engine, details))
        return captions.joined(said, captions.invitation(engine.say, details, engine.setup.games))

    def details(self) -> bytes:
        entry = self._entry
        letter = None if entry.complete else entry.letter
        return with_more(super().details(), initials=entry.name, letter=letter)


def _afterwards(say: Translator, outcome: str) -> Notice | None:
    if outcome == "abandoned":
        return Notice(say("game ended"), say("nobody was playing"), "", say(captions.ABANDONED))
    if outcome == "error":
        return Notice(say("sorry"), say("the game broke"), "", say(captions.BROKE))
    return None


def _what_next(engine: EngineView, details: Details, instead: str = "") -> str:
    say, trouble = engine.say, engine.trouble(engine.game)
    again = captions.down(say, trouble.device) if trouble else say(captions.AGAIN)
    return captions.joined(
        captions.invitation(say, details, engine.setup.games),
        instead or (again if engine.is_open else say(captions.CLOSING)),
    )


def _board_reached(lobby: LobbyHost, game: str) -> str | None:
    for label, today in (("all time", False), ("today", True)):
        if any(place.is_last_play for place in lobby.board(game, today)):
            return label
    return None
