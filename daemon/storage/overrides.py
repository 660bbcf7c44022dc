"""What an owner has set while the cabinet ran, kept in `overrides.json`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from funfair.daemon.config.top_level import LOUDEST
from funfair.daemon.storage.files import replace_file, set_aside
from funfair.drivers.buses.gatekeeper import Gatekeeper

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


class Volume(Struct, frozen=True):
    level: Annotated[int, Meta(ge=0, le=LOUDEST)]
    configured: int
    """The config's volume at the time. Once that changes, the config has the last word."""


class Door(Struct, frozen=True):
    open: bool
    until: float | None
    """When the hours next change, in seconds since 1970. None if they never do."""


class _Versioned(Struct, frozen=True):
    version: int


class Stored(_Versioned, frozen=True):
    volume: Volume | None = None
    brightness_percent: Annotated[int, Meta(ge=1, le=100)] = 100
    door: Door | None = None


class Overrides:
    """Any thread may use it. The file is written on the `disk` gatekeeper."""

    def __init__(self, state_dir: Path, disk: Gatekeeper) -> None:
        self.stored = self._written = Stored(FORMAT_VERSION)
        self.problem: str | None = None
        self._path = state_dir / "overrides.json"
        self._disk = disk
        self._is_newer = self._is_damaged = False
        try:
            self._read()
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            self._is_damaged = not self._is_newer
            self._report("was not restored", error)

    def change(self, **values: Any) -> None:
        self.stored = msgspec.structs.replace(self.stored, **values)
        if not self._is_newer:
            self._disk.post(self._write)

    def _read(self) -> None:
        if self._path.exists():
            text = self._path.read_text(encoding="utf-8-sig")
            version = msgspec.json.decode(text, type=_Versioned).version
            self._is_newer = version > FORMAT_VERSION
            if self._is_newer:
                raise ValueError(f"it is from a newer Funfair (format {version})")
            self.stored = self._written = msgspec.json.decode(text, type=Stored)

    def _write(self) -> None:
        if (stored := self.stored) == self._written:
            return
        try:
            if self._is_damaged:
                log.warning("%s is damaged, and is now %s", self._path, set_aside(self._path))
                self._is_damaged = False
            replace_file(self._path, msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
        except OSError as error:
            self._report("will not outlive a restart", error)
        else:
            self._written, self.problem = stored, None

    def _report(self, fate: str, error: Exception) -> None:
        self.problem = (
            f"the volume, brightness or opening set by hand {fate}: {self._path}: {error}"
        )
        log.warning("%s", self.problem)
