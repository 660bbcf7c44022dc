"""Problems that other units leave in a folder for the status to report, one on each line."""

import contextlib
import os
from pathlib import Path


def reported_problems() -> list[str]:
    """The unit names a folder that is in RAM, so reading it never waits for the SD card."""
    if folder := os.environ.get("FUNFAIR_PROBLEMS"):
        with contextlib.suppress(OSError):  # it is there only once something has been written
            files = sorted(path for path in Path(folder).iterdir() if path.suffix == ".txt")
            return [line for file in files for line in file.read_text("utf-8").splitlines()]
    return []
