"""What differs from build to build, kept in `calibration.json`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import msgspec

from funfair.daemon.storage.files import replace_file, set_aside
from funfair.drivers.core.driver import Driver
from funfair.games.core.checks import nearest
from funfair.games.engine.kinds import BUILT_IN

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


class _Versioned(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _File(_Versioned, forbid_unknown_fields=True):
    real: dict[str, Any] = {}
    simulated: dict[str, Any] = {}  # apart, so that a try at the desk spoils no measurement


class Calibrations:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "calibration.json"
        self.problems: dict[str, str] = {}

    def restore(self, device: str, driver: Driver, simulated: bool) -> None:
        """If it cannot, the driver gets its defaults, and `problems` says why."""
        if driver.Calibration is None:
            return
        self.problems.pop(device, None)
        calibration = driver.default_calibration()
        try:
            file = self._read()
            entries = file.simulated if simulated else file.real
            if device in BUILT_IN and (typo := nearest(device, entries.keys() - BUILT_IN.keys())):
                raise ValueError(f"there is no device {typo!r:.40}")
            if device in entries:
                calibration = _convert(entries[device], driver.Calibration)
            driver.adopt(calibration)
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            driver.adopt(driver.default_calibration())
            self.problems[device] = (
                f"{device} is not calibrated: {self._path}: {error}; mend the file and run "
                f"`funfair reload`, or run `funfair calibrate {device}`"
            )
            log.warning("%s", self.problems[device])

    def store(self, device: str, calibration: msgspec.Struct, simulated: bool) -> None:
        """Raises `OSError` or `ValueError` if it cannot."""
        try:
            file = self._read()
        except msgspec.MsgspecError:
            log.warning("%s is damaged, and is now %s", self._path, set_aside(self._path))
            file = _File(FORMAT_VERSION)
        (file.simulated if simulated else file.real)[device] = calibration
        replace_file(self._path, msgspec.json.format(msgspec.json.encode(file)) + b"\n")

    def _read(self) -> _File:
        if not self._path.exists():
            return _File(FORMAT_VERSION)
        text = self._path.read_text(encoding="utf-8-sig", errors="replace")
        if (version := msgspec.json.decode(text, type=_Versioned).version) > FORMAT_VERSION:
            raise ValueError(f"it is from a newer Funfair (format {version})")
        return msgspec.json.decode(text, type=_File)


def _convert(entry: Any, kind: type[msgspec.Struct]) -> msgspec.Struct:
    calibration = msgspec.convert(entry, kind)
    if unknown := entry.keys() - {*kind.__struct_fields__, kind.__struct_config__.tag_field}:
        raise ValueError(f"unknown key {min(unknown)!r:.40}")
    return calibration
