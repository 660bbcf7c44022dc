"""A simulated dispenser. `funfair sim set NAME tickets=0` empties it."""

from funfair.drivers.kit.sim import Input, LoadModel, World, parse
from ticket_dispenser.driver import DispenserSettings

TICKET_SECONDS = 0.25
NOTCH_SECONDS = 0.03


class Roll(Input):
    tickets: int


class DispenserModel(LoadModel):
    def __init__(self, settings: DispenserSettings, world: World) -> None:
        super().__init__(settings, world)
        self._notch = world.wire(settings.notch_pin, self)
        self._left, self._paid = 1000, 0
        self._next = None

    def set(self, value: dict) -> None:
        self._left = parse(value, Roll).tickets
        if self._left:
            self._pass_a_notch()  # as the new roll is pulled through

    def get(self) -> dict:
        return {**super().get(), "tickets": self._left, "paid": self._paid}

    def switched(self, on: bool) -> None:
        if self._next:
            self._next.cancel()
        if on:
            self._next = self.world.thread.call_later(TICKET_SECONDS, self._feed)

    def _feed(self) -> None:
        if self._left > 0:
            self._left, self._paid = self._left - 1, self._paid + 1
            self._pass_a_notch()
        self.switched(self.on)

    def _pass_a_notch(self) -> None:
        self._notch.ground(True)
        self.world.thread.call_later(NOTCH_SECONDS, lambda: self._notch.ground(False))
