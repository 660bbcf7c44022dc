"""Whack-a-Mole, from screen to screen."""

from collections.abc import Callable

from funfair.games.kit import Event, Game, Needs, Press, Stage, Timer, Wiring, phrase
from funfair.games.whack import tracks
from funfair.games.whack.layout import Layout
from funfair.games.whack.rules import FRENZY_SECONDS, Round
from funfair.games.whack.settings import WhackSettings
from funfair.games.whack.view import COUNT_FROM, COUNT_SECONDS, State, View

STEP_SECONDS = 0.05
TITLE_STEP_SECONDS = 0.125
ASKING_SECONDS = 5.0
TIME_UP_SECONDS = 1.4  # the bell rings now, since a coil is dead after `finish`
BOOTH = {"bell": "coil", "flap": "servo", "glow": "strip"}
OUTCOMES = {None: "drawn", 1: phrase("player 1 won"), 2: phrase("player 2 won")}
COLOURS = (phrase("red"), phrase("green"), phrase("yellow"), phrase("blue"))


class Whack(Game[WhackSettings]):
    title = phrase("Whack-a-Mole")
    how_to_play = phrase(
        "When a mole pops up, hit its button. The king is worth five, and after five in a row "
        "every hit counts double. An empty hole costs a point, and scares the moles."
    )
    Settings = WhackSettings
    shows_result = True
    tracks = tracks.ALL

    def __init__(self, stage: Stage, settings: WhackSettings) -> None:
        from funfair.games.whack.presenter import Presenter  # only the chosen game loads its art

        super().__init__(stage, settings)
        self.layout = Layout(settings, stage.wiring)
        self.state: State = "title"
        self.round = self._new_round(players=1)
        self._entered_at = 0.0
        self._next_state: Timer | None = None
        self._presenter = Presenter(stage, _booth_of(stage.wiring))

    @classmethod
    def needs(cls, settings: WhackSettings, wiring: Wiring) -> Needs:
        layout = Layout(settings, wiring)
        able = ("matrix", "lcd", *["leds"] * layout.is_lit, "digits")  # to show where the moles are
        needed = next((name for name in able if name in wiring.devices), "matrix")
        uses = ("matrix", "lcd", "leds", "digits", "buzzer", "mp3", *_booth_of(wiring))
        return Needs(devices=(needed,), buttons=layout.holes, uses=uses)

    def show_title(self) -> None:
        self.stage.mp3.play(tracks.TITLE.number)
        self.stage.every(TITLE_STEP_SECONDS, self._show)
        self._show()

    def show_demo(self) -> None:
        from funfair.games.whack.attract import show_demo

        show_demo(self.stage, self.layout, self._presenter)

    def show_help(self) -> None:
        from funfair.games.whack.attract import show_help

        show_help(self.stage)

    def start(self) -> None:
        self.stage.every(STEP_SECONDS, self._step)
        if self.settings.players:
            self._count_down(self.settings.players)
        else:
            self._enter("asking", ASKING_SECONDS, lambda: self._count_down(players=1))

    def handle(self, event: Event) -> None:
        if not isinstance(event, Press):
            return
        hole = event.button
        if self.state == "asking" and hole in self.layout.holes:
            self._count_down(players=2 if hole == self.layout.answers[1] else 1)
        elif self.state == "playing" and (lawn := self.round.lawn_of(hole)):
            self.round.now = self._age
            if happening := lawn.whack(hole, self._age):
                self._presenter.tell(happening, lawn.streak)
                self._show()

    def resume(self) -> None:
        self._presenter.resume()

    def score_so_far(self) -> int | None:
        """Two players have half of the holes each, so their scores do not go on the board."""
        return self.round.scores[0] or None if len(self.round.lawns) == 1 else None

    def details(self) -> dict[str, object]:
        moles = self.round.moles
        return {
            "state": self.state,
            "holes": self.layout.holes,
            "answers": self.layout.answers,
            "moles": list(moles),
            "kings": [hole for hole, mole in moles.items() if mole.is_king],
            "players": len(self.round.lawns),
            "score": max(self.round.scores),
            "scores": self.round.scores,
            "streaks": [lawn.streak for lawn in self.round.lawns],
            "seconds_left": round(self.round.seconds_left),
            "prompt": self._prompt(),
        }

    @property
    def _age(self) -> float:
        return self.stage.now - self._entered_at

    def _new_round(self, players: int) -> Round:
        shares, seed = self.layout.shares(players), self.stage.random.getrandbits(32)
        return Round(shares, seed, self.settings.seconds, self.settings.pace)

    def _count_down(self, players: int) -> None:
        self.round = self._new_round(players)
        self._enter("countdown", COUNT_FROM * COUNT_SECONDS, self._go)

    def _go(self) -> None:
        if (allowed := self.stage.seconds_left) is not None:
            # Under the cabinet's time limit, a shorter round still has its frenzy and its bell.
            fitting = int(allowed - TIME_UP_SECONDS - STEP_SECONDS)
            self.round.seconds = min(self.round.seconds, max(fitting, FRENZY_SECONDS))
        self._enter("playing", self.round.seconds, self._time_up)

    def _time_up(self) -> None:
        self.round.end()
        self._enter("time_up", TIME_UP_SECONDS, self._finish)

    def _finish(self) -> None:
        self._enter("result")
        is_for_two = len(self.round.lawns) == 2
        outcome = OUTCOMES[self.round.leader] if is_for_two else "finished"
        self.stage.finish(outcome, self.score_so_far())

    def _enter(
        self, state: State, seconds: float = 0, then: Callable[[], None] | None = None
    ) -> None:
        if self._next_state is not None:
            self._next_state.cancel()
        self._next_state = self.stage.after(seconds, then) if then else None
        self.state, self._entered_at = state, self.stage.now
        self.stage.log(state.replace("_", " "))
        self._show()

    def _step(self) -> None:
        if not self.stage.finished:
            self.stage.notice_player()  # its own clock ends it
        if self.state == "playing":
            for happening in self.round.step(self._age):
                self._presenter.tell(happening)
        self._show()

    def _show(self) -> None:
        view = View(self.layout, self.state, self._age, self.round, self.stage.best)
        self._presenter.show(view)
        if self.state != "title":
            self._presenter.accompany(view)

    def _prompt(self) -> str | None:
        say = self.stage.say
        match self.state:
            case "asking":
                one, two = (say(h) if h in COLOURS else h for h in self.layout.answers)
                return say("Hit {one} to play alone, or {two} for two players.", one=one, two=two)
            case "countdown" if len(self.round.lawns) == 2:
                return say("Get ready! Player 1 has the left side, and player 2 the right.")
            case "countdown":
                return say("Get ready!")
            case "playing" if self.round.is_frenzy:
                return say("Faster! Here they all come!")
            case "playing":
                return say("Whack the moles!")
            case "time_up":
                return say("Time is up!")
        return None


def _booth_of(wiring: Wiring) -> list[str]:
    """Those of the booth's parts that are wired. A `Bench` may not know their types."""
    wired = (name for name in BOOTH if name in wiring.devices)
    return [name for name in wired if wiring.type_of(name) in (BOOTH[name], name)]
