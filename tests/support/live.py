"""A real daemon in a process of its own, reached over its real socket."""

import base64
import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from funfair.daemon.client.blocking import Client, ClientError

CONFIGS = Path(__file__).parents[2] / "config"
FUNFAIR = str(Path(sys.executable).with_name("funfair"))
PATIENCE_SECONDS = 60  # only a failing test waits this long


def until(condition, seconds=PATIENCE_SECONDS):
    """Poll until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)
    return value


def funfair(*arguments, **options):
    command = [FUNFAIR, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


class Daemon:
    """`config` is a name in config/, or a path. `flags` go to `funfair run`."""

    def __init__(self, config="funfair", *flags, sim=True, env=None, show_log=True):
        self.folder = Path(tempfile.mkdtemp(prefix="ff"))  # short: a socket's path has a limit
        self.socket = self.folder / "control.sock"
        self.state = self.folder / "state"
        self.config = config if isinstance(config, Path) else CONFIGS / f"{config}.toml"
        self.command = [FUNFAIR, "run", "--config", str(self.config), "--socket", str(self.socket)]
        self.command += ["--state-dir", str(self.state), *["--sim"] * sim, *map(str, flags)]
        self.env = {**os.environ, **(env or {})}
        self.process = self.client = None
        self._show_log = show_log

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, stderr=log, env=self.env)
        self.client = until(self._connect)
        self.status()
        return self

    def end(self, how=signal.SIGTERM):
        """Returns the exit status. `start` brings it back, with the same state."""
        if self.client:
            self.client.__exit__()
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        self.end()
        if self._show_log:
            print(self.log)  # pytest shows it if the test has failed
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def call(self, method, **parameters):
        return self.client.call(method if "." in method else f"control.{method}", **parameters)

    def cli(self, *arguments, **options):
        return funfair(*arguments, env={**self.env, "FUNFAIR_SOCKET": str(self.socket)}, **options)

    def status(self):
        return self.call("Status")

    def device(self, name):
        return next(each for each in self.status()["devices"] if each["name"] == name)

    def set(self, device, **value):
        self.call("sim.Set", device=device, value=value)

    def get(self, device):
        return self.call("sim.Get", device=device)["value"]

    def fault(self, device, kind):
        self.call("sim.Fault", device=device, kind=kind)

    def screenshot(self, display="matrix"):
        png = base64.b64decode(self.call("Screenshot", display=display)["png"])
        return Image.open(io.BytesIO(png))

    def converse(self, method, device, reply=lambda line: "yes"):
        """Run "SelfTest" or "Calibrate". `reply` hears each line, and answers the questions."""
        lines = []
        with Client(self.socket) as listener:
            for line in filter(None, listener.stream(f"workshop.{method}", device=device)):
                (text,) = line.values()
                lines.append(text)
                answer = reply(text)
                if "say" not in line:
                    self.call("workshop.Answer", text=answer or "")
        return lines

    def _connect(self):
        assert self.process.poll() is None, self.log
        try:
            return Client(self.socket)
        except ClientError:
            return None
