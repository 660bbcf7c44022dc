"""Clients that misbehave."""

import contextlib
import json
import socket
import threading


def call(method, **message):
    return json.dumps({"method": f"org.funfair.control.{method}", **message}).encode() + b"\0"


def flood(client, chance, done):
    while not done.is_set():
        client.sendall(call("Status") * 50)
        client.recv(1 << 20)


def flood_without_reading(client, chance, done):
    while not done.is_set():
        client.sendall(call("Screenshot", parameters={"display": "matrix"}) * 50)


def stall_a_stream(client, chance, done):
    client.sendall(call(chance.choice(["Watch", "Outputs"]), more=True))
    done.wait()


def stall_in_mid_call(client, chance, done):
    client.sendall(call("Status")[:20])
    done.wait()


def send_garbage(client, chance, done):
    client.sendall(chance.choice([b"", b"{"]) + chance.randbytes(chance.choice([10, 100_000])))
    client.recv(4096)


def hang_up_at_once(client, chance, done):
    client.sendall(call("History"))


HABITS = (
    flood,
    flood_without_reading,
    stall_a_stream,
    stall_in_mid_call,
    send_garbage,
    hang_up_at_once,
)


class Pests:
    """A few of them, until `end`."""

    def __init__(self, path, chance):
        self._done = threading.Event()
        self._threads = [
            threading.Thread(target=self._pester, args=(path, habit, chance))
            for habit in chance.choices(HABITS, k=4)
        ]
        for thread in self._threads:
            thread.start()

    def end(self):
        self._done.set()
        for thread in self._threads:
            thread.join()

    def _pester(self, path, habit, chance):
        with socket.socket(socket.AF_UNIX) as client, contextlib.suppress(OSError):
            client.settimeout(1)
            client.connect(str(path))
            habit(client, chance, self._done)
