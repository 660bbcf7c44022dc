"""The control socket of a live daemon, byte for byte."""

import asyncio
import contextlib
import json
import socket
import stat

import asyncvarlink
import pytest
import varlink

from funfair.daemon.client.blocking import Client, ClientError

from live import PATIENCE_SECONDS, Daemon, until

STATUS = b'{"method":"org.funfair.control.Status"}\0'


@pytest.fixture(scope="module")
def shared_daemon():
    with Daemon("maze") as daemon:
        yield daemon
        assert "Traceback" not in daemon.log


@pytest.fixture
def daemon(shared_daemon):
    shared_daemon.call("Stop")
    return shared_daemon


class Raw:
    def __init__(self, daemon):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(daemon.socket))
        self.socket.settimeout(PATIENCE_SECONDS)
        self._received = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def send(self, method, **message):
        self.socket.sendall(json.dumps({"method": method, **message}).encode() + b"\0")

    def reply(self):
        """None once the daemon has hung up."""
        while b"\0" not in self._received:
            if not (data := self.socket.recv(65536)):
                return None
            self._received += data
        message, _, self._received = self._received.partition(b"\0")
        return json.loads(message)


def test_the_varlink_package_introspects_and_calls_it(daemon):
    with varlink.Client(f"unix:{daemon.socket}") as client:
        names = client.get_interfaces()
        assert {"org.varlink.service", "org.funfair.control", "org.funfair.sim"} <= set(names)
        assert [client.get_interface(name).name for name in names] == names
        with client.open("org.funfair.control") as control:
            control.Start()
            assert control.Status()["phase"] == "playing"
            with pytest.raises(varlink.VarlinkError, match="WrongPhase"):
                control.Start()
            assert next(control.Watch(_more=True))["details"]["level"] == 1


def test_asyncvarlink_calls_it(daemon):
    async def status():
        protocol = asyncvarlink.VarlinkClientProtocol
        transport, client = await asyncvarlink.connect_unix_varlink(protocol, daemon.socket)
        with contextlib.closing(transport):
            reply = await client.call(
                asyncvarlink.VarlinkMethodCall("org.funfair.control.Status", {})
            )
        return reply[0].parameters

    assert asyncio.run(status())["game"] == "maze"


def assert_fits(value, kind, interface):
    match type(kind).__name__:
        case "_Struct":
            assert value.keys() <= kind.fields.keys()
            for name, field in kind.fields.items():
                assert_fits(value.get(name), field, interface)
        case "_Maybe" if value is not None:
            assert_fits(value, kind.element_type, interface)
        case "_Array":
            for each in value:
                assert_fits(each, kind.element_type, interface)
        case "_CustomType":
            assert_fits(value, interface.members[kind.name].type, interface)
        case "_Enum":
            assert value in kind.fields
        case "_Object":
            assert isinstance(value, dict)
        case "str" | "int" | "float" | "bool":
            assert type(value) is type(kind)


@pytest.mark.parametrize("method", ["Status", "Watch", "Outputs", "ListGames", "History"])
def test_replies_are_as_the_interface_declares(daemon, method):
    daemon.call("Start")
    daemon.call("Stop")
    text = "org.varlink.service.GetInterfaceDescription"
    with Raw(daemon) as raw:
        raw.send(text, parameters={"interface": "org.funfair.control"})
        interface = varlink.Interface(raw.reply()["parameters"]["description"])
    assert_fits(daemon.call(method), interface.members[method].out_type, interface)


def test_only_the_owner_and_the_group_may_connect(daemon):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660


def test_a_call_replies_once_it_has_taken_effect(daemon):
    for _ in range(10):
        steps = {"Start": "playing", "Pause": "paused", "Resume": "playing", "Stop": "idle"}
        for method, phase in steps.items():
            daemon.call(method)
            assert daemon.status()["phase"] == phase


