"""Stop is the last word, and the engine has one owner."""

import contextlib
import json
import re
import socket
import tempfile
from collections import deque
from pathlib import Path

import pytest

from funfair.daemon.cabinet.workshop import Workshop
from funfair.daemon.control.errors import as_varlink_error
from funfair.daemon.control.listener import Listener
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.server import MOST_CLIENTS, Server
from funfair.daemon.control.sim_methods import SimMethods
from funfair.games.engine import Engine, WrongPhaseError
from funfair.games.kit import Press

from rig import CONFIGS, Rig

START, STOP = ("control.Start", {}), ("control.Stop", {})


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, "maze") as rig:
        rig.wait(1)
        yield rig


@contextlib.contextmanager
def stalled(rig, thread=None):
    thread = thread or rig.cabinet.game.thread
    rig.time.gatekeepers.remove(thread)
    yield
    rig.time.gatekeepers.append(thread)
    rig.wait(0.2)


@pytest.fixture
def send(rig):
    """Opens a connection and writes calls to it. Nothing is read until the rig's time passes."""
    cabinet = rig.cabinet
    with tempfile.TemporaryDirectory(prefix="ff") as folder, contextlib.ExitStack() as stack:
        listener = Listener(path := Path(folder) / "socket")
        stack.callback(listener.close)
        control = ControlMethods(cabinet, Workshop(cabinet), deque(), lambda: None)
        server = Server(listener.socket, [control, SimMethods(cabinet)], rig.time)
        cabinet.game.on_stop_button = server.cancel_calls_soon
        server.start()

        def send(*calls, client=None):
            if client is None:
                client = stack.enter_context(socket.socket(socket.AF_UNIX))
                client.connect(str(path))
            for method, parameters in calls:
                call = {"method": f"org.funfair.{method}", "parameters": parameters}
                client.sendall(json.dumps(call).encode() + b"\0")
            return client

        yield send


def answers(client):
    replies = client.recv(65536, socket.MSG_DONTWAIT).split(b"\0")[:-1]
    return [json.loads(reply)["parameters"].get("message", "done") for reply in replies]


def never_played(rig):
    return (rig.phase, rig.status["last_result"]) == ("idle", None)


CANCELLED = "a stop has cancelled this request"


@pytest.mark.parametrize("stop", [STOP, ("control.Press", {"button": "Stop"})])
@pytest.mark.parametrize("stop_connects_first", [True, False])
@pytest.mark.parametrize(
    "start",
    [
        START,
        ("control.Press", {"button": "start"}),
        ("sim.Set", {"device": "buttons", "value": {"start": True}}),
    ],
)
def test_a_stop_cancels_what_lies_unread_in_another_socket(
    rig, send, start, stop, stop_connects_first
):
    stopper = send() if stop_connects_first else None
    starter = send(start)
    stopper = send(stop, client=stopper)
    rig.wait(1)
    assert (answers(starter), answers(stopper)) == ([CANCELLED], ["done"])
    assert never_played(rig)


def test_a_stop_overtakes_earlier_calls_on_its_own_connection_but_spares_later_ones(rig, send):
    client = send(("control.Press", {"button": "start", "seconds": 10}), START, STOP, START)
    rig.wait(1)
    assert answers(client) == [CANCELLED, CANCELLED, "done", "done"]
    assert (rig.phase, rig.status["last_result"]) == ("playing", None)


def test_a_stop_does_not_cancel_letting_go(rig, send):
    rig.set("buttons", start=True)
    client = send(("sim.Set", {"device": "buttons", "value": {"start": False}}))
    send(STOP)
    rig.wait(1)
    assert answers(client) == ["done"]


def test_the_stop_button_cancels_calls_that_wait_their_turn(rig, send):
    client = send(("control.Press", {"button": "red", "seconds": 5}), START)
    rig.wait(1)
    rig.press("stop")
    rig.wait(5)
    assert answers(client) == ["done", CANCELLED]


@pytest.mark.parametrize("crowd", [MOST_CLIENTS, 3 * MOST_CLIENTS])
def test_a_crowd_of_clients_does_not_keep_a_stop_out(rig, send, crowd):
    rig.do("start")
    for _ in range(crowd):
        send()
        rig.wait()
    client = send(STOP)
    rig.wait(0.1)
    assert (answers(client), rig.phase) == (["done"], "idle")


def test_a_stop_outlasts_a_stalled_game_with_a_full_queue(rig, send):
    rig.do("start")
    with stalled(rig):
        for priority in (0, 1):
            while rig.cabinet.game.thread.post(lambda: None, priority):
                pass
        client = send(STOP)
        rig.wait(60)
        assert answers(client) == ["done"]
    assert (rig.phase, rig.status["last_result"]["outcome"]) == ("idle", "stopped")


@pytest.mark.parametrize("by_button", [True, False])
def test_a_stop_cancels_queued_presses_and_commands(rig, by_button):
    game = rig.cabinet.game
    with stalled(rig):
        rig.press("start")
        asked = [game.request(Engine.start), game.press("start", 0.1), game.lend("buzzer", print)]
        rig.press("stop") if by_button else game.stop()
    assert [str(each.exception(0)) for each in asked] == [CANCELLED] * 3
    assert never_played(rig)


def test_a_press_that_was_still_being_debounced_is_cancelled(rig):
    rig.cabinet.game.stop()
    rig.wait(0.02)
    rig.cabinet.game.post_event(Press("start"))
    rig.wait(1)
    assert never_played(rig)


def test_holding_start_stops_a_stalled_game_where_there_is_no_stop_button(tmp_path):
    config = tmp_path / "one-button.toml"
    config.write_text(re.sub(r"(?m)^stop =.*", "", (CONFIGS / "maze.toml").read_text()))
    with Rig(tmp_path, config) as rig:
        assert "stop" not in rig.cabinet.config.setup.wiring.buttons
        rig.do("start")
        rig.wait(1)
        with stalled(rig):
            rig.press("start", 2.5)
        assert rig.status["last_result"]["outcome"] == "stopped"


def test_a_stop_is_taken_while_the_engine_is_closed(rig):
    game = rig.cabinet.game
    game.close("reloading")
    assert rig.result_of(game.stop()) is None
    with pytest.raises(WrongPhaseError, match="reloading"):
        rig.do("start")


def test_a_self_test_that_outlives_a_reload_cannot_touch_the_next_play(rig):
    game = rig.cabinet.game
    rig.result_of(game.lend("buzzer", tap := lambda *_: None))
    game.close("reloading")
    rig.result_of(game.take_back(tap))
    assert rig.screen == "blank"
    rig.result_of(rig.cabinet.open())
    rig.do("start")
    play = rig.game
    rig.result_of(game.take_back(tap))
    assert (rig.phase, rig.game) == ("playing", play)


@pytest.mark.parametrize("error", [TimeoutError(), WrongPhaseError(), KeyError()])
def test_no_error_on_the_socket_is_without_words(error):
    assert as_varlink_error(error).parameters["message"]
