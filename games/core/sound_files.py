"""A game's sound file, and reading any such file as mono samples of 16 bits."""

import contextlib
from array import array
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

SAMPLE_RATE = 22_050
LAST_TRACK = 255  # a `Track` has a number up to this, and a `SoundFile` a higher one
NO_SOUND = "holds no MP3, WAV, FLAC or Ogg Vorbis sound"


class SoundFileError(ValueError):
    """The text names the file or folder, and the cause."""


class SoundFile:
    """What `load_sound` gives. List it in the game's `tracks`, and pass it to `stage.mp3`."""

    name: str
    seconds: float
    _path: Path
    _number: int
    """It comes from the file's contents, so no two games have to agree on their numbers."""

    def __int__(self) -> int:
        return self._number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SoundFile) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return self._number

    def __repr__(self) -> str:
        # A recording keeps this, and so replays in any folder, and after the sound is edited.
        return f"<sound {self.name}>"


def read_blocks(file: Path) -> Iterator["array[int]"]:
    """At least one block of samples. The file is read as they are asked for."""
    import miniaudio  # here, since most cabinets play no file

    try:
        if not file.is_file():
            raise SoundFileError(f"{file} is not a file")
        file.open("rb").close()  # the library does not say why a file will not open
        blocks = miniaudio.stream_file(str(file), nchannels=1, sample_rate=SAMPLE_RATE)
        yield from chain([next(blocks)], blocks)
    except OSError as error:
        raise SoundFileError(f"{file} cannot be read: {error.strerror}") from error
    except (miniaudio.MiniaudioError, StopIteration, UnicodeError) as error:
        raise SoundFileError(f"{file} {NO_SOUND}") from error


def read_whole(file: Path) -> bytes:
    return b"".join(block.tobytes() for block in read_blocks(file))


def measure_seconds(file: Path) -> float:
    """How long it plays. To decode a whole song would take a Pi several seconds."""
    import miniaudio

    next(read_blocks(file))
    for kind in ("wav", "flac", "vorbis", "mp3"):  # MP3 is last, since it has no header to go by
        with contextlib.suppress(miniaudio.MiniaudioError):
            return float(getattr(miniaudio, f"{kind}_get_file_info")(str(file)).duration)
    raise SoundFileError(f"{file} {NO_SOUND}")
