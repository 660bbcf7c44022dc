"""Runs inside MPF: says when it is ready, then times switches injected from another thread."""

import json
import random
import sys
import threading
import time

from mpf.core.custom_code import CustomCode

PRESSES = 60


class Edges(CustomCode):
    def on_load(self):
        self.heard_at = []
        self.machine.events.add_handler("mode_attract_started", self.ready)
        self.machine.switch_controller.add_switch_handler("s_red", self.heard)

    def heard(self):
        self.heard_at.append(time.perf_counter())

    def ready(self, **kwargs):
        print("is ready", file=sys.stderr, flush=True)
        threading.Thread(target=self.press, daemon=True).start()

    def press(self):
        switch = self.machine.switch_controller.process_switch
        pressed_at = []
        for _ in range(PRESSES):
            for state in (0, 1):
                time.sleep(random.uniform(0.025, 0.04))
                began = time.perf_counter()
                self.machine.clock.loop.call_soon_threadsafe(switch, "s_red", state, True)
            pressed_at.append(began)
        time.sleep(0.1)
        delays = [heard - pressed for pressed, heard in zip(pressed_at, self.heard_at, strict=True)]
        print("samples", json.dumps({"edge": delays}), file=sys.stderr, flush=True)
