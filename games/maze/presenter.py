"""Turns the game into the matrix's picture, the digits' text and the beeps."""

import math
from collections.abc import Callable

from PIL import Image

from funfair.games.kit import Stage, Timer
from funfair.games.maze import drawing, sounds
from funfair.games.maze.layout import PickUp
from funfair.games.maze.rules import Attempt, Happening

FRAME_SECONDS = 1 / 20  # of the screens between levels


class Presenter:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._size = stage.wiring.matrix_size
        self._shown_seconds = 0
        self._frames: Timer | None = None

    def show_title(self) -> None:
        stage = self._stage
        stage.digits.show(stage.say("tilt") if stage.best is None else str(stage.best))
        self._animate(lambda: drawing.title(self._size, stage.now, stage.best, stage.say))

    def begin_level(self, attempt: Attempt) -> None:
        if self._frames is not None:
            self._frames.cancel()
        self._field = drawing.Field(attempt, self._size, self._stage.now)
        self.show_level(attempt)

    def tell(self, happening: Happening | PickUp) -> None:
        self._stage.buzzer.play(sounds.BEEPS[happening])
        if happening is not Happening.BUMP:
            self._field.ripple(self._stage.now, happening)

    def show_level(self, attempt: Attempt) -> None:
        stage = self._stage
        stage.matrix.show(self._field.draw(stage.now).image)
        if (seconds := math.ceil(attempt.seconds_left)) != self._shown_seconds:
            self._shown_seconds = seconds
            stage.digits.show(str(seconds))
            if seconds <= drawing.HURRY_SECONDS:
                stage.buzzer.play(sounds.TICK)

    def show_level_up(self, level: int, score: int, seconds: float) -> None:
        stage, began = self._stage, self._stage.now
        self._animate(
            lambda: drawing.level_up(
                self._size, (stage.now - began) / seconds, level, score, stage.say
            )
        )

    def show_ending(self, how: Happening, score: int) -> None:
        stage = self._stage
        self._animate(
            lambda: drawing.ending(self._size, stage.now, how, score, stage.best, stage.say)
        )
        stage.digits.show(str(score))

    def _animate(self, draw: Callable[[], Image.Image]) -> None:
        self._frames = self._stage.every(FRAME_SECONDS, lambda: self._stage.matrix.show(draw()))
        self._stage.matrix.show(draw())
