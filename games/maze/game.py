"""Tilt Maze, from screen to screen."""

import math

from funfair.games.kit import Event, Game, Needs, Stage, Tilt, Timer, Track, Wiring, phrase
from funfair.games.maze import tracks
from funfair.games.maze.layout import make_level
from funfair.games.maze.rules import Attempt, Happening
from funfair.games.maze.settings import MazeSettings

FRAME_SECONDS = 1 / 60
LEVEL_UP_SECONDS = 2.5
SMOOTHING = 0.4  # a new sample's share; at 100 a second, the lag is about 15 ms
NOTICE_SECONDS = 0.25
PROMPTS = {
    "playing": phrase("Level {level}: roll the ball to the flag."),
    "level_up": phrase("Level {level} cleared!"),
}


class Maze(Game[MazeSettings]):
    title = "Tilt Maze"
    how_to_play = (
        "Tilt to roll the ball to the flag before the clock runs out, and keep off the skulls. "
        "Gems score, an hourglass adds time, a shield saves you once, and a swirl slows things."
    )
    Settings = MazeSettings
    shows_result = True
    tracks = tracks.ALL

    def __init__(self, stage: Stage, settings: MazeSettings) -> None:
        from funfair.games.maze.presenter import Presenter  # only the chosen game loads its art

        super().__init__(stage, settings)
        self.state = "title"
        self.level = 0
        self.attempt: Attempt | None = None
        self._presenter = Presenter(stage)
        self._banked_points = 0
        self._tilt: tuple[float, float] | None = None
        self._frames: Timer | None = None

    @classmethod
    def needs(cls, settings: MazeSettings, wiring: Wiring) -> Needs:
        return Needs(devices=("matrix", "accelerometer"), uses=("mp3", "buzzer", "digits"))

    @property
    def score(self) -> int:
        return self._banked_points + (self.attempt.points if self.attempt else 0)

    def show_title(self) -> None:
        self.stage.mp3.play(tracks.TITLE.number)
        self._presenter.show_title()

    def show_demo(self) -> None:
        from funfair.games.maze.attract import show_demo

        show_demo(self.stage, self.settings.traps)

    def show_help(self) -> None:
        from funfair.games.maze.attract import show_help

        show_help(self.stage, self.settings.traps)

    def start(self) -> None:
        self.stage.every(NOTICE_SECONDS, self.stage.notice_player)  # its own clock ends it
        self._begin_level()

    def handle(self, event: Event) -> None:
        if isinstance(event, Tilt):
            x, y = self._tilt or (event.x, event.y)
            self._tilt = (x + SMOOTHING * (event.x - x), y + SMOOTHING * (event.y - y))

    def pause(self) -> None:
        self.stage.mp3.play(tracks.PAUSED.number)

    def resume(self) -> None:
        self._tilt = None
        if self.attempt and self.state == "playing":
            self.attempt.ball.velocity = [0.0, 0.0]
            self.stage.mp3.play(tracks.PLAYING.number, loop=True)

    def details(self) -> dict[str, object]:
        attempt = self.attempt
        return {
            "state": "paused" if self.stage.paused else self.state,
            "level": self.level,
            "ball": attempt and attempt.ball.pixel,
            "goal": attempt and attempt.level.goal.middle(2)[:2],
            "seconds_left": attempt and round(attempt.seconds_left, 1),
            "score": self.score,
            "shield": bool(attempt and attempt.shielded),
            "prompt": self.stage.say(PROMPTS.get(self.state, ""), level=self.level) or None,
        }

    def _begin_level(self) -> None:
        stage, settings = self.stage, self.settings
        self.level += 1
        self._banked_points = self.score
        level = make_level(self.level, stage.wiring.matrix_size, stage.random, settings.traps)
        shielded = bool(self.attempt and self.attempt.shielded)
        self.attempt = attempt = Attempt(level, level.seconds * settings.time_scale, shielded)
        self._enter("playing", tracks.PLAYING)
        self._presenter.begin_level(attempt)
        self._frames = stage.every(FRAME_SECONDS, lambda: self._play_frame(attempt))

    def _play_frame(self, attempt: Attempt) -> None:
        happening = attempt.step(self._slope(), FRAME_SECONDS)
        if happening is not None:
            self._presenter.tell(happening)
        match happening:
            case Happening.GOAL if self.level < self.settings.levels:
                self._level_up()
            case Happening.GOAL | Happening.TRAPPED | Happening.TIME_UP:
                self._end(happening)
            case _:
                self._presenter.show_level(attempt)

    def _slope(self) -> tuple[float, float]:
        """The tilt beyond the dead zone, in the screen's axes: its y runs downwards."""
        x, y = self._tilt or (0.0, 0.0)
        steepness = math.hypot(x, y)
        if steepness <= self.settings.dead_zone_g:
            return 0.0, 0.0
        gain = self.settings.sensitivity * (1 - self.settings.dead_zone_g / steepness)
        return x * gain, -y * gain

    def _level_up(self) -> None:
        self._enter("level_up", tracks.LEVEL_UP)
        self._presenter.show_level_up(self.level + 1, self.score, LEVEL_UP_SECONDS)
        self.stage.after(LEVEL_UP_SECONDS, self._begin_level)

    def _end(self, how: Happening) -> None:
        won = how is Happening.GOAL
        self._enter(*(("win", tracks.WIN) if won else ("game_over", tracks.GAME_OVER)))
        self._presenter.show_ending(how, self.score)
        self.stage.finish("won" if won else "lost", self.score)

    def _enter(self, state: str, track: Track) -> None:
        if self._frames is not None:
            self._frames.cancel()
        self.state = state
        self.stage.log(f"{state.replace('_', ' ')} (level {self.level}, score {self.score})")
        self.stage.mp3.play(track.number, loop=track is tracks.PLAYING)
