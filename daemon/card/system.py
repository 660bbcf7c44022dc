"""All that the card's work asks of the Pi: systemd, the installer, the daemon and the screen."""

import collections
import contextlib
import ctypes
import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from funfair.daemon import paths
from funfair.daemon.card import layout, product
from funfair.daemon.card.layout import CardError, Places
from funfair.daemon.card.owners_files import with_line_number
from funfair.daemon.client.blocking import Client, ClientError
from funfair.daemon.config.errors import EXIT_STATUS
from funfair.daemon.storage.files import sync

_LAST_LINES = 15
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


class InstallError(CardError):
    """The installer failed for a reason other than the owner's files."""


class System:
    def __init__(self, places: Places) -> None:
        self.places = places

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """A backup waits for a change to end, and a change for a backup."""
        self.places.memory.mkdir(parents=True, exist_ok=True)
        with (self.places.memory / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def show(self, line: str) -> None:
        print(line, flush=True)
        with contextlib.suppress(OSError):  # a Pi may have no screen
            screen = os.open("/dev/tty1", os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK)
            with open(screen, "wb", buffering=0) as console:
                console.write(f"\r\nFunfair: {line}".encode())

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def has_clock(self) -> bool:
        return Path("/run/systemd/timesync/synchronized").exists()

    def has_network(self) -> bool:
        routes = [line.split() for line in Path("/proc/net/route").read_text().splitlines()]
        return self.has_clock() or any(route[1] == "00000000" for route in routes)

    def sync(self) -> None:
        os.sync()
        sync(self.places.boot)  # for FAT, only this empties the SD card's own cache

    def exchange(self, one: Path, other: Path) -> None:
        """Swap two folders' names. Whenever the power goes, both are whole under one or other."""
        self.sync()
        libc = ctypes.CDLL(None, use_errno=True)
        if libc.renameat2(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(one))
        self.sync()

    def copy_folder(self, source: Path, target: Path) -> None:
        """With its owners and modes, in the place of whatever `target` was."""
        self._require("rm", "-rf", target)
        self._require("cp", "--archive", source, target)

    def stop(self) -> None:
        self._run("systemctl", "stop", "funfair.service")

    def restart(self) -> None:
        if self._run("systemctl", "restart", "funfair.service").returncode:
            log = self._run("journalctl", "--unit=funfair.service", "--lines=8", "--output=cat")
            raise CardError("the cabinet did not start. Its log ends:", *log.stdout.splitlines())
        self._run("systemctl", "try-restart", "funfair-panel.service", "funfair-mqtt.service")

    def reboot(self) -> None:
        self._run("systemctl", "reboot")

    def ask(self, method: str, **parameters: object) -> dict[str, Any] | None:
        """The daemon's reply, or None if it gives none."""
        with contextlib.suppress(ClientError), Client(paths.SYSTEM_SOCKET) as client:
            return client.call(method, **parameters)
        return None

    def install(self) -> None:
        """Run the installer of the Funfair that is on the card."""
        unpacked = self.places.memory / "product"
        installer, wheel = product.unpack(self.places.card / layout.PRODUCT, unpacked)
        last: collections.deque[str] = collections.deque(maxlen=_LAST_LINES)
        with subprocess.Popen(
            ["bash", installer, "install"],
            env=os.environ | {"WHEEL": str(wheel)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            for line in filter(None, map(str.strip, process.stdout or ())):
                if line.startswith("==> "):
                    self.show(line.removeprefix("==> "))
                    last.clear()
                else:
                    print(line, flush=True)
                    last.append(line)
        self._run("rm", "-rf", unpacked)
        if process.returncode == EXIT_STATUS:
            raise self.mistakes([line for line in last if not line.startswith("funfair: ")])
        if process.returncode:
            raise InstallError("the install failed. Its last lines are:", *last)

    def reinstate(self, release: Path) -> None:
        self._require("bash", release / "systemd/install.sh", "reinstate")

    def can_take_changes(self) -> bool:
        """A release that cannot would be the last that the card could bring."""
        python = self.places.current / "bin/python"
        return not self._run(python, "-I", "-m", "funfair.daemon.card", "self-test").returncode

    def has_matrix_library(self) -> bool:
        return any(self.places.current.glob("lib/*/site-packages/rgbmatrix*"))

    def examine(self, settings: Path) -> dict[str, Any]:
        """Returns the `check.Findings`, with `settings` in the usual folder's place."""
        usual = self.places.settings
        checked = self._sandboxed(
            f"BindReadOnlyPaths={settings}:{usual}",
            *(self.places.current / "bin/python", "-I", "-m", "funfair.daemon.card.check"),
            usual / layout.CONFIG,
        )
        if checked.returncode or not checked.stdout.endswith("}\n"):
            last = checked.stderr.splitlines()[-_LAST_LINES:]
            raise CardError("the check did not finish; a game may have ended or frozen it", *last)
        findings: dict[str, Any] = json.loads(checked.stdout.splitlines()[-1])
        return findings

    def apply_boot_settings(self) -> bool:
        """Returns whether they changed."""
        files = sorted(self.places.boot.glob("*.txt"))
        before = [file.read_bytes() for file in files]
        self._require(self.places.current / "bin/funfair", "boot-settings", "--apply")
        self.sync()
        return before != [file.read_bytes() for file in files]

    def restore_state(self, backup: Path) -> None:
        """Its config is left aside, since the card has that too."""
        aside = self.places.memory / "restored" / layout.CONFIG
        funfair = self.places.current / "bin/funfair"
        self._require(funfair, "restore", backup, "--config", aside)

    def back_up(self, earlier: IO[bytes], later: IO[bytes]) -> None:
        """`funfair backup` is given the earlier one to replace, which it may refuse to do."""
        script = 'cd /var/tmp && cat >card.zip && "$0" backup card.zip "$@" >&2 && cat card.zip'
        done = self._sandboxed(
            f"ReadWritePaths={self.places.state}",
            *("sh", "-c", script, self.places.current / "bin/funfair"),
            *("--state-dir", self.places.state),
            stdin=earlier,
            stdout=later,
        )
        if done.returncode:
            raise CardError(*done.stderr.replace("card.zip", layout.BACKUP).splitlines()[-1:])

    def _sandboxed(
        self, setting: str, *command: str | Path, **streams: Any
    ) -> subprocess.CompletedProcess[str]:
        sandboxed = self.places.current / "systemd/sandboxed"
        return self._run("bash", sandboxed, f"--property={setting}", *command, **streams)

    def mistakes(self, lines: list[str]) -> CardError:
        config = self.places.card / layout.CONFIG
        relative = (line.replace(f"{self.places.settings}/", "") for line in lines)
        return CardError(*(with_line_number(line, config) for line in relative))

    def _run(self, *command: str | Path, **streams: Any) -> subprocess.CompletedProcess[str]:
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | streams
        return subprocess.run(
            command, stderr=subprocess.PIPE, text=True, errors="replace", check=False, **streams
        )

    def _require(self, *command: str | Path) -> None:
        done = self._run(*command)
        print(done.stdout, end="", file=sys.stderr)
        if done.returncode:
            raise CardError(*done.stderr.splitlines()[-_LAST_LINES:] or [f"{command[0]} failed"])
