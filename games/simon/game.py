"""Simon, from screen to screen."""

from funfair.games.kit import Event, Needs, Press, Stage, Timer, Wiring, tune
from funfair.games.kit import _duel_screens as screens
from funfair.games.kit._duel import Duel
from funfair.games.simon import blinking, drawing, sounds
from funfair.games.simon.rules import COLOURS, ComputerSide, Side
from funfair.games.simon.settings import SimonSettings
from funfair.games.simon.view import View

PRESS_SECONDS = 0.25
LIT_SHARE = 0.7  # of a step; the dark rest keeps two of one colour apart
LEAD_IN_STEPS = 1.5
FASTEST_SHARE = 0.6  # of `step_seconds`, which a playback reaches at 20 colours
LAST_CORRECTION_SECONDS = 7.0  # the result must still be seen before the title returns


class Simon(Duel[SimonSettings]):
    title = "Simon"
    name = "simon"
    how_to_play = (
        "Press select to go first, or start to go second. Watch the colours, repeat them, add one "
        "of your own, and send with start; select clears. A wrong sequence costs one of your "
        "three lives."
    )
    Settings = SimonSettings
    tracks = sounds.TRACKS
    start_pauses = False

    def __init__(self, stage: Stage, settings: SimonSettings) -> None:
        super().__init__(stage, settings)
        self.side = Side(first=False)
        self.entry: list[int] = []
        self._verdict: tuple[bool, bool] | None = None
        self._lit: int | None = None
        self._playback: tuple[int, ...] = ()
        self._played = 0
        self._next_step: Timer | None = None
        self._fade: Timer | None = None
        self._shown: View | None = None

    @classmethod
    def needs(cls, settings: SimonSettings, wiring: Wiring) -> Needs:
        needed, other = ("matrix", "leds") if "matrix" in wiring.devices else ("leds", "matrix")
        return Needs(
            devices=(needed, *settings.link_devices),
            buttons=("select", *COLOURS),
            uses=(other, "buzzer", "digits", "lcd", "mp3"),
            on_title=settings.link_devices,
        )

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self._light_up()

    def handle_on_title(self, event: Event) -> None:
        self.refresh()

    def start(self) -> None:
        self.enter("choosing")
        self._take_the_other_role()
        self._light_up()

    def resume(self) -> None:
        super().resume()
        if self.state in ("watching", "correcting"):
            self._play_back(self.state, self._playback)
            self.refresh()

    def details(self) -> dict[str, object]:
        side = self.side
        return super().details() | {
            "my_turn": self.state == "entering",
            "lives": side.lives,
            "opponent_lives": side.rival_lives,
            "length": len(side.sequence),
            "entered": len(self.entry),
            "last_was_right": self._verdict and self._verdict[1],
        }

    def make_computer(self, first: bool) -> ComputerSide:
        return ComputerSide(first, self.stage.random, self.settings.slip_percent)

    def begin(self, first: bool) -> None:
        self.side = Side(first)
        self._follow()

    def hear(self, name: str, values: tuple[int, ...]) -> bool:
        if not self.side.hear(name, values):
            return False
        if name == "slip":
            self.beep(sounds.WIN if self.side.won else sounds.RIVAL_SLIPPED)
        if self.state != "correcting":  # which follows the rules when it is through
            self._verdict = (False, name == "extend")
            self._follow()
        self._end_if_decided()
        return True

    def handle_input(self, event: Event) -> None:
        button = event.button if isinstance(event, Press) else None
        if self.state == "choosing" and button in ("select", "start"):
            self.seek(wants_first=button == "select")
        elif self.state == "choosing":
            self._take_the_other_role()
        elif self.state == "seeking" and button == "start" and self.computer_offered:
            self.play_computer()
        elif self.state == "entering" and button:
            self._enter_button(button)

    def refresh(self) -> None:
        stage, view = self.stage, self._view()
        if view == self._shown:
            return
        self._shown = view
        self._animate()
        if "lcd" in stage.wiring.devices:
            stage.lcd.show(screens.enlarged(drawing.draw(screens.COARSE_LCD, view, 0.0)))
        stage.digits.show(self._digits_text(view))

    def _take_the_other_role(self) -> None:
        if (peer := self.waiting_peer).game == self.name:
            self.seek(wants_first=not peer.wants_first)

    def _enter_button(self, button: str) -> None:
        wanted = len(self.side.sequence) + 1
        if button == "select":
            self.entry.clear()
            self.beep(sounds.CLEAR)
        elif button == "start" and len(self.entry) == wanted:
            self._send_entry()
        elif button == "start" or len(self.entry) > wanted:
            self.beep(sounds.REFUSED)
        else:
            self.entry.append(COLOURS.index(button))
            self._flash(self.entry[-1], PRESS_SECONDS)

    def _send_entry(self) -> None:
        right_sequence = self.side.sequence
        name, values = self.side.play(self.entry)
        self.entry.clear()
        self.send(name, *values)
        self._verdict = (True, name == "extend")
        if name == "extend":
            self.beep(sounds.RIGHT)
            self._follow()
        else:
            self.beep(sounds.WRONG)
            self._play_back("correcting", right_sequence)
            self._end_if_decided()

    def _follow(self) -> None:
        """Move to the state that the rules have reached."""
        side = self.side
        self._go_dark()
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
            self.end(won, self.side.longest or None, sounds.WON if won else sounds.LOST)

    def _play_back(self, state: str, colours: tuple[int, ...]) -> None:
        seconds = self.settings.step_seconds * max(FASTEST_SHARE, 1 - 0.02 * len(colours))
        if not self.side.lives:
            seconds = min(seconds, LAST_CORRECTION_SECONDS / len(colours))

        def step() -> None:
            if self.state != state:  # the rival has left
                return
            if self._played < len(colours):
                self._flash(colours[self._played], seconds * LIT_SHARE)
                self._played += 1
                self._next_step = self.after(seconds, step)
            elif state == "watching":
                self.enter("entering")
            else:
                self._follow()

        self.enter(state)
        self._go_dark()
        self._playback, self._played = colours, 0
        self._next_step = self.after(self.settings.step_seconds * LEAD_IN_STEPS, step)

    def _flash(self, colour: int, seconds: float) -> None:
        if self._fade is not None:
            self._fade.cancel()
        self._lit = colour
        self._fade = self.after(seconds, self._unlight)
        self.beep(tune(sounds.COLOUR_NOTES[colour], seconds))

    def _unlight(self) -> None:
        self._lit = None

    def _go_dark(self) -> None:
        self._unlight()
        if self._next_step is not None:
            self._next_step.cancel()

    def _light_up(self) -> None:
        self.stage.every(screens.FRAME_SECONDS, self._animate)
        self.refresh()

    def _animate(self) -> None:
        stage, view = self.stage, self._shown
        assert view is not None
        seconds = self.seconds_in_state
        if "matrix" in stage.wiring.devices:
            stage.matrix.show(drawing.draw(stage.wiring.matrix_size, view, seconds))
        if stage.wiring.devices.isdisjoint(("matrix", "lcd")):
            stage.leds.show(*blinking.leds(view, seconds))
        else:
            stage.leds.show(*(() if view.lit is None else (COLOURS[view.lit],)))

    def _view(self) -> View:
        side, in_playback = self.side, self.state in ("watching", "correcting")
        return View(
            state=self.state,
            rival=self.rival,
            trouble=self.trouble,
            waits_for=self.waiting_peer.game,
            computer_offered=self.computer_offered,
            best=self.stage.best,
            lit=self._lit,
            entered=self._played if in_playback else len(self.entry),
            wanted=len(self._playback) if in_playback else len(side.sequence) + 1,
            lives=side.lives,
            rival_lives=side.rival_lives,
            longest=side.longest,
            verdict=self._verdict,
        )

    def _digits_text(self, view: View) -> str:
        match view.state:
            case "title":
                return "SAyS" if view.best is None else str(view.best)
            case "choosing":
                return "1or2"
            case "seeking" | "opponent_left":
                return "CPU?" if view.computer_offered else "----"
            case "won" | "lost":
                return str(view.longest)
            case "waiting":
                return f"{view.lives}-{view.rival_lives}"
        return str(view.wanted - view.entered if view.state == "entering" else view.wanted)
