"""org.funfair.storage."""

import os
import sys
import threading
from pathlib import Path

from funfair.daemon.control.varlink import Feed, Interface, Parameters, control_error

PIECE_BYTES = 64 * 1024


class StorageMethods(Interface):
    name = "org.funfair.storage"

    def __init__(self, config: Path, state_dir: Path) -> None:
        self._paths = {"config": str(config.absolute()), "state_dir": str(state_dir.absolute())}
        self._backup: BackupFeed | None = None

    def paths(self) -> Parameters:
        return self._paths

    def backup(self) -> Feed:
        if self._backup is not None and not self._backup.finished:
            raise control_error("LimitExceeded", "another backup is being made; try again later")
        self._backup = BackupFeed(**self._paths)
        return self._backup


class BackupFeed(Feed):
    """Passes on what `storage/handout.py` prints, no faster than the client takes it."""

    gap_seconds = 0.01

    def __init__(self, config: str, state_dir: str) -> None:
        import subprocess  # a start need not wait for it

        reader, writer = os.pipe()
        os.set_blocking(reader, False)
        self._pipe = open(reader, "rb", buffering=0)  # noqa: SIM115
        with open(writer, "wb") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "funfair.daemon.storage.handout", config, state_dir],
                stdin=subprocess.DEVNULL,
                stdout=output,
            )
        self._first_line = b""
        self._bytes_left: int | None = None

    def news(self) -> Parameters | None:
        data: bytes | None = self._pipe.read(PIECE_BYTES)
        if data is None:
            return None
        if not data:
            raise control_error("Failed", "the backup was cut off; the log may say why")
        heading = {}
        if self._bytes_left is None:
            self._first_line, ended, data = (self._first_line + data).partition(b"\n")
            if not ended:
                return None
            import json

            heading = json.loads(self._first_line)
            if "error" in heading:
                raise control_error("Failed", heading["error"])
            self._bytes_left = int(heading["size"])
        self._bytes_left -= len(data)
        self.finished = not self._bytes_left
        return {**heading, "data": data}

    def close(self) -> None:
        self.finished = True
        self._process.terminate()
        self._pipe.close()
        threading.Thread(target=self._process.wait, name="backup", daemon=True).start()
