"""The lights, tones and displays that both kinds of Simon are played on."""

from collections.abc import Callable

from funfair.games.kit import Canvas, Stage, Timer, tune
from funfair.games.simon import blinking, drawing, sounds
from funfair.games.simon.rules import COLOURS
from funfair.games.simon.view import View

FRAME_SECONDS = 0.1
PRESS_SECONDS = 0.25
LIT_SHARE = 0.7  # of a step; the dark rest keeps two of one colour apart
LEAD_IN_STEPS = 1.5
FASTEST_SHARE = 0.6  # of `step_seconds`, which a playback reaches at 20 colours
LAST_CORRECTION_SECONDS = 7.0  # the result must still be seen before the title returns


class Console:
    """`view` says how the game stands. `lobby` may draw a screen in place of the game's."""

    def __init__(
        self,
        stage: Stage,
        view: Callable[[], View],
        lobby: Callable[[Canvas], bool] = lambda canvas: False,
    ) -> None:
        self.lit: int | None = None
        self.playback: tuple[int, ...] = ()
        self.played = 0
        self._stage = stage
        self._view = view
        self._lobby = lobby
        self._next_step: Timer | None = None
        self._fade: Timer | None = None
        self._shown: View | None = None
        self._entered_at = 0.0

    def switch_on(self) -> None:
        self._stage.every(FRAME_SECONDS, self._animate)
        self.refresh()

    def refresh(self) -> None:
        stage, view = self._stage, self._view()._replace(say=self._stage.say)
        if view == self._shown:
            return
        if self._shown is None or view.state != self._shown.state:
            self._entered_at = stage.now
        self._shown = view
        self._animate()
        if "lcd" in stage.wiring.devices:
            stage.lcd.show(drawing.enlarged(self._picture(drawing.COARSE_LCD, view, 0.0)))
        stage.digits.show(view.digits)

    def after(self, seconds: float, action: Callable[[], object]) -> Timer:
        """Like the stage's, and the displays follow."""

        def act() -> None:
            action()
            self.refresh()

        return self._stage.after(seconds, act)

    def beep(self, jingle: sounds.Jingle) -> None:
        """The opponent's moves arrive during a pause too, which stays quiet."""
        if not self._stage.paused:
            self._stage.buzzer.play(tune(*jingle))

    def flash(self, colour: int, seconds: float = PRESS_SECONDS) -> None:
        if self._fade is not None:
            self._fade.cancel()
        self.lit = colour
        self._fade = self.after(seconds, self._unlight)
        self.beep((sounds.COLOUR_NOTES[colour], seconds))

    def play_back(
        self, colours: tuple[int, ...], step_seconds: float, then: Callable[[], object]
    ) -> None:
        seconds = step_seconds * max(FASTEST_SHARE, 1 - 0.02 * len(colours))
        if not self._view().lives:
            seconds = min(seconds, LAST_CORRECTION_SECONDS / len(colours))

        def step() -> None:
            self._stage.notice_player()  # who is watching, however long the sequence is
            if self.played < len(colours):
                self.flash(colours[self.played], seconds * LIT_SHARE)
                self.played += 1
                self._next_step = self.after(seconds, step)
            else:
                then()

        self.go_dark()
        self.playback, self.played = colours, 0
        self._next_step = self.after(step_seconds * LEAD_IN_STEPS, step)

    def go_dark(self) -> None:
        self._unlight()
        if self._next_step is not None:
            self._next_step.cancel()

    def _unlight(self) -> None:
        self.lit = None

    def _animate(self) -> None:
        stage, view = self._stage, self._shown
        assert view is not None
        seconds = stage.now - self._entered_at
        if "matrix" in stage.wiring.devices:
            stage.matrix.show(self._picture(stage.wiring.matrix_size, view, seconds).image)
        if stage.wiring.devices.isdisjoint(("matrix", "lcd")):
            stage.leds.show(*blinking.leds(view, seconds))
        else:
            stage.leds.show(*(() if view.lit is None else (COLOURS[view.lit],)))

    def _picture(self, size: tuple[int, int], view: View, seconds: float) -> Canvas:
        canvas = Canvas(size)
        if not self._lobby(canvas):
            drawing.draw(canvas, view, seconds)
        return canvas
