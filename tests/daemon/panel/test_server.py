"""The panel's server, with no browser."""

import asyncio
import http.client
import io
import json
import os
import re
import socket
import typing
import wave
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import pytest

from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.panel.files import FILES
from funfair.daemon.panel.relay import Call
from funfair.daemon.panel.server import MOST_PAGES
from funfair.games.balloon.deck import Kind

from live import PATIENCE_SECONDS, Daemon, funfair, until
from panel_support import panel

TOKEN = "sixteen-letters-long"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def daemon():
    with Daemon("funfair") as daemon:
        yield daemon


@pytest.fixture(scope="module")
def url(daemon):
    with panel(daemon.socket) as url:
        yield url


@pytest.fixture(scope="module")
def guarded_url(daemon):
    with panel(daemon.socket, "--host", "127.0.0.2", env={"FUNFAIR_PANEL_TOKEN": TOKEN}) as url:
        yield url


def get(url, path="/", method="GET", **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_SECONDS)
    try:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def as_page(url, talk):
    """Run `talk(connect)`, where `await connect()` gives a new page's WebSocket."""

    async def run():
        async with aiohttp.ClientSession() as session, asyncio.timeout(PATIENCE_SECONDS):
            return await talk(lambda: session.ws_connect(f"{url}live"))

    return asyncio.run(run())


async def next_with(page, key):
    while key not in (message := await page.receive_json()):
        pass
    return message


async def call(page, method, **parameters):
    await page.send_json({"id": 1, "method": method, "parameters": parameters})
    return await next_with(page, "id")


def test_it_listens_on_the_loopback_address_alone(url):
    assert urlsplit(url).hostname == "127.0.0.1"
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", urlsplit(url).port))


@pytest.mark.parametrize("host", ["127.0.0.1:1", "localhost", "LocalHost:9000", "[::1]:8080"])
def test_it_answers_to_its_own_names_through_any_tunnel(url, host):
    response = get(url, Host=host, Origin=f"http://{host}")
    assert response.status == 200
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "host", ["example.test", "127.0.0.1.example.test:8080", "localhost@example.test", "", ":"]
)
def test_it_refuses_a_foreign_host(url, host):
    assert get(url, Host=host).status == 403
    assert get(url, "/live", Host=host, Origin=f"http://{host}", **UPGRADE).status == 403


@pytest.mark.parametrize("origin", ["http://example.test", "http://127.0.0.1:1", "null", ""])
def test_it_refuses_a_foreign_origin(url, origin):
    assert get(url, "/live", Origin=url.rstrip("/"), **UPGRADE).status == 101
    assert get(url, "/live", Origin=origin, **UPGRADE).status == 403


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/gate.py", "/parts", "/tracks/255.wav"])
def test_it_serves_only_the_pages_files(url, path):
    assert get(url, path).status == 404


def test_a_token_opens_everything_and_nothing_else_does(guarded_url):
    welcome = get(guarded_url, f"/?token={TOKEN}")
    assert (welcome.status, welcome.headers["Location"]) == (303, "/")
    cookie, *attributes = welcome.headers["Set-Cookie"].split("; ")
    assert "HttpOnly" in attributes
    assert TOKEN not in cookie + guarded_url

    name = cookie.partition("=")[0]
    for path, headers in ("/", {}), ("/props.json", {}), ("/tracks/1.wav", {}), ("/live", UPGRADE):
        assert get(guarded_url, path, Cookie=cookie, **headers).status in (200, 101)
        assert get(guarded_url, path, **headers).status == 401
        for token in (TOKEN[:-1], "", "+"):
            refusal = get(guarded_url, f"{path}?token={token}", **headers)
            assert (refusal.status, refusal.headers["Location"]) == (303, "/?refused")
            assert "Set-Cookie" not in refusal.headers
        for wrong in (cookie[:-1], f"{name}=", f'{name}="\\351"'):
            assert get(guarded_url, path, Cookie=wrong, **headers).status == 401
    foreign = {"Cookie": cookie, "Origin": "http://example.test"}
    assert get(guarded_url, "/live", **foreign, **UPGRADE).status == 403


@pytest.mark.parametrize(
    ("token", "said"),
    [("", "others could work the cabinet"), ("short".ljust(16), "too easy to guess")],
)
def test_another_address_needs_a_good_token(token, said):
    env = {**os.environ, "FUNFAIR_PANEL_TOKEN": token}
    ran = funfair("panel", "--host", "127.0.0.2", "--port", 0, env=env)
    assert ran.returncode == 1
    assert said in ran.stderr
    assert "FUNFAIR_PANEL_TOKEN" in ran.stderr


def test_a_port_in_use_is_named(url):
    ran = funfair("panel", "--port", port := urlsplit(url).port)
    assert (ran.returncode, ran.stderr) == (
        1,
        f"Error: port {port} is in use; choose another with --port\n",
    )


def test_a_track_is_as_long_as_its_tune(url):
    with wave.open(io.BytesIO(get(url, "/tracks/1.wav").body)) as sound:
        seconds = sound.getnframes() / sound.getframerate()
        assert len(set(sound.readframes(5000))) > 100
    assert seconds == pytest.approx(installed_games().tracks[1].seconds, abs=0.001)


