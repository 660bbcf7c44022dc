"""The link to another cabinet, whichever way its packets travel."""

import math
from collections.abc import Iterable
from random import SystemRandom
from typing import ClassVar

from funfair.drivers.buses.gatekeeper import Gatekeeper, Job, Timer
from funfair.drivers.core.driver import Driver, Report, Steps
from funfair.drivers.core.operator import Operator
from funfair.drivers.link.endpoint import Endpoint, Waiting
from funfair.drivers.link.packets import Packet
from funfair.games.core.messages import Messages
from funfair.games.kit import peer

FAREWELL_SECONDS = 0.5


class PeerLink(Driver):
    """A transport adds `open`, `read` and `write`.

    The endpoint goes on while the port is down, to which that is only loss. So a game survives an
    adapter that is pulled out and put back.
    """

    waiting_report: ClassVar[type[peer.PeerWaiting]]
    advice: ClassVar[str]

    def __init__(self, bus: Gatekeeper, report: Report) -> None:
        super().__init__(bus, report)
        # Not from the seed: two cabinets may share one, and would draw the same tokens.
        self._endpoint = Endpoint(self, bus.now, SystemRandom())
        self._is_open = False
        self._alarm: Timer | None = None

    def open(self, on_readable: Job) -> None:
        raise NotImplementedError

    def read(self) -> Iterable[Packet]:
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    # What a game calls: `funfair.games.kit.peer.Peer`.

    def join(
        self, match: int, game: str, wants_first: bool, messages: Messages | None = None
    ) -> None:
        self._post(lambda: self._endpoint.join(match, game, wants_first, messages))

    def send(self, name: str, *values: int) -> None:
        self._post(lambda: self._endpoint.send(name, *values))

    def send_status(self, paused: bool) -> None:
        self._post(lambda: self._endpoint.send_status(paused))

    def answer(self, acted_on: bool) -> None:
        self._post(lambda: self._endpoint.answer(acted_on))

    def finish(self) -> None:
        self._post(self._endpoint.finish)

    def quit(self) -> None:
        self._post(self._endpoint.quit)

    # What the endpoint calls.

    def transmit(self, packet: Packet) -> None:
        if self._is_open:
            self._use_port(lambda: self.write(packet.encode()))

    def peer_waiting(self, waiting: Waiting | None) -> None:
        self.report(self.waiting_report(*waiting) if waiting else self.waiting_report())

    def tell(self, event: peer.MatchEvent) -> None:
        self.report(event)

    # What the daemon calls.

    def set_up(self) -> Steps:
        self._is_open = False
        self.open(self._receive)
        self._is_open = True
        return ()

    def end_play(self) -> None:
        self.quit()

    def leave_safe(self) -> Steps:
        until = self.bus.now() + FAREWELL_SECONDS
        while not self._endpoint.settled and self.bus.now() < until:
            yield 0.02
        self._is_open = False

    def view(self) -> dict[str, object]:
        waiting = self._endpoint.waiting
        return {"peer_waits_for": waiting and waiting.game}

    def self_test(self, operator: Operator) -> None:
        reply = operator.ask(
            "On the other cabinet, start a game against this one, and press Enter here. "
            "If there is no other cabinet, type skip."
        )
        if reply.strip().lower() == "skip":
            operator.say("The port is open; the way to another cabinet was not tested.")
            return
        if self._endpoint.waiting is None:
            advice = f"nothing came from the other cabinet; {self.advice}"
            operator.expect(self.waiting_report, advice, lambda waiting: bool(waiting.game), 5.0)
        operator.say("The other cabinet is heard. Test it too, for the way back.")

    def _post(self, job: Job) -> None:
        def run() -> None:
            job()
            self._advance()

        self.bus.post(run)

    def _receive(self) -> None:
        packets: list[Packet] = []
        self._use_port(lambda: packets.extend(self.read()))
        for packet in packets:
            self._endpoint.receive(packet)
        if packets:
            self._advance()

    def _use_port(self, job: Job) -> None:
        """Like `guard`, and after a failure nothing is written until the port is opened again."""

        def use() -> None:
            was_open, self._is_open = self._is_open, False
            job()
            self._is_open = was_open

        self.guard(use)

    def _advance(self) -> None:
        self._endpoint.advance()
        if self._alarm is not None:
            self._alarm.cancel()
        due = self._endpoint.next_due
        self._alarm = None if due == math.inf else self.bus.call_at(due, self._advance)
