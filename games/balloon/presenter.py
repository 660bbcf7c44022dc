"""Turns the scene into the matrix's picture, the digits' text and the sound."""

from collections.abc import Callable, Sequence

from funfair.games.balloon import drawing, sounds, tracks
from funfair.games.balloon.scene import Scene
from funfair.games.kit import ENGLISH, Stage, Track

FRAME_SECONDS = 1 / 15
ERROR_SECONDS = 1.2
FILL_SECONDS = 0.2
FILL = "_=≡"
MODE_LETTERS = {"standard": "S", "heaven": "o", "hell": "-", "provocation": "P"}
TENSE_VOLUME = 70


class Presenter:
    def __init__(self, stage: Stage, scene: Callable[[], Scene]) -> None:
        self._stage = stage
        self._scene = scene
        self._has_matrix = "matrix" in stage.wiring.devices
        self.refusal: str | None = None
        """Why the last card was refused, until the game moves on. It may count the `players`."""
        self._error_until = self._beep_until = self._state_since = 0.0
        self._text = ""
        self._track: Track | None = None

    @property
    def refusal_in_english(self) -> str | None:
        return self.refusal and ENGLISH(self.refusal, players=self._scene().players)

    def show_title(self) -> None:
        stage = self._stage

        def draw() -> None:
            stage.matrix.show(
                drawing.title(stage.wiring.matrix_size, stage.now, stage.best, stage.say)
            )

        stage.mp3.play(tracks.TITLE.number)
        stage.digits.show(stage.say("PUFF" if self._has_matrix else "PrESS StArt"))
        if self._has_matrix:
            stage.every(FRAME_SECONDS, draw)
            draw()

    def start(self) -> None:
        self._stage.every(FRAME_SECONDS, self._frame)

    def resume(self) -> None:
        self._track = None

    def beep(self, name: str) -> None:
        self._play(sounds.BEEPS[name])

    def _play(self, notes: Sequence[tuple[float, float]]) -> None:
        self._stage.buzzer.play(notes)
        self._beep_until = self._stage.now + sum(seconds for _, seconds in notes)

    def refuse(self, reason: str) -> None:
        self.refusal, self._error_until = reason, self._stage.now + ERROR_SECONDS
        self._stage.log(f"card refused: {self.refusal_in_english}")
        self.beep("error")
        self._show_digits(self._scene())

    def refresh(self) -> None:
        """The state or the choice has changed. Picture and music follow with the next frame."""
        self.refusal, self._error_until = None, 0.0
        self._state_since = self._stage.now
        self._show_digits(self._scene())

    def _frame(self) -> None:
        stage, scene = self._stage, self._scene()
        self._show_digits(scene)
        self._play_music(scene)
        if scene.flow and scene.table and stage.now >= self._beep_until:
            self._play(sounds.air(scene.volume, scene.flow))
        if self._has_matrix:
            error = self.refusal if stage.now < self._error_until else None
            size, age = stage.wiring.matrix_size, stage.now - self._state_since
            stage.matrix.show(drawing.play(size, scene, age, error, stage.best))

    def _show_digits(self, scene: Scene) -> None:
        if (text := self._digits_text(scene)) != self._text:
            self._text = text
            self._stage.digits.show(text)

    def _digits_text(self, scene: Scene) -> str:
        now, say = self._stage.now, scene.say
        if now < self._error_until:
            return "-"
        if scene.flow:
            level = scene.flow * int(now / FILL_SECONDS) % len(FILL)
            return FILL[level] * self._stage.wiring.digit_count
        match scene.state, scene.choice:
            case "new_balloon", _:
                return say("nEW bALLOOn")
            case "players" | "mode", int(count):
                return str(count)
            case "players" | "mode", choice:
                return MODE_LETTERS[choice if isinstance(choice, str) else scene.mode]
            case "getting_ready" | "card_out", _ if not scene.slot_is_empty:
                return say("out")
            case "aiming", _:
                return say("P?")
            case "finale" | "over", _:
                return say("P{player} LOSt", player=scene.player)
        return scene.short_name

    def _play_music(self, scene: Scene) -> None:
        if scene.state == "over":
            track = tracks.POPPED
        elif scene.table is None:
            track = tracks.GATHERING
        elif scene.flow:
            track = tracks.RISING if scene.flow > 0 else tracks.FALLING
        elif scene.state in ("acting", "finale") and self._track:
            return  # a rest between two strokes is too short for another piece
        else:
            track = tracks.TENSE if scene.volume >= TENSE_VOLUME else tracks.CALM
        if track is not self._track:
            self._track = track
            self._stage.mp3.play(track.number, loop=track is not tracks.POPPED)
