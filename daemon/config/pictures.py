"""Reads an owner's picture, as a phone or a designer made it, and fits it to the screens."""

import itertools
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence, ImageStat, UnidentifiedImageError

Size = tuple[int, int]

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
LARGEST_FILE_MB = 30
MOST_MEGAPIXELS = 25  # as decoded, and a JPEG is decoded at an eighth of its size if that will do
MOST_ANIMATED_MEGAPIXELS = 100  # of all frames together
MOST_FRAMES = 300
DARKEST_ON_BLACK = 60  # a logo for white paper would not be seen on an unlit screen
PAPER = (200, 200, 200)


class PictureError(Exception):
    pass


def read_picture(path: Path, rooms: Sequence[Size]) -> tuple[list[list[Image.Image]], list[float]]:
    """Its frames for each room, and the time at which each frame ends.

    Only the first room gets more than one frame.
    """
    try:
        if not path.is_file():
            raise PictureError(f"there is no such file in {path.parent}")
        if path.stat().st_size > LARGEST_FILE_MB * 1e6:
            raise PictureError(f"is over {LARGEST_FILE_MB} MB; save a smaller copy")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            return _fit_frames(picture, rooms)
    except UnidentifiedImageError:
        raise PictureError(
            "is not a PNG, JPEG, GIF, BMP or WebP; save it as one of those"
        ) from None
    except Image.DecompressionBombError:
        raise PictureError("has far too many pixels; save a smaller copy") from None
    except PictureError:
        raise
    except Exception as error:  # Pillow raises many kinds for a damaged file
        raise PictureError(
            f"cannot be read: {getattr(error, 'strerror', None) or error}"
        ) from error


def _fit_frames(
    picture: Image.Image, rooms: Sequence[Size]
) -> tuple[list[list[Image.Image]], list[float]]:
    longest = max(itertools.chain(*rooms))
    picture.draft("RGB", (longest, longest))
    fitted: list[list[Image.Image]] = [[] for _ in rooms]
    seconds: list[float] = []
    for frame in _frames(picture):
        if not seconds:
            background = _background(frame)
        for room, frames in zip(rooms[: 1 if seconds else None], fitted, strict=False):
            frames.append(_fit(frame, room, background))
        milliseconds = picture.info.get("duration") or 0
        seconds.append(milliseconds / 1000 if milliseconds > 10 else 0.1)  # as browsers do
    return fitted, [*itertools.accumulate(seconds)]


def _frames(picture: Image.Image) -> Iterator[Image.Image]:
    # A phone's JPEG can hold a second picture, such as a depth map, which is no animation.
    frames = [picture] if picture.format in ("JPEG", "MPO") else ImageSequence.Iterator(picture)
    for count, frame in enumerate(frames, 1):
        megapixels = frame.width * frame.height / 1e6
        if megapixels > MOST_MEGAPIXELS:
            raise PictureError(f"has over {MOST_MEGAPIXELS} million pixels; save a smaller copy")
        if count > MOST_FRAMES or count * megapixels > MOST_ANIMATED_MEGAPIXELS:
            raise PictureError("is too long an animation for its size; shorten it, or shrink it")
        upright = ImageOps.exif_transpose(frame) or frame
        if upright.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
            upright = upright.convert("I").point(lambda level: level / 257).convert("L")
        yield upright.convert("RGBA")


def _background(frame: Image.Image) -> tuple[int, int, int]:
    alpha = frame.getchannel("A")
    if alpha.getextrema()[0] == 255 or not alpha.getbbox():
        return (0, 0, 0)
    brightest_channel = max(ImageStat.Stat(frame.convert("RGB"), alpha).mean)
    return PAPER if brightest_channel < DARKEST_ON_BLACK else (0, 0, 0)


def _fit(frame: Image.Image, room: Size, background: tuple[int, int, int]) -> Image.Image:
    """All of it, in the middle. Pixel art is enlarged by whole steps, so it stays sharp."""
    scale = min(room[0] / frame.width, room[1] / frame.height)
    method = Image.Resampling.LANCZOS
    if scale >= 1 and max(frame.size) <= 64:
        scale, method = int(scale), Image.Resampling.NEAREST
    size = max(1, round(frame.width * scale)), max(1, round(frame.height * scale))
    small = frame.resize(size, method)
    image = Image.new("RGB", room, background)
    image.paste(small, ((room[0] - size[0]) // 2, (room[1] - size[1]) // 2), small)
    return image
