"""The process that makes a backup for a client of the socket, so that no game waits for it.

It is given the config and the state folder. It prints one line of JSON, which has either `error`,
or `size` and `incomplete`. After the second kind comes the ZIP file.
"""

import contextlib
import json
import os
import shutil
import signal
import sys
from pathlib import Path

from funfair.daemon.storage.backup import BackupError, write_backup
from funfair.daemon.storage.files import scratch_folder


def hand_out(config: Path, state_dir: Path) -> None:
    with contextlib.ExitStack() as stack:
        try:
            # Not in /tmp, which may be kept in memory.
            with scratch_folder(state_dir) as folder:
                written = write_backup(folder / "backup.zip", config, state_dir, redacted=True)
                file = stack.enter_context((folder / "backup.zip").open("rb"))
        except (BackupError, OSError) as error:
            print(json.dumps({"error": str(error)}))
            return
        size = os.fstat(file.fileno()).st_size
        print(json.dumps({"size": size, "incomplete": written.incomplete}), flush=True)
        shutil.copyfileobj(file, sys.stdout.buffer)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # which removes the scratch folder
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with contextlib.suppress(PermissionError):  # the service's sandbox may refuse
        os.nice(10)
    hand_out(*map(Path, sys.argv[1:]))
