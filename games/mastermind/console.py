"""The keys, buttons and displays that both kinds of Mastermind are played on."""

from collections.abc import Callable

from funfair.games.kit import (
    Canvas,
    Event,
    Light,
    Needs,
    Press,
    Stage,
    Touch,
    Translator,
    Wiring,
    tune,
)
from funfair.games.mastermind import lcd, matrix, sounds
from funfair.games.mastermind.cyphers import Cypher
from funfair.games.mastermind.entry import BUTTONS, Entry, key_at
from funfair.games.mastermind.view import View

DARK_SHARE = 0.6  # of `bright_lux`: the room must fall this far, so that the LCD does not flicker


def needs(wiring: Wiring, link: tuple[str, ...] = ()) -> Needs:
    buttons, on_title = ("select", *BUTTONS), ("light", *link)
    extras = ("light", "mp3", "buzzer", "digits")
    if wiring.devices >= {"lcd", "touch"}:
        return Needs(
            devices=("lcd", "touch", *link),
            uses=("matrix", *extras),
            uses_buttons=buttons,
            on_title=on_title,
        )
    return Needs(
        devices=("matrix", *link), buttons=buttons, uses=("lcd", *extras), on_title=on_title
    )


def how_to_enter(wiring: Wiring, say: Translator) -> str:
    has_keys = wiring.devices >= {"lcd", "touch"}
    if has_keys == (wiring.buttons >= {"select", *BUTTONS}):
        return say(
            "In the game, use the keys on the LCD; or turn each digit with a colour button, "
            "send with start and clear with select."
        )
    if has_keys:
        return say("In the game, use the keys on the LCD.")
    return say(
        "In the game, turn each digit with a colour button, send with start and clear with select."
    )


class Console:
    """`view` says how the game stands. `lobby` may draw on the matrix in place of the game."""

    def __init__(
        self,
        stage: Stage,
        bright_lux: float,
        view: Callable[[], View],
        lobby: Callable[[Canvas], bool] = lambda canvas: False,
        keeps_clue: bool = True,
    ) -> None:
        """Older rules lack `keeps_clue`: sending twice then put "too short" in its place."""
        self.entry = Entry()
        self.on_buttons = stage.wiring.buttons >= {"select", *BUTTONS}
        self.too_short = False
        """The player has just tried to send an entry that is not complete."""
        self._keeps_clue = keeps_clue
        self._has_sent = False
        self._stage = stage
        self._bright_lux = bright_lux
        self._view = view
        self._lobby = lobby
        self._bright = False
        self._shown: View | None = None
        self._entered_at = 0.0

    def switch_on(self) -> None:
        if "matrix" in self._stage.wiring.devices:
            self._stage.every(matrix.FRAME_SECONDS, self._draw_matrix)
        self.refresh()

    def handle(self, event: Event, submit: Callable[[Cypher], bool]) -> None:
        """`submit` gets a complete entry that the player sends, and says whether it was taken."""
        if isinstance(event, Touch):
            self._key(key_at(event.x, event.y), submit)
        elif event == Press("start"):
            self._key("ok", submit)
        elif event == Press("select"):
            self._key("clear", submit)
            self.entry.meant = True
        elif isinstance(event, Press) and event.button in BUTTONS and self.on_buttons:
            place = BUTTONS.index(event.button)
            self.entry.step(place)
            self.too_short = False
            self.beep(sounds.digit(self.entry.digits[place]))

    def beep(self, jingle: sounds.Jingle) -> None:
        """The opponent's moves arrive during a pause too, which stays quiet."""
        if not self._stage.paused:
            self._stage.buzzer.play(tune(*jingle))

    def refresh(self) -> None:
        stage = self._stage
        if light := stage.latest(Light):
            self._bright = light.lux >= self._bright_lux * (DARK_SHARE if self._bright else 1.0)
        view = self._view()._replace(
            best=stage.best,
            bright=self._bright,
            on_buttons=self.on_buttons,
            entry=self.entry.digits,
            filled=self.entry.filled,
            too_short=self.too_short,
            say=stage.say,
        )
        if view == self._shown:
            return
        if self._shown is None or view.state != self._shown.state:
            self._entered_at = stage.now
        self._shown = view
        self._draw_matrix()
        if "lcd" in stage.wiring.devices:
            stage.lcd.show(lcd.draw(view))
        stage.digits.show(view.digits)

    def _key(self, key: str | None, submit: Callable[[Cypher], bool]) -> None:
        entry = self.entry
        is_sent_again = key == "ok" and self._has_sent and not (entry.filled or entry.meant)
        if key is None or (is_sent_again and self._keeps_clue):
            return
        self.too_short = key == "ok" and not entry.ready
        if key == "clear":
            self.entry = Entry()
            self.beep(sounds.CLEAR)
        elif key.isdigit() and not entry.complete:
            entry.type(int(key))
            self.beep(sounds.digit(int(key)))
        elif key == "ok" and entry.ready and submit(entry.digits):
            self.entry, self._has_sent = Entry(), True
        else:
            self.beep(sounds.REFUSED)

    def _draw_matrix(self) -> None:
        stage = self._stage
        if self._shown and "matrix" in stage.wiring.devices:
            canvas = Canvas(stage.wiring.matrix_size)
            if not self._lobby(canvas):
                matrix.draw(canvas, self._shown, stage.now - self._entered_at)
            stage.matrix.show(canvas.image)