def test_every_kind_of_card_has_a_picture():
    drawn = re.findall(r'id="card-([^"]+)"', Path(FILES["icons.svg"]).read_text())
    assert set(drawn) == {kind.replace(" ", "-") for kind in Kind}


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 1, "method": "control.ClearScores"}',
        '{"id": 1, "method": "control.Reload"}',
        '{"id": 1, "method": "storage.Paths"}',
        '{"id": 1, "method": "workshop.SelfTest", "parameters": {"device": "pump"}}',
        '{"id": 1, "method": "sim.Set", "parameters": []}',
        '{"id": 1, "method": "sim.Set", "parameters": {"value": ' + "[" * 3000,
        "not json",
    ],
    ids=lambda text: text[:50],
)
def test_a_page_that_asks_for_anything_else_is_told_so_and_dropped(url, text):
    async def talk(connect):
        page = await connect()
        await page.send_str(text)
        return await next_with(page, "trouble"), await page.receive()

    told, last = as_page(url, talk)
    assert "not a call that a page may make" in told["trouble"]
    assert last.type is aiohttp.WSMsgType.CLOSE


def test_the_daemons_refusal_reaches_the_page_in_words(url):
    async def talk(connect):
        return await call(await connect(), "control.Select", game="darts")

    assert "there is no game 'darts'" in as_page(url, talk)["error"]


def test_stop_overtakes_other_calls_and_cancels_those_that_would_play(url, daemon):
    calls = [
        ("control.Press", {"button": "red", "seconds": 0.3}),
        ("control.Select", {"game": "simon"}),
        ("control.Hold", {"button": "start", "action": "press"}),
        ("sim.Set", {"device": "buttons", "value": {"start": True}}),
        ("sim.Set", {"device": "buttons", "value": {"start": False}}),
        ("control.Stop", {}),
    ]

    async def talk(connect):
        page = await connect()
        for number, (method, parameters) in enumerate(calls):
            await page.send_json({"id": number, "method": method, "parameters": parameters})
        return [await next_with(page, "id") for _ in calls]

    daemon.call("Select", game="maze")
    daemon.call("Start")
    made = [answer["id"] for answer in as_page(url, talk) if "result" in answer and answer["id"]]
    assert made == [5, 4]
    assert (daemon.status()["game"], daemon.status()["phase"]) == ("maze", "idle")


def test_a_page_that_goes_lets_go_of_what_it_held(url, daemon):
    async def talk(connect):
        page = await connect()
        await call(page, "sim.Set", device="buttons", value={"red": True, "green": True})
        await call(page, "sim.Set", device="buttons", value={"green": False})
        daemon.set("buttons", green=True)  # somebody else's finger
        await call(page, "sim.Set", device="sticks", value={"speed": 1})
        await call(page, "sim.Set", device="accelerometer", value={"x": 0.5})
        assert daemon.get("buttons")["red"]

    as_page(url, talk)
    until(lambda: daemon.get("accelerometer") == {"x": 0, "y": 0, "z": 1})
    assert daemon.get("sticks")["speed"] == 0
    assert [button for button, held in daemon.get("buttons").items() if held] == ["green"]


def test_an_unplugged_screen_is_named_and_shown_as_it_then_looks(url, daemon):
    daemon.call("Select", game="mastermind")

    async def talk(connect):
        page = await connect()
        first = (await next_with(page, "outputs"))["outputs"]
        daemon.fault("lcd", "absent")
        while "faults" not in (later := (await next_with(page, "outputs"))["outputs"]):
            pass
        page = await connect()
        return first, later, (await next_with(page, "outputs"))["outputs"]

    first, later, afresh = as_page(url, talk)
    assert (first["faults"], later["faults"]) == ({}, {"lcd": "absent"})
    assert afresh["devices"]["lcd"] == daemon.call("Screenshot", display="lcd")
    assert afresh["devices"]["lcd"] != first["devices"]["lcd"]
    daemon.fault("lcd", "none")


def test_one_page_too_many_is_told_so_and_can_still_stop(url, daemon):
    async def talk(connect):
        pages = []
        while len(pages) < MOST_PAGES:  # an earlier test's page may still be on its way out
            if "trouble" not in await (page := await connect()).receive_json():
                pages.append(page)
        daemon.call("Start")
        return await (await connect()).receive_json(), get(url, "/stop", "POST").body

    daemon.call("Select", game="maze")
    told, stopped = as_page(url, talk)
    assert told == {"trouble": "8 pages are open already. Close one."}
    assert json.loads(stopped) == {"result": {}, "error": None}
    assert daemon.status()["phase"] == "idle"


def test_a_page_can_make_no_call_that_changes_the_config_or_loads_code():
    allowed = typing.get_args(typing.get_type_hints(Call)["method"])
    assert {method.removeprefix("control.") for method in allowed} == {
        *("ListGames", "PanelProps", "Scores"),
        *("Select", "Stop", "Press", "Hold", "SetVolume", "SetLanguage", "sim.Set", "sim.Fault"),
        *("Open", "Close", "AddCredits", "BlankName"),
    }


@pytest.mark.parametrize("path", ["/stop", "/download/scores", "/download/backup"])
def test_neither_a_stranger_nor_another_site_can_stop_or_download(url, guarded_url, path):
    assert get(guarded_url, path, "POST").status == 401
    assert get(url, path, "POST", Origin="http://example.test").status == 403
    assert get(url, path).status == 404  # as from a link or a picture, which name no origin
