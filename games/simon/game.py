"""Simon for two, from screen to screen."""

from funfair.games.kit import Event, Needs, Press, Stage, Wiring
from funfair.games.kit.duel import Duel
from funfair.games.simon import prompt, sounds
from funfair.games.simon.rules import COLOURS, MESSAGES, ComputerSide, Side
from funfair.games.simon.settings import SimonSettings
from funfair.games.simon.view import View

DOUBLE_PRESS_SECONDS = 1.2


class Simon(Duel[SimonSettings]):
    title = "Simon"
    name = "simon"
    messages = MESSAGES
    how_to_play = (
        "Once it has started, choose who goes first. Watch the colours, repeat them, add one of "
        "your own, and send with start; select clears. A wrong sequence costs one of your three "
        "lives."
    )
    Settings = SimonSettings
    tracks = sounds.TRACKS
    start_pauses = False
    rules_version = 2

    def __init__(self, stage: Stage, settings: SimonSettings) -> None:
        from funfair.games.simon.console import Console  # only the chosen game loads its art

        super().__init__(stage, settings)
        self.side = Side(first=False)
        self.entry: list[int] = []
        self._console = Console(stage, self._view, self.draw_lobby)
        self._verdict: tuple[bool, bool] | None = None
        self._wrong_length: str | None = None

    @classmethod
    def needs(cls, settings: SimonSettings, wiring: Wiring) -> Needs:
        needed, other = ("matrix", "leds") if "matrix" in wiring.devices else ("leds", "matrix")
        link = cls.link_devices(settings, wiring)
        return Needs(
            devices=(needed, *link),
            buttons=("select", *COLOURS),
            uses=(other, "buzzer", "digits", "lcd", "mp3"),
            on_title=link,
        )

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self._console.switch_on()

    def show_demo(self) -> None:
        from funfair.games.simon.attract import show_demo

        show_demo(self.stage, for_two=True)

    def show_help(self) -> None:
        from funfair.games.simon.attract import show_help

        show_help(self.stage, for_two=True)

    def start(self) -> None:
        self.enter("choosing")
        self._take_the_other_role()
        self._console.switch_on()

    def resume(self) -> None:
        super().resume()
        if self.state in ("watching", "correcting"):
            self._play_back(self.state, self._console.playback)
            self.refresh()

    def score_so_far(self) -> int | None:
        return self.side.longest or None

    def details(self) -> dict[str, object]:
        side, slipped = self.side, self._verdict == (False, False)
        return super().details() | {
            "prompt": prompt.for_two(self.state, side, slipped, self._wrong_length, self.stage.say),
            "controls": ["wheel"],
            "my_turn": self.state == "entering",
            "lives": side.lives,
            "opponent_lives": side.rival_lives,
            "length": len(side.sequence),
            "entered": len(self.entry),
            "last_was_right": self._verdict and self._verdict[1],
            "opponent_slipped": slipped,
            "wrong_length": self._wrong_length,
        }

    @property
    def waits_for_rival(self) -> bool:
        return self.state == "waiting" and self.stage.rules_version >= 2

    def make_computer(self, first: bool) -> ComputerSide:
        return ComputerSide(first, self.stage.random, self.settings.slip_percent)

    def begin(self, first: bool) -> None:
        self.side = Side(first)
        self._follow()

    def hear(self, name: str, values: tuple[int, ...]) -> bool:
        if not self.side.hear(name, values):
            return False
        if name == "slip":
            self._console.beep(sounds.WIN if self.side.won else sounds.RIVAL_SLIPPED)
        if self.state != "correcting":  # which follows the rules when it is through
            self._verdict = (False, name == "extend")
            self._follow()
        self._end_if_decided()
        return True

    def handle_input(self, event: Event) -> None:
        button = event.button if isinstance(event, Press) else None
        if self.state == "entering" and button:
            self._enter_button(button)
        elif self.state != "choosing":
            return
        elif button == "select" or (button == "start" and not self._is_double_press):
            self.seek(wants_first=button == "select")
        else:
            self._take_the_other_role()

    def refresh(self) -> None:
        if self.state == "opponent_left":
            self._console.go_dark()
        self._console.refresh()

    @property
    def _is_double_press(self) -> bool:
        """The `start` that began the play, pressed twice, must not choose to go second."""
        return self.stage.now < DOUBLE_PRESS_SECONDS and self.stage.rules_version >= 2

    def _take_the_other_role(self) -> None:
        if (peer := self.waiting_peer).game == self.name:
            self.seek(wants_first=not peer.wants_first)

    def _enter_button(self, button: str) -> None:
        wanted = len(self.side.sequence) + 1
        too_short = False
        if button == "select":
            self.entry.clear()
            self._console.beep(sounds.CLEAR)
        elif button == "start" and len(self.entry) == wanted:
            self._send_entry()
        elif button == "start" or len(self.entry) > wanted:
            too_short = len(self.entry) < wanted
            self._console.beep(sounds.REFUSED)
        else:
            self.entry.append(COLOURS.index(button))
            self._console.flash(self.entry[-1])
        self._wrong_length = "long" if len(self.entry) > wanted else "short" if too_short else None

    def _send_entry(self) -> None:
        right_sequence = self.side.sequence
        name, values = self.side.play(self.entry)
        self.entry.clear()
        self.send(name, *values)
        self._verdict = (True, name == "extend")
        if name == "extend":
            self._console.beep(sounds.RIGHT)
            self._follow()
        else:
            self._console.beep(sounds.WRONG)
            self._play_back("correcting", right_sequence)
            self._end_if_decided()

    def _follow(self) -> None:
        """Move to the state that the rules have reached."""
        side = self.side
        self._console.go_dark()
        if side.won is not None:
            self.enter("won" if side.won else "lost")
        elif not side.my_turn:
            self.enter("waiting")
        elif side.sequence:
            self._verdict = (False, True)
            self._play_back("watching", side.sequence)
        else:
            self.enter("entering")

    def _end_if_decided(self) -> None:
        if (won := self.side.won) is not None:
            self.end(won, self.side.longest or None)
            self.stage.mp3.play((sounds.WON if won else sounds.LOST).number)

    def _play_back(self, state: str, colours: tuple[int, ...]) -> None:
        self.enter(state)
        then = self._follow if state == "correcting" else lambda: self.enter("entering")
        self._console.play_back(colours, self.settings.step_seconds, then)

    def _view(self) -> View:
        side, console = self.side, self._console
        in_playback = self.state in ("watching", "correcting")
        return View(
            state=self.state,
            rival=self.rival,
            trouble=self.trouble,
            invitation=self.invitation,
            rival_waits=self.waiting_peer.game == self.name,
            computer_offered=self.computer_offered,
            best=self.stage.best,
            lit=console.lit,
            entered=console.played if in_playback else len(self.entry),
            wanted=len(console.playback) if in_playback else len(side.sequence) + 1,
            lives=side.lives,
            rival_lives=side.rival_lives,
            longest=side.longest,
            verdict=self._verdict,
            too_short=self._wrong_length == "short",
        )
