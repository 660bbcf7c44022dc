"""Mastermind for one: the cabinet has a code, and the player has so many tries."""

from funfair.games.kit import Event, Game, Needs, Stage, Translator, Wiring
from funfair.games.mastermind import console, sounds
from funfair.games.mastermind.cyphers import DIGITS, LENGTH, Cypher, Guess, judge
from funfair.games.mastermind.entry import PANEL_PROPS
from funfair.games.mastermind.prompt import prompt
from funfair.games.mastermind.settings import SoloSettings
from funfair.games.mastermind.view import View


class MastermindSolo(Game[SoloSettings]):
    title = "Mastermind Solo"
    how_to_play = (
        "Crack the cabinet's code of four digits in as few tries as you can. A full peg is a digit "
        "in its right place, and a hollow one a digit in the wrong place."
    )
    Settings = SoloSettings
    lowest_score_wins = True
    panel_props = PANEL_PROPS
    rules_version = 2
    shows_result = True
    _offered_unasked = False

    def __init__(self, stage: Stage, settings: SoloSettings) -> None:
        super().__init__(stage, settings)
        self.state = "title"
        self.cypher: Cypher = tuple(stage.random.randrange(DIGITS) for _ in range(LENGTH))
        self.guesses: list[Guess] = []
        self.console = console.Console(
            stage, settings.bright_lux, self._view, keeps_clue=stage.rules_version >= 2
        )
        self.start_pauses = not self.console.on_buttons

    @classmethod
    def needs(cls, settings: SoloSettings, wiring: Wiring) -> Needs:
        return console.needs(wiring)

    @classmethod
    def _how_to_play_on(cls, wiring: Wiring, say: Translator) -> str:
        return f"{say(cls.how_to_play)} {console.how_to_enter(wiring, say)}"

    def show_title(self) -> None:
        self.stage.mp3.play(sounds.TITLE.number)
        self.console.switch_on()

    def show_demo(self) -> None:
        from funfair.games.mastermind.attract import show_demo

        show_demo(self.stage, self.settings.bright_lux, for_two=False)

    def show_help(self) -> None:
        from funfair.games.mastermind.attract import show_help

        show_help(self.stage, self.console.on_buttons)

    def handle_on_title(self, event: Event) -> None:
        self.console.refresh()

    def start(self) -> None:
        self.state = "guessing"
        self.resume()
        self.console.switch_on()

    def resume(self) -> None:
        self.stage.mp3.play(sounds.THINKING.number, loop=True)

    def handle(self, event: Event) -> None:
        if self.state == "guessing":
            self.console.handle(event, self._guess)
        self.console.refresh()

    def details(self) -> dict[str, object]:
        return {
            "state": self.state,
            "prompt": prompt(
                self.stage.say, self.state, self.guesses, self.console.too_short, self._tries_left
            ),
            "controls": ["keypad"],
            "my_turn": self.state == "guessing",
            "guesses": [guess._asdict() for guess in self.guesses],
            "tries_left": self._tries_left,
            "won": self.state == "won" if self.stage.finished else None,
            "wrong_length": "short" if self.console.too_short else None,
        }

    @property
    def _tries_left(self) -> int:
        return self.settings.tries - len(self.guesses)

    def _guess(self, digits: Cypher) -> bool:
        self.guesses.append(guess := judge(self.cypher, digits))
        if guess.cracks or not self._tries_left:
            self._end(won=guess.cracks)
        else:
            self.console.beep(sounds.feedback(guess))
        return True

    def _end(self, won: bool) -> None:
        self.state = "won" if won else "lost"
        self.stage.log(self.state)
        self.console.beep(sounds.WIN if won else sounds.LOSS)
        self.stage.mp3.play((sounds.WON if won else sounds.LOST).number)
        self.stage.finish(self.state, len(self.guesses) if won else None)

    def _view(self) -> View:
        return View(
            state=self.state,
            guesses=tuple(self.guesses),
            tries_left=self._tries_left,
            revealed=self.cypher if self.stage.finished else None,
        )
