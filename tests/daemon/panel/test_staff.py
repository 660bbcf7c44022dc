"""What staff do in the panel: the downloads with no browser, and then the page itself."""

import asyncio
import contextlib
import io
import json
import os
import socket
import subprocess
import zipfile

import aiohttp
import pytest
from playwright.sync_api import expect

from funfair.daemon.panel.address import Door
from funfair.daemon.panel.server import Panel
from funfair.daemon.storage.restore import restore_backup

from live import FUNFAIR, Daemon, until
from panel_support import PLAIN, chromium, opened, panel

PICTURE = os.urandom(1_000_000)  # more than the socket holds, even when it is packed
CONFIG = """
# The Wi-Fi password is hunter2.
[credits]
button = "coin"
[devices.buttons]
start = "key.enter"
extra.coin = "key.c"
[devices.matrix]
[devices.accelerometer]
"""
PLAY = {"play_id": 1, "game": "maze", "outcome": "won", "score": 1, "ended_at": "", "seconds": 1}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    folder = tmp_path_factory.mktemp("etc")
    (folder / "funfair.toml").write_text(CONFIG)
    (folder / "pictures").mkdir()
    (folder / "pictures/large.png").write_bytes(PICTURE)
    (folder / "pictures/<b>Zoë.txt").write_text("hunter2")
    with Daemon(folder / "funfair.toml", *PLAIN) as daemon:
        daemon.call("Start", player="=Zoë;<b>")
        daemon.call("Stop")
        until(lambda: daemon.status()["last_result"]["stored"])
        yield daemon


async def fetch(path, what):
    door = Door.open("127.0.0.1", [0], None)
    async with Panel(door, path).serving(), aiohttp.ClientSession() as session:
        response = await session.post(f"{door.url}download/{what}")
        return response, await response.read()


def test_the_scores_are_those_that_the_command_prints(daemon):
    command = [FUNFAIR, "scores", "--history", "--csv", "--socket", daemon.socket]
    response, body = asyncio.run(fetch(daemon.socket, "scores"))
    assert body == subprocess.check_output(command)
    assert "'=Zoë;<b>".encode() in body
    assert response.content_disposition.filename.endswith(".csv")


def test_a_backup_has_no_secret_and_restores(daemon, tmp_path):
    response, body = asyncio.run(fetch(daemon.socket, "backup"))
    assert json.loads(response.headers["Funfair-Incomplete"]) == ["pictures/<b>Zoë.txt"]
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        assert not any(b"hunter2" in archive.read(name) for name in archive.namelist())
    (tmp_path / "a.zip").write_bytes(body)
    restore_backup(tmp_path / "a.zip", tmp_path / "funfair.toml", tmp_path)
    assert (tmp_path / "pictures/large.png").read_bytes() == PICTURE
    assert "=Zoë;<b>".encode() in (tmp_path / "scores.sqlite3").read_bytes()
    assert not list(daemon.state.glob(".funfair-*"))


def test_one_backup_is_made_at_a_time_until_its_client_goes(daemon):
    def another():
        return asyncio.run(fetch(daemon.socket, "backup"))

    with socket.socket(socket.AF_UNIX) as slow:
        slow.connect(str(daemon.socket))
        slow.sendall(b'{"method": "org.funfair.storage.Backup", "more": true}\0')
        assert b'"size"' in slow.recv(100)
        assert b"Too many downloads" in another()[1]
    until(lambda: another()[0].status == 200)


def test_a_backup_that_cannot_be_made_says_why(daemon):
    away = daemon.config.rename(daemon.config.with_suffix(".away"))
    try:
        response, body = asyncio.run(fetch(daemon.socket, "backup"))
    finally:
        away.rename(daemon.config)
    assert (response.status, response.content_disposition) == (503, None)
    assert b"funfair.toml cannot be read" in body


def test_with_no_daemon_a_download_says_so(tmp_path):
    response, body = asyncio.run(fetch(tmp_path / "none", "scores"))
    assert (response.status, body) == (503, b"The cabinet does not answer.")


@pytest.mark.parametrize(
    ("what", "first"),
    [
        ("scores", {"plays": [{**PLAY, "player": None}]}),
        ("backup", {"size": 9, "incomplete": [], "data": "AAAA"}),
    ],
)
def test_a_download_that_breaks_off_does_not_pass_for_a_whole_one(daemon, what, first):
    async def answer_once(reader, writer):
        with contextlib.closing(writer):
            await reader.readuntil(b"\0")
            writer.write(json.dumps({"parameters": first, "continues": True}).encode() + b"\0")

    async def run():
        async with await asyncio.start_unix_server(answer_once, daemon.folder / "dying"):
            await fetch(daemon.folder / "dying", what)

    with pytest.raises(aiohttp.ClientPayloadError):
        asyncio.run(run())


def test_staff_do_their_jobs_in_the_page(daemon):
    with panel(daemon.socket) as url, chromium() as browser, opened(browser, url) as page:
        expect(page.locator("main:not([inert])")).to_be_attached()
        page.locator("#until").fill("2199-01-06")
        page.keyboard.press("Enter")
        expect(page.locator("#door")).to_contain_text("January 6, 2199")
        page.get_by_role("button", name="Open now").press("Enter")
        expect(page.locator("#door")).to_have_text("The cabinet is open.")
        page.locator("#credit-count").click(position={"x": 40, "y": 20})
        page.keyboard.type("2\n", delay=30)
        expect(page.locator("#till")).to_have_text("Credits: 12. Coins taken: 0.")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download a backup").click()
        assert zipfile.is_zipfile(download.value.path())
        expect(page.locator("#download-news")).to_contain_text("pictures/<b>Zoë.txt")
