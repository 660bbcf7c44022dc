"""One connection to a broker: paho-mqtt, driven by asyncio.

A lost connection ends the session, and what was in flight goes with it. paho would send that again
by itself, even a play that the broker had taken already.
"""

import asyncio
import contextlib
import logging
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from funfair.daemon.mqtt.broker import PASSWORD_VARIABLE, Broker, BrokerError

log = logging.getLogger(__name__)

# The broker sends the will after one and a half of these, and Mosquitto looks every 5 s.
KEEPALIVE_SECONDS = 10
LARGEST_PACKET = 4 * 1024 * 1024  # the broker drops a larger one, which would fill a Pi's memory
CONNECT = 0  # stands for a packet's number, which CONNECT lacks
QUIET_SECONDS = 1.0  # this long after the last retained message, no more are expected

_CHECK_LOGIN = f"check the user and {PASSWORD_VARIABLE}"
_CURES = {
    "Bad user name or password": _CHECK_LOGIN,
    "Not authorized": _CHECK_LOGIN,
    "Unsupported protocol version": "it must speak MQTT 5, as Mosquitto does from version 1.6",
    "Retain not supported": "turn on its retained messages",
    "QoS not supported": "let it take messages of QoS 1",
}


def new_client_id() -> str:
    """Two clients with one id throw each other off, so it comes from nothing on a cloned card."""
    return f"funfair-{secrets.token_hex(7)}"


class Delivery(NamedTuple):
    topic: str
    payload: bytes
    retained: bool


