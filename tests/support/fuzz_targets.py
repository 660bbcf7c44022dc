"""What the fuzzer feeds. Each target takes any bytes, and raises only if it has found a fault."""

import atexit
import contextlib
import functools
import json
import tempfile
from collections import deque
from concurrent.futures import Future
from pathlib import Path
from random import Random
from types import SimpleNamespace

from funfair.daemon.cabinet.workshop import Workshop
from funfair.daemon.control.errors import as_varlink_error
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.sim_methods import SimMethods
from funfair.daemon.control.varlink import CallReader, Feed, Router, VarlinkError, encode
from funfair.daemon.tools.replay import RecordingError, parse_recording, replay
from funfair.drivers.core.driver import OK, Health
from funfair.drivers.link.dialect import Dialect
from funfair.drivers.link.endpoint import Endpoint
from funfair.drivers.link.packets import Command, Packet, PacketReader, with_token
from funfair.drivers.radio import xbee_frames
from funfair.drivers.sound.yx5300_frames import Frame

import file_fuzz_support
import venue_fuzz_support
from bots import BOTS
from rig import Parts, Rig

GUESS = Packet(Command.GUESS, 1, bytes([1, 2, 3, 4]))
TUG = "tug", {"pull": [range(1000), range(-5, 6)], "fall": []}
# Only an MP3 module can take back its word that the card is out.
SETTLED = OK, Health("down", "its card was taken out")


def pieces(data):
    return data.split(b"||")[:20]


def link(data):
    _link(data, "mastermind")
    _link(data, *TUG)


def _link(data, game, messages=None):
    reader, now, sent = PacketReader(), [0.0], []
    owner = SimpleNamespace(transmit=sent.append, peer_waiting=id, tell=lambda *_: None)
    endpoint = Endpoint(owner, lambda: now[0], Random(0))
    endpoint.join(1, game, False, messages)
    found = []
    for piece in pieces(data):
        endpoint.advance()
        for packet in reader.feed(piece):
            found.append(packet)
            endpoint.receive(packet)
            endpoint.answer(packet.number % 2)
        now[0] += 1
    assert found == PacketReader().feed(b"".join(pieces(data)))
    assert GUESS in reader.feed(GUESS.encode())
    assert all(packet.in_range for packet in sent)


def link_seeds():
    number = Random(0).randrange(1 << 16)
    meeting = [with_token(Command.MASTERMIND, 0, 5), with_token(Command.ACK, number, 5), GUESS]
    yield b"||".join(packet.encode() for packet in meeting)
    tug = Dialect(*TUG)
    command, payload = tug.encode("pull", (300, -2))
    meeting = [*tug.introduction(0), tug.discovery(0, 5), meeting[1], Packet(command, 1, payload)]
    yield b"||".join(packet.encode() for packet in meeting)


def _babble(device, table, data, framed, begin):
    """The chip says each piece as it is, and then wrapped so that it passes the checksum."""
    with Parts(**{device: table}) as parts:
        driver = parts.drivers[device]
        driver.listen(True)
        begin(driver)
        for piece in pieces(data):
            parts.models[device].send(piece + framed(piece))
            parts.wait(0.05)
            assert "the driver failed" not in (driver.health.cause or "")
        parts.until(lambda: driver.health in SETTLED, 15, step=0.5)


def xbee(data):
    mode = 1 + len(data) % 2
    framed = functools.partial(xbee_frames.encode, api_mode=mode)
    _babble("radio", {"api_mode": mode}, data, framed, lambda radio: radio.sign_on(6))


def xbee_seeds():
    yield bytes.fromhex("81AF0628002300 7C7C 890101 7C7C 880141500001 7C7C 8A00")


def mp3(data):
    def framed(piece):
        return Frame(sum(piece[:1]), int.from_bytes(piece[1:3], "big")).encode()

    _babble("mp3", {}, data, framed, lambda module: module.play(1, loop=True))


def mp3_seeds():
    yield bytes.fromhex("3D0001 7C7C 400006 7C7C 3F0002 7C7C 420201 7C7C 3B0002")


class _SimWithoutHangs(SimMethods):
    def fault(self, device: str, kind: str) -> None:
        """On the fake clock, a hang would stop the fuzzer itself."""


@functools.cache
def _cabinet_behind_a_router():
    """One for all inputs, since building it takes a hundred times as long as a call."""
    state = tempfile.TemporaryDirectory()
    atexit.register(state.cleanup)
    rig = Rig(Path(state.name))
    control = ControlMethods(rig.cabinet, Workshop(rig.cabinet), deque(), lambda: None)
    return rig, Router([control, _SimWithoutHangs(rig.cabinet)])


def varlink(data):
    reader = CallReader()
    reader.pending += data
    with contextlib.suppress(VarlinkError):  # the client is dropped
        while call := reader.next_call():
            assert b"the log has more" not in _reply(*_cabinet_behind_a_router(), call)


def _reply(rig, router, call):
    try:
        answer = router.call(call)
        if isinstance(answer, Future):
            rig.until(answer.done, 11, step=0.5)
            answer = answer.result()
        return encode(answer.news() if isinstance(answer, Feed) else answer)
    except Exception as error:
        return as_varlink_error(error).reply()


def varlink_seeds():
    for method, parameters in (
        ("varlink.service.GetInterfaceDescription", {"interface": "org.funfair.sim"}),
        ("funfair.control.Select", {"game": "simon"}),
        ("funfair.control.Press", {"button": "start", "seconds": 0.1}),
        ("funfair.control.Scores", {"game": "maze", "limit": 5}),
        ("funfair.control.Screenshot", {"display": "matrix"}),
        ("funfair.sim.Set", {"device": "accelerometer", "value": {"x": 0.3}}),
        ("funfair.sim.Set", {"device": "card_reader", "value": {"code": 12}}),
        ("funfair.sim.Set", {"device": "touch", "value": {"x": 40, "y": 120}}),
        ("funfair.sim.Set", {"device": "sticks", "value": {"speed": 1}}),
        ("funfair.sim.Set", {"device": "light", "value": {"lux": 800}}),
    ):
        yield json.dumps({"method": f"org.{method}", "parameters": parameters}).encode() + b"\0"


def recording(data):
    with contextlib.suppress(RecordingError):
        replay(parse_recording(data.decode(errors="replace")))


def recording_seeds():
    for game in BOTS:
        with tempfile.TemporaryDirectory() as state, Rig(Path(state), "funfair") as rig:
            rig.do("select", game)
            rig.do("start")
            rig.press("red", 0.01)
            for command in ("pause", "resume", "stop"):
                rig.do(command)
            yield next(Path(state).glob("recordings/*")).read_bytes()


TARGETS = {
    "link": (link, link_seeds),
    "xbee": (xbee, xbee_seeds),
    "mp3": (mp3, mp3_seeds),
    "varlink": (varlink, varlink_seeds),
    "recording": (recording, recording_seeds),
    **venue_fuzz_support.TARGETS,
    **file_fuzz_support.TARGETS,
}
