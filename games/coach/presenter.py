"""Turns what happens at the helm into the matrix's picture, the lights and the sound."""

import math
from collections.abc import Callable

from funfair.games.coach import drawing, sounds, tracks
from funfair.games.coach.helm import Helm
from funfair.games.coach.states import GRUMBLING, OURS, Cause, State
from funfair.games.kit import Event, Press, Stage, Timer, phrase
from funfair.games.kit.boats import notch

FRAME_SECONDS = 1 / 20
NEWS_SECONDS = 2.0
MUSIC = {
    State.PAIRED: tracks.SAILING,
    State.MUTINY: tracks.MUTINY,
    State.SUPPRESSING: tracks.MUTINY,
}


def digits_text(boat: int | None, morale: int | None, count: int) -> str:
    """The boat on the left and the morale on the right; in turns, where they would touch."""
    left, right = ("" if number is None else str(number) for number in (boat, morale))
    touching = len(left + right) + (right[:1] not in ("", "-")) > count
    return f"{left} {right}" if touching else left + right.rjust(count - len(left))


class Presenter:
    def __init__(self, stage: Stage, helm: Helm) -> None:
        self._stage = stage
        self._helm = helm
        self._size = stage.wiring.matrix_size
        self._news: tuple[float, str] = (-math.inf, "")
        self._distance = 0.0
        self._lights: object = None
        self._frames: Timer | None = None
        self._alarm: Timer | None = None

    def show_title(self) -> None:
        stage, colour = self._stage, self._helm.team_colour
        stage.mp3.play(tracks.TITLE.number)
        stage.digits.show(stage.say("boAt") if stage.best is None else str(stage.best))
        self._animate(
            lambda: stage.matrix.show(
                drawing.title(self._size, stage.now, colour, stage.best, stage.say)
            )
        )

    def show_session(
        self,
        score: Callable[[], int],
        time_left: Callable[[], float],
        is_adrift: Callable[[], bool],
    ) -> None:
        self._show_lights()
        self._animate(lambda: self._draw(score(), time_left(), is_adrift()))

    def heard(self, event: Event, morale: int | None, colour: str) -> None:
        """The morale and the team's colour are those from before the event."""
        helm = self._helm
        if helm.team_colour != colour:
            self._beep(sounds.CLICK)
            self._news = (self._stage.now, phrase("red" if helm.team_colour == "red" else "blue"))
        elif helm.state is State.PAIRED and event == Press("green"):
            self._beep(sounds.HORN)
            self._news = (self._stage.now, phrase("toot!"))
        elif helm.state is State.PAIRED and _worsens(morale, helm.morale):
            self._beep(sounds.GRUMBLE)
        self._show_lights()

    def state_changed(self, before: State, cause: Cause) -> None:
        stage, state = self._stage, self._helm.state
        deposed = before in OURS and cause is Cause.AVAILABLE
        news = phrase("deposed!") if deposed else drawing.NEWS.get(cause)
        if news or state is not State.ASSERTING:  # the next free boat calls at once
            self._news = (stage.now, news or "")
        self._beep(sounds.BEEPS.get(Cause.LOST if deposed else cause, ()))
        self._sound_alarm(state is State.MUTINY)
        if MUSIC.get(state) is not MUSIC.get(before):
            self.play_music()
        self._show_lights()

    def show_ending(self, score: int) -> None:
        stage, colour = self._stage, self._helm.team_colour
        self._sound_alarm(False)
        stage.mp3.play(tracks.HARBOUR.number)
        stage.buzzer.play(sounds.BELLS)
        stage.leds.clear()
        stage.digits.show(str(score))
        self._animate(
            lambda: stage.matrix.show(
                drawing.ending(self._size, stage.now, colour, score, stage.best, stage.say)
            )
        )

    def _beep(self, notes: tuple[tuple[float, float], ...]) -> None:
        if notes and not self._stage.paused:
            self._stage.buzzer.play(notes)

    def _sound_alarm(self, on: bool) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
        if on:
            self._alarm = self._stage.every(sounds.ALARM_SECONDS, lambda: self._beep(sounds.ALARM))
            self._beep(sounds.ALARM)

    def play_music(self) -> None:
        track = MUSIC.get(self._helm.state)
        if track is None or self._stage.paused:
            self._stage.mp3.stop()
        else:
            self._stage.mp3.play(track.number, loop=True)

    def _show_lights(self) -> None:
        helm = self._helm
        if (lights := (helm.state, helm.boat, helm.morale, helm.team_colour)) == self._lights:
            return
        self._lights = lights
        lit = [helm.team_colour]
        if helm.state is State.ASSERTING:
            lit.append("green")
        elif helm.state in (State.MUTINY, State.SUPPRESSING):
            lit.append("yellow")
        self._stage.leds.show(*lit)
        self._stage.digits.show(digits_text(helm.boat, helm.morale, self._stage.wiring.digit_count))

    def _draw(self, score: int, time_left: float, is_adrift: bool) -> None:
        helm, now = self._helm, self._stage.now
        if helm.state is State.PAIRED:
            self._distance += notch(helm.sticks.speed) / 7 * FRAME_SECONDS
        told_at, news = self._news
        if now - told_at >= NEWS_SECONDS:
            news = phrase("steer!") if is_adrift else ""
        view = drawing.View(
            state=helm.state,
            boat=helm.boat,
            morale=helm.morale,
            team_colour=helm.team_colour,
            sticks=helm.sticks,
            shake=helm.shake.progress(now),
            distance=self._distance,
            score=score,
            time_left=time_left,
            news=news,
        )
        self._stage.matrix.show(drawing.session(self._size, now, view, self._stage.say))

    def _animate(self, draw: Callable[[], None]) -> None:
        if self._frames is not None:
            self._frames.cancel()
        if "matrix" in self._stage.wiring.devices:
            self._frames = self._stage.every(FRAME_SECONDS, draw)
            draw()


def _worsens(before: int | None, now: int | None) -> bool:
    return before is not None and now is not None and now < before and now <= GRUMBLING
