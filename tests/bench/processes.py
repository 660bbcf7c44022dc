"""Starts Funfair, or what it is measured against, and times it until it is ready."""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from live import CONFIGS, FUNFAIR

HERE = Path(__file__).parent
# INFO logging is off from the first line, which is MPF's best case.
MPF = (
    "import logging; logging.disable(logging.INFO);"
    "from mpf.commands import run_from_command_line; run_from_command_line()"
)
ECHO = """
import socket, sys
server = socket.create_server("control.sock", family=socket.AF_UNIX)
print("echo is ready", file=sys.stderr)
while client := server.accept()[0]:
    while call := client.recv(4096):
        client.send(call)
"""


class Running:
    def __init__(self, command, folder):
        self.socket = folder / "control.sock"
        began = time.perf_counter()
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        self.pid = self.process.pid
        self._line_with(b"is ready")
        self.start_seconds = time.perf_counter() - began

    def samples(self):
        found = json.loads(self._line_with(b"samples {").partition(b" ")[2])
        assert found, "the probe failed"
        return found

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def _line_with(self, mark):
        seen = []
        for line in self.process.stderr:
            if mark in line:
                return line
            seen.append(line.decode())
        raise SystemExit("".join(seen))


@contextlib.contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory(prefix="ff") as folder:
        yield Path(folder)


def funfair(folder, config, *overrides, probe=None, release=None):
    """`release` is the environment of an earlier Funfair, which runs on its own config."""
    command, configs = [sys.executable, HERE / "probed.py", probe] if probe else [FUNFAIR], CONFIGS
    if release:
        command, configs = [release / "bin/funfair"], release / "source/config"
        (folder := folder / release.name).mkdir(exist_ok=True)
    command += ["run", "--sim", "--config", configs / f"{config}.toml", "--state-dir", folder]
    command += ["--socket", folder / "control.sock"]
    return Running(command + [flag for each in overrides for flag in ("--set", each)], folder)


def echo(folder):
    """A server that does nothing, to show what the machine itself takes."""
    return Running([sys.executable, "-c", ECHO], folder)


def mpf(folder, environment):
    machine = folder / "mpf_machine"
    if not machine.exists():
        shutil.copytree(HERE / "mpf_machine", machine)
    return Running([environment / "bin/python", "-c", MPF, "game", "-t", "-b", "-x"], machine)
