"""The guest, as its owner and its wiring see it. Nothing here imports Funfair."""

import contextlib
import json
import re
import socket
import subprocess
import time
from pathlib import Path

CHECKOUT = Path("/home/owner/funfair")
CONFIG = Path("/etc/funfair/funfair.toml")
CURRENT = Path("/opt/funfair/current")
WIRING = Path(__file__).with_name("cabinet.toml")
MATRIX_WHEEL = Path("/home/owner/rgbmatrix-0-py3-none-any.whl")
CGROUP = Path("/sys/fs/cgroup/system.slice/funfair.service")
CLOCK_IS_SET = Path("/run/systemd/timesync/synchronized")
LINES = Path("/sys/devices/platform/gpio-sim.2/gpiochip2")


def shell(command, user="root", status=0):
    """Returns all that the command printed. `status=None` expects a failure of any kind."""
    start = ["bash", "-c"] if user == "root" else ["runuser", "--login", user, "--command"]
    result = subprocess.run(
        [*start, command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    as_expected = result.returncode != 0 if status is None else result.returncode == status
    assert as_expected, f"{command} gave status {result.returncode}:\n{result.stdout[-4000:]}"
    return result.stdout


def make(target, status=0):
    command = f"cd {CHECKOUT} && sudo make {target} RGBMATRIX={MATRIX_WHEEL}"
    return shell(command, "owner", status)


def until(condition, seconds=60, step=0.05):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(step)
    return value


def unit(key, name="funfair.service"):
    return shell(f"systemctl show --value --property {key} {name}").strip()


def journal(*matches):
    lines = shell(f"journalctl --sync; journalctl --boot --output json {' '.join(matches)}")
    return [json.loads(line) for line in lines.splitlines()]


def call(method, **parameters):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(30)
        connection.connect("/run/funfair/control.sock")
        request = {"method": f"org.funfair.{method}", "parameters": parameters}
        connection.sendall(json.dumps(request).encode() + b"\0")
        received = b""
        while not received.endswith(b"\0"):
            data = connection.recv(65536)
            assert data, "the daemon hung up"
            received += data
    reply = json.loads(received[:-1])
    assert "error" not in reply, reply
    return reply["parameters"]


def status():
    return call("control.Status")


def device(name):
    return next(each for each in status()["devices"] if each["name"] == name)


def exposure(name="funfair.service"):
    report = shell(f"systemd-analyze security {name}")
    score = float(re.search(r"Overall exposure level for \S+ ([\d.]+)", report)[1])
    print(f"exposure of {name}: {score}")
    return score


def check_out():
    """Give the owner the checkout under test, as `git pull` would."""
    shell(f"rm -rf {CHECKOUT} && cp -r /payload/funfair {CHECKOUT}", "owner")


def restart(config):
    CONFIG.write_text(config)
    shell("systemctl restart funfair")


def await_successor(pid):
    until(lambda: unit("MainPID") not in ("0", pid) and unit("ActiveState") == "active", step=0.5)


def hold(*pins, seconds=0.3):
    for pull, wait in (("pull-down", seconds), ("pull-up", 0.3)):
        for pin in pins:
            line(pin, "pull").write_text(pull)
        time.sleep(wait)


def press(pin, phase):
    """Ground the button's line as a finger would, and again if the cabinet was not ready for it."""

    def pressed():
        hold(pin)
        return status()["phase"] == phase

    until(pressed, step=1)


def line(pin, attribute):
    return LINES / f"sim_gpio{pin}/{attribute}"


def is_high(pin):
    return line(pin, "value").read_text() == "1\n"


def plays():
    history = call("control.History", limit=1000)["plays"]
    assert history
    return history


def may_open():
    """The kinds of device that the kernel lets a process of the daemon's unit open."""
    nodes = {"input": "/dev/input/event0", "video": "/dev/fb0", "sound": "/dev/snd/controlC0"}
    allowed = set()
    for kind, node in nodes.items():
        said = shell(f"echo $$ >{CGROUP}/cgroup.procs; : <{node} && echo opened; true")
        assert said == "opened\n" or "Operation not permitted" in said, said
        if said == "opened\n":
            allowed.add(kind)
    return allowed


def screen_text():
    """What the first console shows, with each run of white space as one space."""
    return " ".join(Path("/dev/vcs1").read_text("latin-1").split())


def report():
    file = Path("/boot/firmware/funfair/report.txt")
    return file.read_text() if file.exists() else ""


def go_online():
    """The signs of a network and a clock. The guest has neither, and installs from its disk."""
    shell("busybox ip route add default dev lo")
    CLOCK_IS_SET.parent.mkdir(exist_ok=True)
    CLOCK_IS_SET.touch()


def await_the_card():
    """Returns the report, when this boot's work on the card is done, or waits for a network."""
    group = CGROUP.with_name("funfair-card.service")
    is_offline = not CLOCK_IS_SET.exists()
    until(
        lambda: not group.exists() or (is_offline and screen_text().endswith("for the network")),
        seconds=3000,
        step=0.5,
    )
    assert unit("Result", "funfair-card.service") == "success", log("funfair-card")
    return report()


def log(name="funfair*"):
    return shell(f"journalctl --boot --unit '{name}' --lines 60 --no-hostname")


def await_first_boot():
    """It ends in a reboot, so this does not return."""
    until(lambda: "again" in report(), seconds=3000, step=2)
    raise AssertionError(report())


def play(game, player="Ada"):
    """Returns the result, once the cabinet says that it is stored."""
    call("control.Stop")
    call("control.Select", game=game)
    before = (status()["last_result"] or {}).get("play_id")
    call("control.Start", player=player)

    def stored():
        now = status()
        if now["phase"] == "paused":  # on a busy machine, a device may seem stuck for a moment
            with contextlib.suppress(AssertionError):
                call("control.Resume")
        result = now["last_result"]
        return result and result["play_id"] != before and result["stored"] and result

    return until(stored, seconds=120, step=0.05)
