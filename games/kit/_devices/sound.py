"""The buzzer and the player of tracks."""

from collections.abc import Sequence

from funfair.games.core import checks as check
from funfair.games.kit._devices.base import Device
from funfair.games.kit._outputs import Buzzer, Mp3

HIGHEST_HZ = 100_000
LONGEST_NOTE_SECONDS = 86_400


class Sound(Device):
    stopped_by_pause = True

    def stop(self) -> None:
        self._send("stop")


class BuzzerOutput(Sound):
    names = ("buzzer",)

    def play(self, notes: Sequence[tuple[float, float]]) -> None:
        if not (_is_sequence(notes) and all(_is_sequence(n) and len(n) == 2 for n in notes)):
            raise TypeError(
                f'the buzzer plays (hertz, seconds) pairs, such as tune("C5 E5"), not {notes!r:.60}'
            )
        for hz, seconds in notes:
            check.number(hz, "a note's pitch in hertz", 0, HIGHEST_HZ)
            check.number(seconds, "a note's length in seconds", 0, LONGEST_NOTE_SECONDS)
        self._send("play", notes)


class Mp3Output(Sound):
    names = ("mp3",)

    def play(self, track: int, loop: bool | None = None) -> None:
        check.whole_number(track, "a track's number", 1, 255)
        self._send("play", track, *([] if loop is None else [bool(loop)]))


def _is_sequence(value: object) -> bool:
    return isinstance(value, tuple | list)


implements: tuple[type[Buzzer], type[Mp3]] = BuzzerOutput, Mp3Output
