"""A game that calls every output at any time, in any phase. The soak plays it too."""

import contextlib
import inspect
from functools import partial

from funfair.games.core.ports import LoadPort
from funfair.games.engine.output_set import port_of
from funfair.games.kit import Canvas, Game, Needs, air, booth, tune


def other_loads(wiring):
    loads = (name for name in wiring.devices if issubclass(port_of(name, wiring), LoadPort))
    return sorted(set(loads) - {"pump", "valve"})


class Careless(Game):
    title = "Careless"

    @classmethod
    def needs(cls, settings, wiring):
        uses = ("matrix", "digits", "buzzer", "mp3")
        return Needs(devices=("pump", "valve", *other_loads(wiring)), uses=uses)

    def start(self):
        stage = self.stage
        self.pump, self.valve = stage.output("pump"), stage.output("valve")
        self.calls = 0
        # Each play has a temper of its own: some only pump, and some never stop.
        self.weights = [stage.random.choice([0, 0, 1, 10]) for _ in self.moves()]
        self.weights[0] += 1
        stage.every(stage.random.choice([0.05, 0.3, 2.0]), self.act, runs_on=True)
        stage.every(stage.random.choice([0.05, 0.05, 0.05, 0.4]), self.pump.renew, runs_on=True)
        stage.after(stage.random.uniform(5, 60), lambda: stage.finish("done", self.calls))
        for name in other_loads(stage.wiring):
            period = stage.random.choice([0.03, 0.4])
            stage.every(period, partial(self.misuse, stage.output(name)), runs_on=True)
        for name, kind in stage.wiring.types:
            if kind in ("servo", "strip") and stage.random.random() < 0.7:
                misuse = self.swing if kind == "servo" else self.dazzle
                stage.every(0.1, partial(misuse, name), runs_on=True)
        self.inflate()

    show_title = show_demo = show_help = start

    def handle(self, event):
        if isinstance(event, air.StrokeEnded) and event.percent:
            self.act()

    handle_on_title = handle

    def pause(self):
        self.inflate()

    resume = stop = pause

    def details(self):
        return {"calls": self.calls}

    def inflate(self):
        self.pump.inflate(self.calls, *self.amount())

    def amount(self):
        choice = self.stage.random.choice
        return choice([0, 1, 20, 90, 1000]), choice([1, 100, 255, 255])

    def act(self):
        self.calls += 1
        self.stage.random.choices(self.moves(), self.weights)[0]()

    def moves(self):
        stage = self.stage
        radio = stage.output("radio")
        return [
            self.inflate,
            lambda: self.valve.deflate(self.calls, *self.amount()),
            self.valve.vent,
            self.valve.stop,
            self.pump.stop,
            lambda: self.pump.mark_burst(False),
            lambda: stage.matrix.show(Canvas(stage.wiring.matrix_size).image),
            lambda: (stage.digits.show(str(self.calls)), stage.leds.show("red"), stage.lcd.clear()),
            lambda: (stage.buzzer.play(tune("C5")), stage.mp3.play(1)),
            lambda: (radio.steer(7, 0), stage.output("link").quit()),
            lambda: stage.random.random() < 0.02 and stage.pause("for no reason"),
        ]

    def misuse(self, port):
        """Call any of its methods, with any numbers."""
        choice = self.stage.random.choice
        call = getattr(port, choice([name for name in dir(port) if name[0] != "_"]))
        with contextlib.suppress(ValueError):
            call(*(choice([0, 0.01, 0.04, 1, 3, 100]) for _ in inspect.signature(call).parameters))

    def swing(self, name):
        self.stage.device(name, booth.Servo).move(self.stage.random.uniform(-400, 400))

    def dazzle(self, name):
        choice = self.stage.random.choice
        colour = choice([(255, 255, 255), tuple(self.stage.random.randbytes(3))])
        self.stage.device(name, booth.Strip).show([colour] * choice([0, 1, 60, 5000]))
