"""`funfair demo`, alone and as a pair."""

import contextlib
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from funfair.daemon.client.blocking import Client
from funfair.daemon.demo.local_broker import find_mosquitto
from funfair.daemon.mqtt.broker import Broker

import needs
from live import CONFIGS, PATIENCE_SECONDS, Daemon, funfair, until
from panel_support import PLAIN, Visitor, opened, serving


@pytest.fixture
def folder():
    folder = Path(tempfile.mkdtemp(prefix="ff"))  # short: a socket's path has a limit
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def demo(folder):
    return "demo", "--socket", folder / "control.sock", "--state-dir", folder / "state"


def attached(path):
    """A `Daemon`'s methods, for one that the demo has started."""
    daemon = Daemon.__new__(Daemon)
    daemon.client = Client(path)
    return daemon


def process_behind(path):
    with socket.socket(socket.AF_UNIX) as probe:
        probe.connect(str(path))
        credentials = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return Path(f"/proc/{struct.unpack('3i', credentials)[0]}")


def has_ended(process):
    try:
        return "State:\tZ" in (process / "status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_it_leaves_no_process_behind(demo, folder, how):
    sockets = [folder / "control.sock", folder / "second" / "control.sock"]
    with serving(*demo, "--pair", "--port", 0, pages=2) as process:
        daemons = set(map(process_behind, sockets))
        assert len(daemons) == 2
        process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == (0 if how == signal.SIGINT else -how)
    until(lambda: all(map(has_ended, daemons)))
    assert not any(path.exists() for path in sockets), "a daemon did not end tidily"


def test_it_ends_when_its_daemon_is_killed(demo, folder):
    with serving(*demo, "--port", 0) as process:
        os.kill(int(process_behind(folder / "control.sock").name), signal.SIGKILL)
        assert process.wait(PATIENCE_SECONDS) == 128 + signal.SIGKILL


def test_it_takes_another_port_when_the_usual_one_is_busy(demo):
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):  # then it is busy already
            stack.enter_context(socket.create_server(("127.0.0.1", 8080)))
        address = urlsplit(stack.enter_context(serving(*demo)).urls[0])
        assert address.port != 8080
        socket.create_connection((address.hostname, address.port)).close()


def test_on_another_address_it_makes_up_a_token(browser, demo):
    with serving(*demo, "--host", "127.0.0.2", "--port", 0) as process:
        (url,) = process.urls
        assert len(parse_qs(urlsplit(url).query)["token"][0]) >= 16
        with opened(browser, url) as page:
            expect(page.locator("#title")).to_have_text("Tilt Maze")


def test_a_mistake_in_the_config_ends_it_with_no_address(demo):
    ran = funfair(*demo, "--port", 0, "--set", "gmae=maze")
    assert (ran.returncode, ran.stdout) == (78, "")
    assert "did you mean game?" in ran.stderr


def test_it_does_not_adopt_a_daemon_that_is_running_already():
    with Daemon("maze") as daemon:
        ran = daemon.cli("demo", "--port", 0, "--state-dir", daemon.state)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert ran.stderr == f"Error: another daemon is already running on {daemon.socket}\n"


def test_the_daemon_never_loads_the_web_server():
    check = (
        "import sys, funfair.daemon.cli.panel, funfair.daemon.demo.tethered,"
        "funfair.daemon.service; sys.exit('aiohttp' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_pair_of_cabinets_play_each_other(browser, demo, folder):
    with contextlib.ExitStack() as stack:
        pair = serving(*demo, "--pair", "--port", 0, "--set", "game=simon", *PLAIN, pages=2)
        visitors = []
        for url, place in zip(stack.enter_context(pair).urls, ("", "second"), strict=True):
            daemon = attached(folder / place / "control.sock")
            stack.enter_context(daemon.client)
            visitors.append(Visitor(stack.enter_context(opened(browser, url)), daemon))
        first, second = visitors
        expect(second.page).to_have_title("Simon · Cabinet 2 · Funfair")

        first.start()
        until(lambda: first.page.keyboard.press("Space") or first.details["state"] != "choosing")
        expect(second.page.locator("#prompt")).to_contain_text("A rival is waiting!")
        second.start()
        expect(first.page.locator("#prompt")).to_contain_text("Begin with any colour")
        first.page.keyboard.press("b")
        until(lambda: first.details["entered"] == 1)
        first.page.keyboard.press("Enter")
        expect(second.page.locator("#prompt")).to_contain_text("Repeat 1 colour, add one")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_a_venue_has_three_cabinets_and_leaves_no_broker_behind(demo, folder, how):
    def online():
        listed = funfair("venue", "--broker", f"{broker.host}:{broker.port}", "--json")
        found = json.loads(listed.stdout)["cabinets"]
        return [cabinet["name"] for cabinet in found if cabinet["online"]]

    def broker_has_ended():
        with socket.socket() as probe:
            return probe.connect_ex((broker.host, broker.port)) != 0

    needs.require(find_mosquitto(), "mosquitto")
    flags = ("--venue", "--port", 0, "--config", CONFIGS / "maze.toml")
    with serving(*demo, *flags, pages=3) as process:
        broker = Broker.at(process.stdout.readline().split("funfair venue --broker")[1])
        until(lambda: online() == ["foyer", "hall-east", "hall-west"])
        process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == (0 if how == signal.SIGINT else -how)
    until(broker_has_ended)
    until(lambda: not list(folder.rglob("control.sock")))
