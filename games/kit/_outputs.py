"""The ports of the displays and the sound, which every stage has."""

import re
from collections.abc import Collection, Sequence

from PIL import Image, ImageColor

from funfair.games.core import checks as check
from funfair.games.core.ports import Display, Sound
from funfair.games.core.sound_files import LAST_TRACK, SoundFile

LCD_SIZE = (320, 240)
LONGEST_TEXT = 1000
HIGHEST_HZ = 100_000
LONGEST_NOTE_SECONDS = 86_400


class Screen(Display):
    def show(self, frame: Image.Image) -> None:
        """Show an RGB image of the screen's own size."""
        size = self._sink.size_of(self._name)
        if isinstance(frame, Image.Image) and frame.mode == "RGB" and frame.size == size:
            return self._sink.display(self._name, (frame.copy(),))
        wanted = f"the {self._name} takes RGB images of {size}"
        if not isinstance(frame, Image.Image):
            raise TypeError(f"{wanted}, such as a canvas's `image`, not {type(frame).__name__}")
        raise ValueError(f"{wanted}, not {frame.mode} of {frame.size}")


class Digits(Display):
    def show(self, text: str) -> None:
        """Show text on the digits. If it is too long, its words are shown one after another."""
        check.text(text, "what the digits show")
        check.number(len(text), "the length of the digits' text", 0, LONGEST_TEXT)
        self._sink.display(self._name, (text,))


class Leds(Display):
    def show(self, *colours: str) -> None:
        """Light the lamps of these names, and no others. One that is not wired is left out."""
        known = self._sink.lamps
        for name in colours:
            if not (isinstance(name, str) and name in known):
                if _is_a_mistake(name, known):
                    check.one_of(name, known, "an LED")
                self._sink.warn(f"it lights {name!r:.60}, and this cabinet has no such lamp")
        self._sink.display(self._name, colours)


class Buzzer(Sound):
    def play(self, notes: Sequence[tuple[float, float]]) -> None:
        """Play (hertz, seconds) pairs, such as `tune` makes."""
        if not (_is_sequence(notes) and all(_is_sequence(n) and len(n) == 2 for n in notes)):
            raise TypeError(
                f'the buzzer plays (hertz, seconds) pairs, such as tune("C5 E5"), not {notes!r:.60}'
            )
        for hz, seconds in notes:
            check.number(hz, "a note's pitch in hertz", 0, HIGHEST_HZ)
            check.number(seconds, "a note's length in seconds", 0, LONGEST_NOTE_SECONDS)
        self._send("play", notes)


class Mp3(Sound):
    def play(self, track: int | SoundFile, loop: bool | None = None) -> None:
        """Play a `Track`'s number, or a file: once, or with `loop` until it is stopped.

        It takes the place of the music that was playing.
        """
        self._check(track)
        self._send("play", track, *([] if loop is None else [bool(loop)]))

    def effect(self, track: int | SoundFile) -> None:
        """Play a sound once, over the music. An MP3 module skips it while music is playing."""
        self._check(track)
        self._send("effect", track)

    def _check(self, track: int | SoundFile) -> None:
        if isinstance(track, str):
            raise TypeError(f"a track is a number, or what load_sound({track!r}) gives")
        if not isinstance(track, SoundFile):
            check.whole_number(track, "a track's number", 1, LAST_TRACK)
        elif track not in self._sink.tracks:
            raise ValueError(f"a game that plays {track.name} must list it in its `tracks`")


def _is_a_mistake(name: object, lamps: Collection[str]) -> bool:
    """Any name may be a lamp on another cabinet. Only a near miss or a fifth colour is refused."""
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w-]*", name)):
        return True
    return name in ImageColor.colormap or check.nearest(name, lamps) is not None


def _is_sequence(value: object) -> bool:
    return isinstance(value, tuple | list)
