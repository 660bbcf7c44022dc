"""Two cabinets on one fake clock, joined by their simulated serial ports."""

import socket

from funfair.drivers.link.packets import decode

from rig import FakeTime, Rig

COLOURS = ("red", "green", "yellow", "blue")
WIRING = """
[devices.buttons]
start = 7
select = 8
stop = 1
red = 0
green = 14
yellow = 15
blue = 18
[devices.matrix]
mapping = "adafruit-hat"
[devices.link]
[games.mastermind]
opponent = "link"
[games.simon]
opponent = "link"
step_seconds = 0.1
"""


def free_udp_ports(count):
    sockets = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(count)]
    for each in sockets:
        each.bind(("127.0.0.1", 0))
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def dial(digits):
    """The presses that turn Mastermind's entry from 0000 to these digits."""
    return [colour for colour, digit in zip(COLOURS, digits, strict=True) for _ in range(digit)]


class Pair:
    """`carry(data)` gives the (delay, bytes) that reach the other end for each packet."""

    def __init__(self, folder, game, *overrides):
        self.time = FakeTime()
        self.carry = lambda data: [(0, data)]
        self.packets = []
        self._folder, self._overrides = folder, (f"game={game}", *overrides)
        (folder / "pair.toml").write_text(WIRING)
        self.rigs = [None, None]
        self._threads = [[], []]
        self.restart(0)
        self.restart(1)

    def restart(self, index):
        """As after a power cut: the cabinet that was there says nothing more."""
        if self.rigs[index]:
            self.rigs[index].models["link"].far_end = lambda data: None
        for thread in self._threads[index]:
            thread.close()
        self.time.wait()
        before = len(self.time.gatekeepers)
        config, state = self._folder / "pair.toml", self._folder / f"state{index}"
        self.rigs[index] = rig = Rig(state, config, *self._overrides, time=self.time)
        self._threads[index] = self.time.gatekeepers[before:]
        rig.models["link"].far_end = lambda data: self._send(data, 1 - index)
        return rig

    def meet(self):
        """Start both, the first cabinet a little sooner, which gives it the first move."""
        for rig in self.rigs:
            rig.do("start")
            self.time.wait(0.6)
            if rig.details["state"] == "choosing":
                rig.press("select")
        self.time.until(lambda: all(rig.details["first"] is not None for rig in self.rigs), 15, 0.1)
        return self.rigs

    def _send(self, data, to):
        self.packets.append(decode(data))
        if rig := self.rigs[to]:
            for delay, copy in self.carry(data):
                model = rig.models["link"]
                model.world.thread.call_later(delay, lambda m=model, c=copy: m.send(c))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.time.close()
