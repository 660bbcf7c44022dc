"""What the daemon tells the helper that mixes its sound."""

from msgspec import Struct

from funfair.games.kit import Track


class Options(Struct, tag=True):
    output: str
    buffer_ms: int


class Volume(Struct, tag=True):
    volume: int


class Tunes(Struct, tag=True):
    """Where the owner's own tunes are."""

    folder: str


class Music(Struct, tag=True):
    """Play this track in place of the last. None stops."""

    number: int | None
    track: Track | None = None
    loop: bool = False
    file: str | None = None
    """A game's own sound file, in place of `track`."""


class Sounding(Struct, tag=True):
    """The effects, by serial number. Begin those that are new, and end those that have gone."""

    effects: dict[int, Music]


class Notes(Struct, tag=True):
    notes: tuple[tuple[float, float], ...]


Message = Options | Volume | Tunes | Music | Sounding | Notes
