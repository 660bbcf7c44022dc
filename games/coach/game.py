"""Coach: one session at the helm, and its score."""

import math

from funfair.games.coach import tracks
from funfair.games.coach.prompt import loss, prompt
from funfair.games.coach.settings import CoachSettings
from funfair.games.coach.states import Cause, State
from funfair.games.kit import Event, Game, Needs, Stage, Wiring, phrase

NOTICE_SECONDS = 0.25


class Coach(Game[CoachSettings]):
    title = "Coach"
    how_to_play = (
        "Red takes command of a free boat, and the sticks steer it. Drive hard and the crew will "
        "mutiny: shake the cabinet to put it down. Green sounds the horn, yellow jettisons the "
        "crew, and blue changes your team's colour. Each second at the helm scores."
    )
    Settings = CoachSettings
    rules_version = 3
    shows_result = True
    tracks = tracks.ALL

    def __init__(self, stage: Stage, settings: CoachSettings) -> None:
        # Only the chosen game loads these.
        from funfair.games.coach.helm import Helm
        from funfair.games.coach.presenter import Presenter
        from funfair.games.coach.watch import Watch

        super().__init__(stage, settings)
        self.helm = Helm(stage, settings, self._state_changed)
        self._screen: str | None = "title"  # None during the session
        self._presenter = Presenter(stage, self.helm)
        self._banked_seconds = 0.0
        self._paired_at: float | None = None
        self._loss = ""
        self._watch = Watch(self.helm.sticks)
        if stage.rules_version < 3:  # a boat scored with nobody at its helm
            self._watch.renew(math.inf)

    @classmethod
    def needs(cls, settings: CoachSettings, wiring: Wiring) -> Needs:
        return Needs(
            devices=("radio", "sticks", "accelerometer"),
            buttons=("red", "green", "yellow", "blue"),
            uses=("matrix", "digits", "leds", "buzzer", "mp3"),
        )

    @property
    def score(self) -> int:
        """Whole seconds in command. They stand still in a mutiny, and with nobody at the helm."""
        return round(self._banked_seconds + self._running_seconds) if self._watch.touched else 0

    def show_title(self) -> None:
        self._presenter.show_title()

    def show_demo(self) -> None:
        from funfair.games.coach.attract import show_demo

        show_demo(self.stage, self.settings)

    def show_help(self) -> None:
        from funfair.games.coach.attract import show_help

        show_help(self.stage, self.settings)

    def start(self) -> None:
        self._screen = None
        self.helm.begin()
        self.stage.log(f"startup (boat {self.helm.boat})")
        self.stage.after(self.settings.session_seconds, self._end)
        self.stage.every(NOTICE_SECONDS, self.stage.notice_player)  # its own clock ends it
        self._presenter.show_session(
            lambda: self.score,
            lambda: self._seconds_left / self.settings.session_seconds,
            lambda: self._is_adrift,
        )

    def handle(self, event: Event) -> None:
        if self._screen is not None:
            return
        if self._watch.is_a_touch(event, self.stage.now):
            self._notice_hand()
        helm = self.helm
        morale, colour = helm.morale, helm.team_colour
        helm.handle(event)
        self._presenter.heard(event, morale, colour)

    def pause(self) -> None:
        self.helm.hold_mutiny()

    def resume(self) -> None:
        self._notice_hand()
        self._presenter.play_music()

    def stop(self) -> None:
        self.helm.end()

    def details(self) -> dict[str, object]:
        helm = self.helm
        playing = self._screen is None
        return {
            "state": self._screen or helm.state.value,
            "boat": helm.boat if playing else None,
            "morale": helm.morale if playing else None,
            "boat_lost": playing and bool(self._loss),
            "team_colour": helm.team_colour,
            "seconds_left": math.ceil(self._seconds_left) if playing else None,
            "score": self.score,
            "prompt": self._prompt() if playing else None,
            "controls": ["shake"],
            "shake_now": playing and helm.state is State.MUTINY,
        }

    @property
    def _seconds_left(self) -> float:
        return max(0.0, self.settings.session_seconds - self.stage.now)

    @property
    def _running_seconds(self) -> float:
        if self._paired_at is None:
            return 0.0
        return max(0.0, min(self.stage.now, self._watch.ends_at) - self._paired_at)

    @property
    def _is_adrift(self) -> bool:
        """The boat is ours, but does not score until a control is touched."""
        watch = self._watch
        is_kept = watch.touched and self.stage.now < watch.ends_at
        return self.helm.state is State.PAIRED and not is_kept

    def _prompt(self) -> str:
        helm = self.helm
        return prompt(
            helm.state, helm.boat, helm.morale, self._loss, self._is_adrift, self.stage.say
        )

    def _notice_hand(self) -> None:
        if self.stage.rules_version >= 3:
            self._bank_time()
            self._paired_at = self.stage.now if self.helm.state is State.PAIRED else None
            self._watch.renew(self.stage.now)

    def _state_changed(self, before: State, cause: Cause) -> None:
        stage, state = self.stage, self.helm.state
        stage.log(f"{state.replace('_', ' ')}: {cause.value} (boat {self.helm.boat or 'none'})")
        if cause is Cause.SHAKEN:
            self._notice_hand()
        self._bank_time()
        if state is State.PAIRED:
            self._paired_at = stage.now
        if before is not State.UNPAIRED:  # the next free boat calls at once
            self._loss = loss(before, cause)
        self._presenter.state_changed(before, cause)

    def _bank_time(self) -> None:
        self._banked_seconds += self._running_seconds
        self._paired_at = None

    def _end(self) -> None:
        self.helm.end()
        self._bank_time()
        self._screen = "over"
        self.stage.log(f"over ({self.score} s in command)")
        self._presenter.show_ending(self.score)
        self.stage.finish(phrase("finished"), self.score)
