"""A fresh card, and a made-up Pi for it. tests/system has the real systemd and cloud-init."""

import json
import shutil
import tomllib

from funfair.daemon.card import first_boot
from funfair.daemon.card.changes import Changes
from funfair.daemon.card.layout import CardError, Places
from funfair.daemon.card.system import InstallError, System

IMAGERS_FILES = {
    "config.txt": b"dtparam=audio=on\n",
    "cmdline.txt": b"console=tty1 rootwait ds=nocloud;i=rpi-imager-1\n",
    "meta-data": b"instance-id: rpi-imager-1\n",
    "user-data": b"#cloud-config\nusers:\n- name: owner\nruncmd:\n- [rfkill, unblock, wifi]\n",
    "network-config": b"network:\n  version: 2\n",
}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class PowerCut(BaseException):
    pass


class Pi(System):
    """A release is a folder with the text of its wheel, whose words say how it misbehaves.

    The power goes at the step numbered `cut_at`, and `steps` counts them.
    """

    def __init__(self, root):
        names = ("boot", "etc/funfair", "state", "memory", "opt", "run")
        super().__init__(Places(*(root / name for name in names)))
        write(self.places.card, {"funfair.toml": "volume = 1\n", "funfair.whl": "one"})
        write(self.places.state, {"scores.sqlite3": "[]"})
        self.places.memory.mkdir()
        self.screen, self.seconds, self.steps, self.cut_at = [], 0, 0, None
        self.network_from = self.clock_from = 0
        self.install_failures = self.installs = self.stops = self.reboots = 0
        self.started_at = None

    def boot(self):
        """Returns the report."""
        self.started_at = None
        shutil.rmtree(self.places.problems, ignore_errors=True)
        if self.places.set_up.exists():
            self.started_at = self.seconds
            Changes(self).take()
        elif first_boot.install(self):
            Changes(self).settle()
        return self.report

    @property
    def report(self):
        return (self.places.card / "report.txt").read_text()

    @property
    def problems(self):
        return "".join(path.read_text() for path in self.places.problems.glob("*.txt"))

    @property
    def release(self):
        return (self.places.current / "wheel").read_text()

    @property
    def settings(self):
        return {name: data.decode() for name, data in contents(self.places.settings).items()}

    @property
    def plays(self):
        return json.loads((self.places.state / "scores.sqlite3").read_text())

    def play(self, score):
        play = {"play_id": len(self.plays) + 1, "game": "maze", "score": score}
        write(self.places.state, {"scores.sqlite3": json.dumps([*self.plays, play])})

    def step(self):
        self.steps += 1
        if self.steps == self.cut_at:
            raise PowerCut

    def show(self, line):
        self.screen.append(line)

    def sleep(self, seconds):
        self.step()
        self.seconds += seconds

    def has_clock(self):
        return self.seconds >= max(self.clock_from, self.network_from)

    def has_network(self):
        return self.seconds >= self.network_from

    def sync(self):
        self.step()

    def copy_folder(self, source, target):
        shutil.rmtree(target, ignore_errors=True)
        self.step()
        shutil.copytree(source, target, symlinks=True)

    def stop(self):
        self.step()
        self.stops += 1
        self.started_at = None

    def restart(self):
        self.step()
        if "rewrites-scores" in self.release:
            write(self.places.state, {"scores.sqlite3": "[]"})
        if "never-starts" in self.release or "hangs" in self.settings["funfair.toml"]:
            raise CardError("the cabinet did not start")
        self.started_at = self.seconds

    def reboot(self):
        self.reboots += 1

    def ask(self, method, **_parameters):
        if self.started_at is None:
            return None
        state = "down" if "breaks-matrix" in self.release else "ok"
        return {
            "version": self.release,
            "uptime_seconds": 1 if "crashes" in self.release else self.seconds - self.started_at,
            "devices": [{"name": "matrix", "state": state, "detail": ""}],
            "problems": [],
            "games": [{"name": "maze"}],
            "plays": self.plays,
        }

    def install(self):
        self.step()
        if self.install_failures:
            self.install_failures -= 1
            raise InstallError("apt failed")
        if mistakes := self.examine(self.places.settings)["mistakes"]:
            raise self.mistakes(mistakes)
        self.installs += 1
        wheel = (self.places.card / "funfair.whl").read_text()
        is_first = not self.places.current.exists()
        self.reinstate(write(self.places.home / f"release-{self.installs}", {"wheel": wheel}))
        if is_first:
            self.restart()

    def reinstate(self, release):
        self.places.current.unlink(missing_ok=True)
        self.places.current.symlink_to(release)
        self.step()

    def can_take_changes(self):
        return "deaf" not in self.release

    def has_matrix_library(self):
        return self.installs > 1

    def examine(self, settings):
        self.step()
        config = tomllib.loads((settings / "funfair.toml").read_text("utf-8-sig"))
        return {
            "mistakes": ["funfair.toml: colume: unknown key"] * ("colume" in config),
            "faults": [name for name, data in contents(settings).items() if data == b"broken"],
            "has_led_matrix": "matrix_pin" in config,
        }

    def apply_boot_settings(self):
        self.step()
        return "needs_i2c" in self.settings["funfair.toml"]

    def restore_state(self, backup):
        assert self.started_at is None
        shutil.copyfile(backup, self.places.state / "scores.sqlite3")

    def back_up(self, earlier, later):
        if len(earlier.read()) > len(scores := json.dumps(self.plays)):
            raise CardError("it holds plays that this cabinet no longer has")
        later.write(scores.encode())