class Session:
    """Whatever waits for the broker raises `BrokerError` once the connection is lost."""

    def __init__(self, broker: Broker, client_id: str) -> None:
        self._broker = broker
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[int, asyncio.Future[ReasonCode | None]] = {}
        self._why_lost: str | None = None
        self._lost = asyncio.Event()
        self._refused_topics: set[str] = set()
        self._farewell = "Normal disconnection"
        client = self._client = Client(CallbackAPIVersion.VERSION2, client_id, protocol=MQTTv5)
        client.on_connect = lambda _c, _u, _flags, reason, _p: self._answered(CONNECT, reason)
        client.on_publish = lambda _c, _u, number, reason, _p: self._answered(number, reason)
        client.on_subscribe = lambda _c, _u, number, reasons, _p: self._answered(number, reasons[0])
        client.on_unsubscribe = lambda _c, _u, number, _reasons, _p: self._answered(number, None)
        client.on_disconnect = lambda _c, _u, _flags, reason, _p: self._disconnected(reason)
        if broker.user:
            client.username_pw_set(broker.user, broker.password)
        if broker.tls:
            client.tls_set_context(broker.tls)

    def set_will(self, topic: str, payload: bytes) -> None:
        """Before connecting. It is published however the session ends, unless it is revoked."""
        self._client.will_set(topic, payload, qos=1, retain=True)
        self._farewell = "Disconnect with will message"

    def revoke_will(self) -> None:
        self._farewell = "Normal disconnection"

    @contextlib.asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        await self._open_socket()
        keeping_alive = asyncio.create_task(self._keep_alive())
        try:
            if refusal := await self._answer_to(CONNECT):
                raise BrokerError(
                    f"the broker at {self._broker} refuses this client ({refusal}); "
                    + _CURES.get(str(refusal), "its own log may say why")
                )
            yield
        finally:
            keeping_alive.cancel()
            self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, self._farewell))
            self._client.loop_write()
            if unclosed := self._client.socket():  # a frozen broker takes no farewell
                self._unwatch(unclosed)
                unclosed.close()

    async def until_lost(self) -> None:
        await self._lost.wait()
        raise BrokerError(self._why_lost)

    async def retain(self, topic: str, payload: bytes, seconds: int | None = None) -> bool:
        """Publish, for the broker to keep. Returns whether it did. An empty payload deletes."""
        properties = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
        if seconds:
            properties.MessageExpiryInterval = seconds
        sent = self._client.publish(topic, payload, qos=1, retain=True, properties=properties)
        refusal = await self._answer_to(sent.mid)
        if refusal and topic not in self._refused_topics:
            self._refused_topics.add(topic)
            log.error("the broker refuses %s (%s); see its acl_file", topic, refusal)
        return not refusal

    async def subscribe(
        self, topics: str, on_message: Callable[[Delivery], object], retained: bool = True
    ) -> None:
        """Our own messages never come back. Retained ones may still be on their way: see `read`."""

        def deliver(_client: Client, _data: object, message: MQTTMessage) -> None:
            on_message(Delivery(message.topic, bytes(message.payload), message.retain))

        self._client.message_callback_add(topics, deliver)
        options = SubscribeOptions(
            noLocal=True,
            retainAsPublished=True,
            retainHandling=(
                SubscribeOptions.RETAIN_SEND_ON_SUBSCRIBE
                if retained
                else SubscribeOptions.RETAIN_DO_NOT_SEND
            ),
        )
        if refusal := await self._answer_to(self._client.subscribe(topics, options=options)[1]):
            raise BrokerError(f"the broker refuses to share {topics} ({refusal}); see its acl_file")
        # Mosquitto sends all the retained messages before its next answer.
        await self._answer_to(self._client.unsubscribe(f"{topics.rstrip('#')}/never")[1])

    async def read(self, *filters: str) -> dict[str, bytes]:
        """What the broker has retained, by topic.

        MQTT does not mark the last retained message, and EMQX sends them even after later answers.
        So this waits until it has every topic that it asked for, or no new one has come for a time.
        """
        found: dict[str, bytes] = {}
        grown = asyncio.Event()

        def note(message: Delivery) -> None:
            if message.topic not in found:
                grown.set()
            found[message.topic] = message.payload

        for topics in filters:  # one at a time, since Mosquitto queues only 1,000 messages
            await self.subscribe(topics, note)
        with contextlib.suppress(TimeoutError):
            while not found.keys() >= set(filters):
                grown.clear()
                await asyncio.wait_for(grown.wait(), QUIET_SECONDS)
        for topics in filters:
            await self._answer_to(self._client.unsubscribe(topics)[1])
            self._client.message_callback_remove(topics)
        return {topic: payload for topic, payload in found.items() if payload}

    async def _open_socket(self) -> None:
        client, broker = self._client, self._broker
        properties = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        properties.MaximumPacketSize = LARGEST_PACKET
        client.on_socket_register_write = lambda *_: None  # CONNECT waits for this loop
        try:
            await asyncio.to_thread(
                client.connect, broker.host, broker.port, KEEPALIVE_SECONDS, properties=properties
            )
        except ssl.SSLCertVerificationError as error:
            raise BrokerError(
                f"the certificate of the broker at {broker} is not trusted "
                f"({error.verify_message}); check --ca-file, the host's name and this clock"
            ) from error
        except OSError as error:
            over = " over TLS" if broker.tls else ""
            cause = error.strerror or error
            raise BrokerError(f"cannot reach the broker at {broker}{over}: {cause}") from error
        opened: Any = client.socket()
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        loop = self._loop

        def has_written_all(*_: object) -> None:
            loop.remove_writer(opened)

        client.on_socket_register_write = lambda *_: loop.add_writer(opened, client.loop_write)
        client.on_socket_unregister_write = has_written_all
        client.on_socket_close = lambda *_: self._unwatch(opened)
        loop.add_reader(opened, self._read)
        loop.add_writer(opened, client.loop_write)

    def _unwatch(self, closing: Any) -> None:
        self._loop.remove_reader(closing)
        self._loop.remove_writer(closing)

    def _read(self) -> None:
        self._client.loop_read()
        # TLS may hold more than was asked for, and the socket does not show that.
        while isinstance(opened := self._client.socket(), ssl.SSLSocket) and opened.pending():
            self._client.loop_read()

    async def _keep_alive(self) -> None:
        while True:
            await asyncio.sleep(KEEPALIVE_SECONDS / 10)
            self._client.loop_misc()

    async def _answer_to(self, number: int | None) -> ReasonCode | None:
        """The broker's reason, if it refuses the packet."""
        if self._why_lost or number is None:
            raise BrokerError(self._why_lost)
        self._waiting[number] = self._loop.create_future()
        try:
            return await self._waiting[number]
        finally:
            del self._waiting[number]

    def _answered(self, number: int, reason: ReasonCode | None) -> None:
        if (answer := self._waiting.get(number)) and not answer.done():
            answer.set_result(reason if reason is not None and reason.is_failure else None)

    def _disconnected(self, reason: ReasonCode) -> None:
        if reason == "Keep alive timeout":
            what = "does not answer"
        elif CONNECT in self._waiting:
            wants_tls = "" if self._broker.tls else "if it wants TLS, give --tls or --ca-file; "
            what = f"hung up at once; {wants_tls}check that it speaks MQTT 5"
        else:
            what = "has closed the connection"
        self._why_lost = self._why_lost or f"the broker at {self._broker} {what}"
        self._lost.set()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(BrokerError(self._why_lost))
