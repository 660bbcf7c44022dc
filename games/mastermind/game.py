"""Mastermind, from screen to screen."""

import math

from funfair.games.kit import Event, Light, Needs, Press, Release, Stage, Timer, Touch, Wiring
from funfair.games.kit._duel import Duel
from funfair.games.kit._duel_screens import FRAME_SECONDS
from funfair.games.mastermind import lcd, matrix, sounds
from funfair.games.mastermind.entry import BUTTONS, Entry, key_at
from funfair.games.mastermind.rules import ComputerSide, Side
from funfair.games.mastermind.settings import MastermindSettings
from funfair.games.mastermind.view import View

HOLD_TO_CLEAR_SECONDS = 2.0
DOUBLE_PRESS_SECONDS = 0.6
DARK_SHARE = 0.6  # of `bright_lux`: the room must fall this far, so that the LCD does not flicker


class Mastermind(Duel[MastermindSettings]):
    title = "Mastermind"
    name = "mastermind"
    how_to_play = (
        "Lock in a secret code of four digits, then take turns to guess your rival's. A green peg "
        "is a digit in its right place, and a white one a digit in the wrong place. Use the touch "
        "screen; or turn each digit with a colour button, send with start and clear with select."
    )
    Settings = MastermindSettings
    tracks = sounds.TRACKS
    lowest_score_wins = True

    def __init__(self, stage: Stage, settings: MastermindSettings) -> None:
        super().__init__(stage, settings)
        self.side: Side | None = None
        self.computer: ComputerSide | None = None
        self.entry = Entry()
        self._on_buttons = stage.wiring.buttons >= {"select", *BUTTONS}
        self._submitted_at = -math.inf
        self._bright = False
        self._best_cleared = False
        self._hold: Timer | None = None
        self._shown: View | None = None

    @classmethod
    def needs(cls, settings: MastermindSettings, wiring: Wiring) -> Needs:
        link, buttons = settings.link_devices, ("select", *BUTTONS)
        extras, on_title = ("light", "mp3", "buzzer", "digits"), ("light", *link)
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

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self._light_up()

    def handle_on_title(self, event: Event) -> None:
        if event == Press("blue") and self.settings.blue_clears_best:
            self._hold = self.stage.after(HOLD_TO_CLEAR_SECONDS, self._clear_best)
        elif event == Release("blue") and self._hold:
            self._hold.cancel()
        self.refresh()

    def start(self) -> None:
        self.seek(wants_first=self.waiting_peer.game != self.name)
        self.stage.mp3.play(sounds.THINKING.number, loop=True)
        self._light_up()

    def resume(self) -> None:
        super().resume()
        self.stage.mp3.play(sounds.THINKING.number, loop=True)

    def details(self) -> dict[str, object]:
        side = self.side or Side(first=False)
        return super().details() | {
            "my_turn": side.my_turn and self.state == "guessing",
            "guesses": [guess._asdict() for guess in side.guesses],
            "opponent_guesses": len(side.rival_guesses),
            "feedback_impossible": side.doubted,
        }

    def make_computer(self, first: bool) -> ComputerSide:
        self.computer = ComputerSide(first, self.stage.random)
        return self.computer

    def begin(self, first: bool) -> None:
        self.side = Side(first)
        self._follow(self.side)

    def hear(self, name: str, values: tuple[int, ...]) -> bool:
        if (side := self.side) is None:
            return False
        doubted = side.doubted
        if not side.hear(name, values):
            return False
        if side.doubted and not doubted:
            self.stage.log("no cypher fits the opponent's feedback")
            self.beep(sounds.DOUBT)
        elif name == "feedback":
            self.beep(sounds.feedback(side.guesses[-1]))
        elif side.my_turn:
            self.beep(sounds.YOUR_TURN)
        self._follow(side)
        return True

    def handle_input(self, event: Event) -> None:
        if self.state == "seeking":
            if self.computer_offered and (isinstance(event, Touch) or event == Press("start")):
                self.play_computer()
        elif (side := self.side) is None or self.state in ("won", "lost", "opponent_left"):
            return
        elif isinstance(event, Touch):
            self._key(side, key_at(event.x, event.y))
        elif event == Press("select"):
            self._key(side, "clear")
        elif event == Press("start"):
            self._start_pressed(side)
        elif isinstance(event, Press) and event.button in BUTTONS and self._on_buttons:
            place = BUTTONS.index(event.button)
            self.entry.step(place)
            self.beep(sounds.DIGITS[self.entry.digits[place]])

    def refresh(self) -> None:
        stage = self.stage
        self.start_pauses = not (self._on_buttons or self.computer_offered)
        if (view := self._view()) == self._shown:
            return
        self._shown = view
        self._draw_matrix()
        if "lcd" in stage.wiring.devices:
            stage.lcd.show(lcd.draw(view))
        stage.digits.show(self._digits_text(view))

    def _key(self, side: Side, key: str | None) -> None:
        if key == "clear":
            self.entry = Entry()
            self.beep(sounds.CLEAR)
        elif key == "ok" and self.entry.complete:
            self._submit(side)
        elif key and key.isdigit() and not self.entry.complete:
            self.entry.type(int(key))
            self.beep(sounds.DIGITS[int(key)])
        elif key:
            self.beep(sounds.REFUSED)

    def _start_pressed(self, side: Side) -> None:
        """On the buttons an untouched entry is 0000, but a double press must not send that."""
        if self.entry.filled:
            self._key(side, "ok")
        elif self.stage.now - self._submitted_at >= DOUBLE_PRESS_SECONDS or not side.cypher:
            self._submit(side)

    def _submit(self, side: Side) -> None:
        if side.cypher is None:
            side.lock(self.entry.digits)
        elif side.my_turn:
            side.guess(self.entry.digits)
        else:
            self.beep(sounds.REFUSED)
            return
        self.entry = Entry()
        self._submitted_at = self.stage.now
        self.beep(sounds.SUBMIT)
        self._follow(side)

    def _follow(self, side: Side) -> None:
        """Send what the rules have to say, and move to the state that they have reached."""
        while side.to_send:
            name, values = side.to_send.popleft()
            self.send(name, *values)
        if side.won is not None:
            self.enter("won" if side.won else "lost")
            self.beep(sounds.WIN if side.won else sounds.LOSS)
            score = len(side.guesses) if side.won and not side.doubted else None
            self.end(side.won, score, sounds.WON if side.won else sounds.LOST)
        elif side.cypher is None:
            self.enter("setting_cypher")
        elif not side.rival_locked:
            self.enter("awaiting_cypher")
        elif side.asked:
            self.enter("awaiting_feedback")
        else:
            self.enter("guessing" if side.my_turn else "waiting")

    def _clear_best(self) -> None:
        self.stage.clear_best()
        self.stage.log("the best result was cleared")
        self._best_cleared = True
        self.beep(sounds.CLEAR)
        self.refresh()

    def _light_up(self) -> None:
        if "matrix" in self.stage.wiring.devices:
            self.stage.every(FRAME_SECONDS, self._draw_matrix)
        self.refresh()

    def _draw_matrix(self) -> None:
        stage = self.stage
        if self._shown and "matrix" in stage.wiring.devices:
            size = stage.wiring.matrix_size
            stage.matrix.show(matrix.draw(size, self._shown, self.seconds_in_state))

    def _view(self) -> View:
        if light := self.stage.latest(Light):
            share = DARK_SHARE if self._bright else 1.0
            self._bright = light.lux >= self.settings.bright_lux * share
        view = View(
            state=self.state,
            rival=self.rival,
            trouble=self.trouble,
            waits_for=self.waiting_peer.game,
            computer_offered=self.computer_offered,
            best=self.stage.best,
            best_cleared=self._best_cleared,
            bright=self._bright,
            on_buttons=self._on_buttons,
            entry=self.entry.digits,
            filled=self.entry.filled,
        )
        if (side := self.side) is None:
            return view
        revealed = side.guesses[-1].digits if side.won else None
        if side.won is False and self.computer:
            revealed = self.computer.cypher
        return view._replace(
            cypher=side.cypher,
            guesses=tuple(side.guesses),
            rival_guesses=tuple(side.rival_guesses),
            doubted=side.doubted,
            revealed=revealed,
        )

    def _digits_text(self, view: View) -> str:
        if view.state in ("title", "setting_cypher"):
            return "CodE"
        if view.state in ("seeking", "opponent_left"):
            return "----"
        return str(len(view.guesses) + (view.state in ("guessing", "awaiting_feedback")))