@pytest.mark.parametrize(
    ("method", "parameters", "error"),
    [
        ("control.Resume", {}, "control.WrongPhase"),
        ("control.Select", {"game": "chess"}, "control.UnknownGame"),
        ("control.Scores", {"game": "' OR 1 --"}, "control.UnknownGame"),
        ("control.Select", {"game": "coach"}, "control.DeviceDown"),
        ("control.Screenshot", {"display": "lcd"}, "control.DeviceDown"),
        ("sim.Get", {"device": "pump"}, "control.NotSimulated"),
        ("control.Select", {}, "service.InvalidParameter"),
        ("control.Select", {"game": None}, "service.InvalidParameter"),
        ("control.Status", {"extra": 1}, "service.InvalidParameter"),
        ("control.SetVolume", {"volume": 31}, "service.InvalidParameter"),
        ("control.Press", {"button": "pink"}, "service.InvalidParameter"),
        ("control.Press", {"button": "red", "seconds": -1}, "service.InvalidParameter"),
        ("sim.Set", {"device": "buttons", "value": {"pink": True}}, "service.InvalidParameter"),
        ("sim.Set", {"device": "accelerometer", "value": {"x": "a"}}, "service.InvalidParameter"),
        ("sim.Fault", {"device": "mp3", "kind": "melt"}, "service.InvalidParameter"),
        ("control.Description", {}, "service.MethodNotFound"),
        ("other.Status", {}, "service.InterfaceNotFound"),
    ],
)
def test_a_refusal_has_a_name_and_keeps_the_connection(daemon, method, parameters, error):
    with pytest.raises(ClientError) as caught:
        daemon.call(method, **parameters)
    assert caught.value.name.endswith(error)
    assert daemon.status()["phase"] == "idle"


def test_calls_may_come_in_pieces_or_in_heaps_and_oneway_gets_no_reply(daemon):
    with Raw(daemon) as raw:
        raw.send("org.funfair.control.Start", oneway=True)
        for byte in STATUS:
            raw.socket.sendall(bytes([byte]))
        raw.socket.sendall(STATUS * 99)
        raw.socket.shutdown(socket.SHUT_WR)  # as socat does
        assert [reply["parameters"]["phase"] for reply in iter(raw.reply, None)] == [
            "playing"
        ] * 100


def test_a_watcher_hears_at_once_and_then_of_each_change(daemon):
    with Client(daemon.socket) as watcher:
        news = watcher.stream("control.Watch")
        assert next(news)["phase"] == "idle"
        daemon.call("SetVolume", volume=7)
        until(lambda: next(news)["volume"] == 7)
        daemon.call("Start")
        first = until(lambda: (status := next(news))["phase"] == "playing" and status)
        fifth = [next(news) for _ in range(5)][-1]
        assert fifth["uptime_seconds"] - first["uptime_seconds"] >= 0.45
    until(lambda: daemon.get("mp3")["volume"] == 7)


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"GET / HTTP/1.1\r\n", "NotVarlink"),
        (b"\0", "NotVarlink"),
        (b"{nope}\0", "NotVarlink"),
        (b'{"method": "\xff"}\0', "NotVarlink"),
        (b'{"method": 3}\0', "NotVarlink"),
        (b'{"method": "a.B", "parameters": {"a": ' + b"[" * 60_000 + b"\0", "NotVarlink"),
        (b'{"method": "' + b"a" * 70_000, "LimitExceeded"),
    ],
    ids=["http", "empty", "not json", "not utf-8", "not a call", "deep", "large"],
)
def test_a_client_that_breaks_the_rules_is_told_and_dropped(daemon, data, error):
    with Raw(daemon) as raw:
        raw.socket.sendall(data)
        assert raw.reply()["error"] == f"org.funfair.control.{error}"
        assert raw.reply() is None


def test_a_request_may_be_64_kib(daemon):
    with Raw(daemon) as raw:
        raw.socket.sendall(STATUS[:-1].ljust(65536) + b"\0")
        assert raw.reply()["parameters"]["game"] == "maze"


def test_the_65th_client_is_refused_until_one_leaves():
    def answer(raw):
        with contextlib.suppress(BrokenPipeError):
            raw.socket.sendall(STATUS)
        return raw.reply().get("error", "status")

    with Daemon("maze") as daemon, contextlib.ExitStack() as stack:
        clients = [stack.enter_context(Raw(daemon)) for _ in range(64)]
        assert list(map(answer, clients)) == ["status"] * 63 + ["org.funfair.control.LimitExceeded"]
        clients[0].socket.close()
        until(lambda: answer(stack.enter_context(Raw(daemon))) == "status")


def test_clients_that_never_read_hold_nothing_up(daemon):
    with Raw(daemon) as flooder, Raw(daemon) as watcher:
        watcher.send("org.funfair.control.Outputs", more=True)
        flooder.socket.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            while True:
                flooder.socket.send(STATUS * 1000)
        daemon.call("Start")
        frames = daemon.status()["performance"]["frames"]
        until(lambda: daemon.status()["performance"]["frames"] > frames + 30)
