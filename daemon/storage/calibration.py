"""What differs from build to build, kept in `calibration.json`."""

import logging
import threading
from pathlib import Path
from typing import Any

import msgspec

from funfair.daemon.storage.state_file import DamagedError, JsonFile
from funfair.drivers.core.driver import Driver
from funfair.games.core.checks import nearest
from funfair.games.engine.kinds import BUILT_IN

log = logging.getLogger(__name__)

FORMAT_VERSION = 1


class _Stored(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    real: dict[str, Any] = {}
    simulated: dict[str, Any] = {}  # apart, so that a try at the desk spoils no measurement


class Calibrations:
    """Any thread may use it."""

    def __init__(self, state_dir: Path) -> None:
        self._file = JsonFile(state_dir / "calibration.json", _Stored(FORMAT_VERSION))
        self._lock = threading.Lock()
        self.problems: dict[str, str] = {}

    def restore(self, device: str, driver: Driver, simulated: bool) -> None:
        """If it cannot, the driver gets its defaults, and `problems` says why."""
        with self._lock:
            self._restore(device, driver, simulated)

    def store(self, device: str, calibration: msgspec.Struct, simulated: bool) -> None:
        """Raises `OSError` or `ValueError` if it cannot."""
        with self._lock:
            try:
                stored = self._file.read()
            except DamagedError:
                stored = _Stored(FORMAT_VERSION)
            kind = "simulated" if simulated else "real"
            entries = {**getattr(stored, kind), device: calibration}
            self._file.write(msgspec.structs.replace(stored, **{kind: entries}))

    def _restore(self, device: str, driver: Driver, simulated: bool) -> None:
        if driver.Calibration is None:
            return
        calibration = driver.default_calibration()
        try:
            file = self._file.read()
            entries = file.simulated if simulated else file.real
            if device in BUILT_IN and (typo := nearest(device, entries.keys() - BUILT_IN.keys())):
                raise ValueError(f"there is no device {typo!r:.40}")
            if device in entries:
                calibration = _convert(entries[device], driver.Calibration)
            driver.adopt(calibration)
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
            driver.adopt(driver.default_calibration())
            self.problems[device] = (
                f"{device} is not calibrated: {self._file.path}: {error}; mend the file and "
                f"run `funfair reload`, or run `funfair calibrate {device}`"
            )
            log.warning("%s", self.problems[device])
        else:
            self.problems.pop(device, None)


def _convert(entry: Any, kind: type[msgspec.Struct]) -> msgspec.Struct:
    calibration = msgspec.convert(entry, kind)
    if unknown := entry.keys() - {*kind.__struct_fields__, kind.__struct_config__.tag_field}:
        raise ValueError(f"unknown key {min(unknown)!r:.40}")
    return calibration
