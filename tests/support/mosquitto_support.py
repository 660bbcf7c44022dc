"""The real Mosquitto on loopback, and a client that hears what it sends."""

import getpass
import signal
import socket
import subprocess
import time

from paho.mqtt.client import Client, MQTTv311
from paho.mqtt.enums import CallbackAPIVersion

from funfair.daemon.demo.local_broker import find_mosquitto

from live import PATIENCE_SECONDS, until


class Mosquitto:
    """It keeps nothing on disk, so each `start` is one with nothing retained."""

    def __init__(self, folder, *settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self._config = folder / "mosquitto.conf"
        lines = [f"user {getpass.getuser()}", "log_dest none", f"listener {self.port} 127.0.0.1"]
        self._config.write_text("\n".join([*lines, *(settings or ["allow_anonymous true"]), ""]))

    def start(self):
        self.process = subprocess.Popen([find_mosquitto(), "-c", self._config])
        until(self._listens)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    __enter__ = start

    def __exit__(self, *_):
        self.kill()

    def _listens(self):
        assert self.process.poll() is None, "Mosquitto has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Listener:
    """Speaks MQTT 3.1.1, as most clients do. `heard` has a time, a topic and a payload for each."""

    def __init__(self, mosquitto, topics="#"):
        self.heard = []
        subscribed = []
        client = self._client = Client(
            CallbackAPIVersion.VERSION2, protocol=MQTTv311, reconnect_on_failure=False
        )
        client.on_subscribe = lambda *_: subscribed.append(True)
        client.on_message = lambda _client, _data, message: self.heard.append(
            (time.perf_counter(), message.topic, bytes(message.payload))
        )
        client.connect("127.0.0.1", mosquitto.port)
        client.subscribe(topics, qos=1)
        client.loop_start()
        until(lambda: subscribed)

    def on(self, topic):
        return [payload for _, heard_on, payload in self.heard.copy() if heard_on == topic]

    def last(self, topic):
        return next(reversed(self.on(topic)), None)

    def publish(self, topic, payload, retain=False):
        self._client.publish(topic, payload, 1, retain).wait_for_publish(PATIENCE_SECONDS)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
        self._client.loop_stop()
