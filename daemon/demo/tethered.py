"""A simulated daemon that lives only as long as the demo does, even one that is killed.

The function that runs it and its options come on stdin, and the end of stdin ends it. It writes
its socket's path when ready.
"""

import os
import pickle
import signal
import sys
import threading
from pathlib import Path

import click


def main() -> None:
    run_daemon, options = pickle.load(sys.stdin.buffer)
    to_demo = os.dup(1)
    os.dup2(2, 1)  # whatever a game prints goes to the terminal

    def ready(socket: Path) -> None:
        os.write(to_demo, os.fsencode(socket) + b"\n")

    threading.Thread(target=_end_with_stdin, name="tether", daemon=True).start()
    try:
        run_daemon(**options, sim=True, on_ready=ready)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)


def _end_with_stdin() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    main()
