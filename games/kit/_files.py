"""Pictures and sounds from the files beside a game."""

import io
import sys
import zlib
from pathlib import Path

from PIL import Image

from funfair.games.core.sound_files import LAST_TRACK, SoundFile, measure_seconds

LARGEST_FILE_MB = 50
LONGEST_SIDE = 2048


def load_picture(name: str) -> Image.Image:
    """Load a PNG from beside the calling file, as an RGBA image for `Canvas.picture`."""
    path, data = _read_beside_caller(name)
    try:
        picture = Image.open(io.BytesIO(data))
        if max(picture.size) <= LONGEST_SIDE:
            return picture.convert("RGBA")
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises each for a damaged file
        raise ValueError(f"{path} is damaged, or is not a PNG") from error
    raise ValueError(f"{path} is over {LONGEST_SIDE} pixels wide or high; make it smaller")


def load_sound(name: str) -> SoundFile:
    """Load a WAV, MP3, Ogg Vorbis or FLAC file from beside the calling file, for `stage.mp3`."""
    sound = SoundFile()
    sound._path, data = _read_beside_caller(name)
    sound.name, sound.seconds = str(name), measure_seconds(sound._path)
    sound._number = LAST_TRACK + 1 + zlib.crc32(data)
    return sound


def _read_beside_caller(name: str) -> tuple[Path, bytes]:
    """The caller is two frames up: it is the game's file, which called one of the loaders."""
    path = Path(sys._getframe(2).f_code.co_filename).absolute().parent / name
    if not path.is_file():
        raise FileNotFoundError(f"there is no file {name} in {str(path).removesuffix(str(name))}")
    if path.stat().st_size > LARGEST_FILE_MB * 1e6:
        raise ValueError(f"{path} is over {LARGEST_FILE_MB} MB; make it smaller")
    return path, path.read_bytes()
