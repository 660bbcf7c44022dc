"""Turns the game into pictures, digits, lights and sounds, and works the bell and the flap."""

from collections.abc import Collection

from PIL import Image

from funfair.games.kit import LCD_SIZE, Canvas, Stage, Track, booth
from funfair.games.whack import drawing, lights, sounds, tracks
from funfair.games.whack.rules import Happening
from funfair.games.whack.view import View

COARSE_LCD = (106, 80)  # a third of its size
LCD_SECONDS = 0.09  # between its frames, which are slow to send
BELL_SECONDS = 0.02
LAST_RINGS_AT = (0.1, 0.5, 0.9)  # far enough apart for a coil with a duty of 5 %
FULL_HEIGHT_SCORE = 150
DEGREES_FOR_A_LEAD = 6


class Presenter:
    def __init__(self, stage: Stage, parts: Collection[str]) -> None:
        """`parts` are those of the bell, the flap and the strip that the cabinet has."""
        self._stage = stage
        self._bell = stage.device("bell", booth.Coil) if "bell" in parts else None
        self._flap = stage.device("flap", booth.Servo) if "flap" in parts else None
        self._glow = stage.device("glow", booth.Strip) if "glow" in parts else None
        self._sent: dict[str, object] = {}
        self._lcd_free_at = 0.0
        self._music: Track | None = None

    def show(self, view: View) -> None:
        """Work the displays, which is all that attract mode may do."""
        stage, devices = self._stage, self._stage.wiring.devices
        if self._is_news("leds", lit := lights.lamps(view)):
            stage.leds.show(*(name for name in lit if name in stage.wiring.lamps))
        if self._is_news("digits", text := self._digits(view)):
            stage.digits.show(text)
        if "matrix" in devices:
            stage.matrix.show(self._picture(stage.wiring.matrix_size, view))
        if "lcd" in devices and stage.now >= self._lcd_free_at:
            self._lcd_free_at = stage.now + LCD_SECONDS
            if self._is_news("lcd", picture := self._picture(COARSE_LCD, view)):
                stage.lcd.show(picture.resize(LCD_SIZE, Image.Resampling.NEAREST))
        if self._glow and view.state != "title":
            self._glow.show(lights.strip(view, self._glow.length))

    def accompany(self, view: View) -> None:
        """Give each moment of a play its sound, and move the flap."""
        stage = self._stage
        if self._flap and self._is_news("flap", degrees := _flap_degrees(view)):
            self._flap.move(degrees)
        count = view.number if view.state == "countdown" else None
        if not self._is_news("moment", (view.state, count, view.round.is_frenzy)):
            return
        match view.state:
            case "asking":
                self._play(None, sounds.ASKING)
            case "countdown":
                self._play(None, sounds.COUNT)
            case "playing" if view.round.is_frenzy:
                self._play(tracks.FRENZY, sounds.FRENZY)
            case "playing":
                self._play(tracks.PLAYING, sounds.GO)
                self._ring()
            case "time_up":
                self._play(None, sounds.TIME_UP)
                for seconds in LAST_RINGS_AT:
                    stage.after(seconds, self._ring)
            case "result":
                stage.mp3.play(tracks.RESULT.number)

    def tell(self, happening: Happening, streak: int = 0) -> None:
        if notes := sounds.of(happening, streak):
            self._stage.buzzer.play(notes)
        if happening is Happening.KING_HIT:
            self._ring()

    def resume(self) -> None:
        if self._music:
            self._stage.mp3.play(self._music.number, loop=True)

    def _play(self, music: Track | None, notes: sounds.Notes) -> None:
        self._stage.buzzer.play(notes)
        if self._music and not music:
            self._stage.mp3.stop()
        self._music = music
        self.resume()

    def _ring(self) -> None:
        if self._bell:
            self._bell.pulse(BELL_SECONDS)

    def _is_news(self, subject: str, value: object) -> bool:
        is_news = self._sent.get(subject) != value
        self._sent[subject] = value
        return is_news

    def _picture(self, size: tuple[int, int], view: View) -> Image.Image:
        drawing.draw(canvas := Canvas(size), view, self._stage.say)
        return canvas.image

    def _digits(self, view: View) -> str:
        say, wiring, scores = self._stage.say, self._stage.wiring, view.round.scores
        match view.state:
            case "title":
                return say("play") if view.best is None else str(view.best)
            case "asking":
                return "1--2"
            case "countdown":
                return str(view.number)
            case "playing" if wiring.devices.isdisjoint(("matrix", "lcd")):
                if not view.layout.is_lit:
                    return _moles_as_digits(view, wiring.digit_count)
        if view.is_for_two and max(scores) < 100 and wiring.digit_count >= 4:
            return "{:02}.{:02}".format(*scores)
        return " ".join(map(str, scores))


def _moles_as_digits(view: View, digit_count: int) -> str:
    """A digit for each hole if there are enough, or else the number of each lawn's oldest mole."""
    holes, moles = view.layout.holes, view.round.moles
    if len(holes) <= digit_count:
        return "".join("_" if h not in moles else "8" if moles[h].is_king else "o" for h in holes)
    oldest = (next(iter(lawn.moles), None) for lawn in view.round.lawns)
    width = len(str(len(holes)))
    return ".".join(f"{holes.index(hole) + 1:{width}}" if hole else "_" * width for hole in oldest)


def _flap_degrees(view: View) -> int:
    """It rises with the score. Between two players, it leans to the one who is ahead."""
    scores = view.round.scores
    if view.is_for_two:
        return min(max(90 + DEGREES_FOR_A_LEAD * (scores[1] - scores[0]), 0), 180)
    return min(180, 180 * scores[0] // FULL_HEIGHT_SCORE)
