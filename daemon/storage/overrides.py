"""What an owner has set while the cabinet ran, kept in `overrides.json`."""

from datetime import date
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from funfair.daemon.config.top_level import LOUDEST
from funfair.daemon.storage.disk import Disk
from funfair.daemon.storage.state_file import StateFile

FORMAT_VERSION = 1


class Volume(Struct, frozen=True):
    level: Annotated[int, Meta(ge=0, le=LOUDEST)]
    configured: int
    """The config's volume at the time. Once that changes, the config has the last word."""


class SetByHand(Struct, frozen=True):
    open: bool
    until: float | None
    """When the hours next change, in seconds since 1970. None if they never do."""
    since: float | None = None
    """When it was set. With that, `until` can be worked out again for other hours."""
    day: date | None = None
    """If it was set until a date, that date."""


class Stored(Struct, frozen=True):
    version: int
    volume: Volume | None = None
    brightness_percent: Annotated[int, Meta(ge=1, le=100)] = 100
    door: SetByHand | None = None


class Overrides(StateFile[Stored]):
    def __init__(self, state_dir: Path, disk: Disk) -> None:
        what = "the volume, brightness or opening set by hand"
        super().__init__(state_dir / "overrides.json", Stored(FORMAT_VERSION), disk, what)
