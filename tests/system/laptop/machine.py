"""The guest as its owner has it: a plug to pull, and a card to take to a laptop."""

import contextlib
import json
import os
import select
import shutil
import socket
import subprocess
import sys
import time
import zlib
from pathlib import Path

SYSTEM = Path(__file__).parents[1]
FUNFAIR = Path(sys.executable).with_name("funfair")
PATIENCE_SECONDS = 3600  # of this machine's clock, on which the guest is slow
FOLDER = "/boot/firmware/funfair"
NO_CLOUD_INIT = "cloud-init=disabled"
# These stages measure no time, so the guest keeps this machine's, by which it is very slow.
UNHURRIED = (
    "systemd.service_watchdogs=0 systemd.default_timeout_start_sec=900 "
    "systemd.default_device_timeout_sec=900 lsm=capability"
)


class SwitchedOffError(Exception):
    pass


class Machine:
    def __init__(self, stage):
        self.stage = stage
        self.disks = {name: Path(f"cache/{stage}.{name}") for name in ("card", "boot")}
        self.kernel_words = NO_CLOUD_INIT
        self.options = ["-cpu", "Nehalem"]  # which is quicker to emulate
        self._qemu = None
        self._caches = []

    @property
    def is_on(self):
        return self._qemu is not None

    def switch_on(self):
        """The kernel's own start is always the same, so it is run once and saved.

        That state is from before any disk is mounted.
        """
        words = f"{UNHURRIED} fsck.repair=yes break=mount {self.kernel_words}"
        started = Path(f"image/{self.stage}-{zlib.crc32(words.encode())}.state")
        log = Path(f"cache/{self.stage}-console.log")
        if not started.exists():
            log.unlink(missing_ok=True)
            self._start(words, "-monitor", "unix:monitor,server=on,wait=off")
            with _connect("monitor") as monitor:
                _wait_for(lambda: log.exists() and b"(initramfs)" in log.read_bytes())
                monitor.sendall(f'migrate "exec:cat >state && mv state {started}"\n'.encode())
                _wait_for(started.exists)
            self.pull_the_plug()
        self._start(words, "-incoming", f"exec:cat {started}")
        with _connect("console") as console:
            # What is typed before the saved state is loaded is lost.
            while not select.select([console], [], [], 0.2)[0]:
                console.sendall(b"\n")
            console.sendall(b"exit\n")
            _wait_for(lambda: b"exit" in log.read_bytes())
        assert self.hear() == {"value": "ready"}

    def _start(self, words, *options):
        """Each disk has a write cache, which passes on only what the guest flushes."""
        assert not self._qemu
        for name in ("console", "monitor", "card.nbd", "boot.nbd"):
            Path(name).unlink(missing_ok=True)
        for name, disk in self.disks.items():
            cache = ["--filter=cache", "--filter=fua", "file", disk, "cache-min-block-size=4K"]
            cache += ["cache=writeback", "fuamode=discard"]  # this machine itself need not flush
            self._caches.append(subprocess.Popen(["nbdkit", "-f", "-U", f"{name}.nbd", *cache]))
            _wait_for(Path(f"{name}.nbd").exists)
        disks = [f"file=nbd+unix:///?socket={name}.nbd,cache=writeback" for name in self.disks]
        self._qemu = subprocess.Popen(
            [SYSTEM / "qemu", self.stage, words, *disks, *self.options, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )

    def pull_the_plug(self):
        """Returns what the guest had said, and nobody had heard yet."""
        if not self._qemu:
            return []
        # The caches go first. A cache that saw QEMU go might write out what it holds.
        for process in (*self._caches, self._qemu):
            process.kill()
        unheard = self._qemu.communicate()[0].split(b"\n")[:-1]
        for cache in self._caches:
            cache.wait()
        self._qemu, self._caches = None, []
        return [json.loads(line) for line in unheard]

    def switch_off(self):
        """For when a power cut is not what is being tried."""
        if self._qemu:
            self.shell("sync")
        self.pull_the_plug()

    def tell(self, expression):
        with contextlib.suppress(BrokenPipeError):  # `hear` finds that out
            self._qemu.stdin.write(f"{expression}\n".encode())

    def hear(self):
        assert select.select([self._qemu.stdout], [], [], PATIENCE_SECONDS)[0], "it is silent"
        line = self._qemu.stdout.readline()
        if not line.endswith(b"\n"):
            self.pull_the_plug()
            raise SwitchedOffError
        assert line.startswith(b"{"), line + self._qemu.stdout.readall()
        message = json.loads(line)
        assert "error" not in message, message["error"]
        return message

    def ask(self, expression):
        self.tell(expression)
        return self.hear()["value"]

    def __getattr__(self, name):
        """The functions of guest.py."""
        return lambda *args, **options: self.ask(f"{name}(*{args!r}, **{options!r})")

    @contextlib.contextmanager
    def card_in_a_laptop(self):
        """The boot partition as a folder. mtools does it, so this kernel needs no FAT."""
        assert not self._qemu
        folder, partition = Path("bootfs"), ("-i", f"{self.disks['boot']}@@1M")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        _run("mcopy", "-s", *partition, "::*", folder)
        before = _contents(folder)
        yield folder
        after = _contents(folder)
        for name in sorted(before.keys() - after.keys(), reverse=True):
            _run("mrd" if before[name] is None else "mdel", *partition, f"::{name}")
        for name in sorted(name for name in after if after[name] != before.get(name, False)):
            if after[name] is not None:
                _run("mcopy", "-o", *partition, folder / name, f"::{name}")
            elif name.lower() not in map(str.lower, before.keys() & after.keys()):  # FAT's rule
                _run("mmd", *partition, f"::{name}")

    @contextlib.contextmanager
    def system_in_a_laptop(self):
        """Yields a function that runs a command in the guest's system, at this machine's speed."""
        assert not self._qemu
        script = 'mount -o loop "$1" root; mount -o loop,ro payload.disk root/payload; '
        script += 'chroot root bash -ec "$2"'
        yield lambda command: _run(
            "unshare", "--mount", "bash", "-ec", script, "-", self.disks["card"], command
        )

    def write_afresh(self):
        """As a card that has never booted, but which has Funfair's libraries, to save time."""
        _run(SYSTEM / "boot-partition", self.disks["boot"])
        with self.system_in_a_laptop() as run:
            run("rm -r /etc/funfair* /var/lib/{funfair*,cloud/*} /opt/funfair")
            run("find /usr/local /etc/systemd/system/*.wants -name '*funfair*' -delete")


def _wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def _connect(name):
    connection = socket.socket(socket.AF_UNIX)
    _wait_for(lambda: connection.connect_ex(name) == 0)
    return connection


def _contents(folder):
    return {
        str(path.relative_to(folder)): None if path.is_dir() else path.read_bytes()
        for path in folder.rglob("*")
    }


def _run(*command):
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8"}
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, env=environment)


def funfair(*arguments):
    return subprocess.run([FUNFAIR, *arguments], capture_output=True, text=True, check=False)
