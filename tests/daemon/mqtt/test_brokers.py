"""Brokers that are not Mosquitto, as models of what they put on the wire."""

import asyncio
import contextlib

import pytest

from funfair.daemon.mqtt import session
from funfair.daemon.mqtt.broker import Broker, BrokerError
from funfair.daemon.mqtt.survey import survey

CONNECT, SUBSCRIBE, UNSUBSCRIBE = 1, 8, 10


def survey_of(connack, late_names=()):
    """The broker holds its retained messages back until it has answered all of the subscribing."""

    def publish(writer, name):
        topic = f"funfair/{name}/availability".encode()
        body = len(topic).to_bytes(2) + topic + b"\0online"
        writer.write(bytes([0x31, len(body)]) + body)

    async def serve(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(EOFError, ConnectionError):
            while connack:
                first, length = await reader.readexactly(2)
                kind, body = first >> 4, await reader.readexactly(length)
                if kind == CONNECT:
                    writer.write(bytes.fromhex(connack))
                elif kind in (SUBSCRIBE, UNSUBSCRIBE):
                    writer.write(bytes([(kind + 1) << 4, 4]) + body[:2] + bytes(2))
                if kind == UNSUBSCRIBE and b"plays/never" in body:
                    for number, name in enumerate(late_names, 1):
                        asyncio.get_running_loop().call_later(0.01 * number, publish, writer, name)

    async def visit():
        async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
            return await survey(Broker("127.0.0.1", server.sockets[0].getsockname()[1]))

    return asyncio.run(visit())


@pytest.mark.parametrize(
    ("connack", "cure"),
    [
        ("20 02 00 01", "must speak MQTT 5"),
        ("20 03 00 84 00", "must speak MQTT 5"),
        ("", "check that it speaks MQTT 5"),
        ("20 03 00 86 00", "check the user"),
        ("20 03 00 89 00", r"Server busy\); its own log"),
        ("20 03 00 9A 00", "turn on its retained messages"),
    ],
)
def test_a_refusal_has_its_own_cure(connack, cure):
    with pytest.raises(BrokerError, match=cure):
        survey_of(connack)


def test_retained_messages_that_come_late_as_on_emqx(monkeypatch):
    monkeypatch.setattr(session, "QUIET_SECONDS", 0.3)
    found = survey_of("20 03 00 00 00", ["east", "west"])
    assert [cabinet["name"] for cabinet in found["cabinets"]] == ["east", "west"]
