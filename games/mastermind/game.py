"""Mastermind for two, from screen to screen."""

import math

from funfair.games.kit import (
    Event,
    Needs,
    Press,
    Release,
    Stage,
    Timer,
    Touch,
    Translator,
    Wiring,
)
from funfair.games.kit.duel import Duel
from funfair.games.mastermind import console, sounds
from funfair.games.mastermind.cyphers import Cypher
from funfair.games.mastermind.entry import PANEL_PROPS
from funfair.games.mastermind.prompt import prompt
from funfair.games.mastermind.rules import MESSAGES, ComputerSide, Side
from funfair.games.mastermind.settings import MastermindSettings
from funfair.games.mastermind.view import View

HOLD_TO_CLEAR_SECONDS = 2.0
FIRST_RULES_DOUBLE_PRESS_SECONDS = 0.6


class Mastermind(Duel[MastermindSettings]):
    title = "Mastermind"
    name = "mastermind"
    messages = MESSAGES
    how_to_play = (
        "Lock in a secret code of four digits, then take turns to guess your rival's. A full peg "
        "is a digit in its right place, and a hollow one a digit in the wrong place."
    )
    Settings = MastermindSettings
    tracks = sounds.TRACKS
    lowest_score_wins = True
    panel_props = PANEL_PROPS
    rules_version = 3

    def __init__(self, stage: Stage, settings: MastermindSettings) -> None:
        super().__init__(stage, settings)
        self.side: Side | None = None
        self.computer: ComputerSide | None = None
        self.console = console.Console(
            stage,
            settings.bright_lux,
            self._view,
            self.draw_lobby,
            keeps_clue=stage.rules_version >= 3,
        )
        self.start_pauses = not self.console.on_buttons
        self._submitted_at = -math.inf
        self._best_cleared = False
        self._hold: Timer | None = None

    @classmethod
    def needs(cls, settings: MastermindSettings, wiring: Wiring) -> Needs:
        return console.needs(wiring, cls.link_devices(settings, wiring))

    @classmethod
    def _how_to_play_on(cls, wiring: Wiring, say: Translator) -> str:
        return f"{say(cls.how_to_play)} {console.how_to_enter(wiring, say)}"

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self.console.switch_on()

    def show_demo(self) -> None:
        from funfair.games.mastermind.attract import show_demo

        show_demo(self.stage, self.settings.bright_lux, for_two=True)

    def show_help(self) -> None:
        from funfair.games.mastermind.attract import show_help

        show_help(self.stage, self.console.on_buttons)

    def handle_on_title(self, event: Event) -> None:
        if event == Press("blue") and self.settings.blue_clears_best:
            self._hold = self.stage.after(HOLD_TO_CLEAR_SECONDS, self._clear_best)
        elif event == Release("blue") and self._hold:
            self._hold.cancel()
        self.refresh()

    def start(self) -> None:
        super().start()
        self.stage.mp3.play(sounds.THINKING.number, loop=True)
        self.console.switch_on()

    def resume(self) -> None:
        super().resume()
        self.stage.mp3.play(sounds.THINKING.number, loop=True)

    def details(self) -> dict[str, object]:
        side = self.side or Side(first=False)
        return super().details() | {
            "prompt": prompt(self.stage.say, self.state, side.guesses, self.console.too_short),
            "controls": ["keypad"],
            "my_turn": side.my_turn and self.state == "guessing",
            "guesses": [guess._asdict() for guess in side.guesses],
            "opponent_guesses": len(side.rival_guesses),
            "feedback_impossible": side.doubted,
            "wrong_length": "short" if self.console.too_short else None,
        }

    @property
    def waits_for_rival(self) -> bool:
        waiting = self.state in ("awaiting_cypher", "awaiting_feedback", "waiting")
        return waiting and self.stage.rules_version >= 2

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
            self.console.beep(sounds.DOUBT)
        elif name == "feedback":
            self.console.beep(sounds.feedback(side.guesses[-1]))
        elif side.my_turn:
            self.console.beep(sounds.YOUR_TURN)
        self._follow(side)
        return True

    def handle_input(self, event: Event) -> None:
        if self.stage.rules_version < 2 and (isinstance(event, Touch) or event == Press("start")):
            # Under the first rules, start sent an untouched entry as 0000, after a short wait.
            rested = self.stage.now - self._submitted_at >= FIRST_RULES_DOUBLE_PRESS_SECONDS
            self.console.entry.meant = rested and event == Press("start")
        self.console.handle(event, self._submit)

    def refresh(self) -> None:
        self.console.refresh()

    def _submit(self, digits: Cypher) -> bool:
        side = self.side
        if side and side.cypher is None:
            side.lock(digits)
        elif side and side.my_turn:
            side.guess(digits)
        else:
            return False
        self._submitted_at = self.stage.now
        self.console.beep(sounds.SUBMIT)
        self._follow(side)
        return True

    def _follow(self, side: Side) -> None:
        """Send what the rules have to say, and move to the state that they have reached."""
        while side.to_send:
            name, values = side.to_send.popleft()
            self.send(name, *values)
        if side.won is not None:
            self.enter("won" if side.won else "lost")
            self.console.beep(sounds.WIN if side.won else sounds.LOSS)
            self.end(side.won, len(side.guesses) if side.won and not side.doubted else None)
            self.stage.mp3.play((sounds.WON if side.won else sounds.LOST).number)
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
        self.console.beep(sounds.CLEAR)
        self.refresh()

    def _view(self) -> View:
        view = View(
            state=self.state,
            rival=self.rival,
            trouble=self.trouble,
            invitation=self.invitation,
            computer_offered=self.computer_offered,
            best_cleared=self._best_cleared,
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
