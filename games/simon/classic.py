"""Simon for one: watch, repeat, and it grows by one."""

from funfair.games.kit import Event, Game, Needs, Press, Stage, Timer, Wiring
from funfair.games.simon import prompt, sounds
from funfair.games.simon.rules import COLOURS
from funfair.games.simon.settings import ClassicSettings
from funfair.games.simon.view import View

PRAISE_SECONDS = 0.5


class SimonClassic(Game[ClassicSettings]):
    title = "Simon Classic"
    how_to_play = (
        "Watch the colours, then press them in the same order. Each round is one colour longer, "
        "and one slip ends the game."
    )
    Settings = ClassicSettings
    start_pauses = False  # a pause would buy a second showing, and a double press would be one
    shows_result = True
    _offered_unasked = False

    def __init__(self, stage: Stage, settings: ClassicSettings) -> None:
        from funfair.games.simon.console import Console  # only the chosen game loads its art

        super().__init__(stage, settings)
        self.state = "title"
        self.sequence: tuple[int, ...] = ()
        self._entered = self._longest = 0
        self._too_slow = False
        self._console = Console(stage, self._view)
        self._deadline: Timer | None = None

    @classmethod
    def needs(cls, settings: ClassicSettings, wiring: Wiring) -> Needs:
        needed, other = ("matrix", "leds") if "matrix" in wiring.devices else ("leds", "matrix")
        uses = (other, "buzzer", "digits", "lcd", "mp3")
        return Needs(devices=(needed,), buttons=COLOURS, uses=uses)

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self._console.switch_on()

    def show_demo(self) -> None:
        from funfair.games.simon.attract import show_demo

        show_demo(self.stage, for_two=False)

    def show_help(self) -> None:
        from funfair.games.simon.attract import show_help

        show_help(self.stage, for_two=False)

    def start(self) -> None:
        self._grow()
        self._console.switch_on()

    def handle(self, event: Event) -> None:
        if self.state == "entering" and isinstance(event, Press) and event.button in COLOURS:
            self._answer(COLOURS.index(event.button))
            self._console.refresh()

    def resume(self) -> None:
        """Nobody keeps a sequence in mind through a pause, so the round begins again."""
        if self.state in ("watching", "entering"):
            self._show_sequence()
            self._console.refresh()

    def score_so_far(self) -> int | None:
        return self._longest or None

    def details(self) -> dict[str, object]:
        return {
            "state": self.state,
            "prompt": prompt.for_one(self.state, len(self.sequence), self.stage.say),
            "controls": ["wheel"],
            "my_turn": self.state == "entering",
            "length": len(self.sequence),
            "entered": self._entered,
            "score": self._longest,
        }

    def _grow(self) -> None:
        self.sequence += (self.stage.random.randrange(len(COLOURS)),)
        self._show_sequence()

    def _show_sequence(self) -> None:
        self._entered = 0
        self._enter("watching")
        self._play_back(then="entering")

    def _answer(self, colour: int) -> None:
        if colour != self.sequence[self._entered]:
            self._lose(too_slow=False)
            return
        self._console.flash(colour)
        self._entered += 1
        if self._entered < len(self.sequence):
            self._enter("entering")
        else:
            self._longest = self._entered
            self._enter("right")
            self._console.after(PRAISE_SECONDS, self._grow)

    def _lose(self, too_slow: bool = True) -> None:
        self._too_slow = too_slow
        self._enter("correcting")
        self._console.beep(sounds.WRONG)
        self._play_back(then="lost")
        self.stage.finish("lost", self._longest or None)

    def _play_back(self, then: str) -> None:
        self._console.play_back(
            self.sequence, self.settings.step_seconds, lambda: self._enter(then)
        )

    def _enter(self, state: str) -> None:
        if state != self.state:
            self.state = state
            self.stage.log(state)
        if self._deadline is not None:
            self._deadline.cancel()
        if state == "entering":
            self._deadline = self._console.after(self.settings.answer_seconds, self._lose)
        elif state == "lost":
            self.stage.mp3.play((sounds.WON if self._view().new_best else sounds.LOST).number)

    def _view(self) -> View:
        in_playback = self.state in ("watching", "correcting")
        over = self.state in ("correcting", "lost")
        return View(
            state=self.state,
            best=self.stage.best,
            lit=self._console.lit,
            entered=self._console.played if in_playback else self._entered,
            wanted=len(self.sequence),
            lives=0 if over else 1,
            longest=self._longest,
            verdict=(True, False) if over else None,
            too_slow=self._too_slow,
        )
