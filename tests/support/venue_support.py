"""Cabinets on the fake clock, with their real sockets and bridges, all in the test's own thread."""

import asyncio
import contextlib
import json
import time
from collections import deque

from funfair.daemon.cabinet.workshop import Workshop
from funfair.daemon.control import listener
from funfair.daemon.control.methods import ControlMethods
from funfair.daemon.control.server import Server
from funfair.daemon.control.venue_methods import VenueMethods
from funfair.daemon.mqtt.bridge import Bridge
from funfair.daemon.mqtt.broker import Broker
from funfair.daemon.mqtt.survey import survey

from live import PATIENCE_SECONDS
from mosquitto_support import Listener
from rig import FakeTime, Rig


class Member:
    """A cabinet and its bridge. `shown` is what the bridge last gave to attract mode."""

    def __init__(self, venue, name, folder, config):
        self.name, self.folder, self.config = name, folder, config
        self.time = FakeTime()
        self.shown = []
        self.frozen = False
        self.rig = self.bridge = None
        self._venue = venue

    def start_daemon(self):
        self.rig = Rig(self.folder, self.config, f'name="{self.name}"', time=self.time)
        cabinet = self.rig.cabinet
        self.shown = []
        self._listener = listener.Listener(self.folder / "control.sock")
        control = ControlMethods(cabinet, Workshop(cabinet), deque(), lambda: None)
        venue = VenueMethods(self._show, cabinet.set_venue_problems)
        Server(self._listener.socket, [control, venue], self.time).start()

    def end_daemon(self):
        if self.rig:
            self.rig.cabinet.scores.close()
            self.time.close()
            self._listener.close()
        self.rig = None

    def start_bridge(self, broker=None):
        bridge = Bridge(broker or self._venue.broker, self.folder / "control.sock", self.folder)
        self.bridge = self._venue.loop.create_task(bridge.run())

    def end_bridge(self):
        bridge, self.bridge = self.bridge, None
        if bridge:
            bridge.cancel()
            self._venue.until(bridge.done)
            with contextlib.suppress(asyncio.CancelledError):
                bridge.result()

    def play(self, score, player=None, game="maze"):
        self.time.wait(1)
        self.rig.cabinet.scores.add(game, "won", score, 30, player)
        self.time.wait()

    def _show(self, scores):
        self.shown = [(each.game, each.score, each.player, each.cabinet) for each in scores]


class Venue:
    """Nothing moves but in `until` and `run`."""

    def __init__(self, folder, mosquitto):
        self.mosquitto = mosquitto
        self.wall = FakeTime().wall()  # the bridges' clock
        self.broker = Broker.at(mosquitto.address)
        self.loop = asyncio.new_event_loop()
        self._folder = folder
        self._members = []
        self._listeners = contextlib.ExitStack()

    def add(self, name, config="maze", joined=True):
        self._members.append(
            member := Member(self, name, self._folder / str(len(self._members)), config)
        )
        member.start_daemon()
        if joined:
            member.start_bridge()
            self.until(lambda: self.cabinet(name).get("online"))
        return member

    def listen(self, topics="#"):
        return self._listeners.enter_context(Listener(self.mosquitto, topics))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            assert time.monotonic() < deadline, "still not so"
            self.loop.run_until_complete(asyncio.sleep(0.002))
            for member in self._members:
                if member.bridge and member.bridge.done():
                    member.bridge.result()
                if not member.frozen:
                    member.time.wait(0.02)
        return value

    def run(self, coroutine):
        task = self.loop.create_task(coroutine)
        self.until(task.done)
        return task.result()

    def survey(self):
        return json.loads(json.dumps(self.run(survey(self.broker))))

    def cabinet(self, name):
        return next((each for each in self.survey()["cabinets"] if each["name"] == name), {})

    def scores(self):
        return [(s["game"], s["score"], s["player"], s["cabinet"]) for s in self.survey()["scores"]]

    def close(self):
        for member in self._members:
            member.frozen = False
            member.end_bridge()
            member.end_daemon()
        self._listeners.close()
        self.loop.close()
