"""A balloon that knows nothing but the pump's and the valve's pins."""

import threading
from collections.abc import Callable

from funfair.drivers.core.load import LoadSettings
from funfair.drivers.sim.core.model import Fault
from funfair.drivers.sim.core.wires import WiredModel
from funfair.drivers.sim.core.world import World


class Balloon:
    """Any thread may use it."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._lock = threading.Lock()
        self._percent = 0.0
        self._settled_at = now()
        self._flows: dict[object, float] = {}  # percent a second, by what causes it

    @property
    def percent(self) -> float:
        with self._lock:
            self._settle()
            return self._percent

    @percent.setter
    def percent(self, percent: float) -> None:
        with self._lock:
            self._settle()
            self._percent = percent

    def set_flow(self, source: object, percent_per_second: float) -> None:
        with self._lock:
            self._settle()
            self._flows[source] = percent_per_second

    def _settle(self) -> None:
        now = self._now()
        moved = sum(self._flows.values()) * (now - self._settled_at)
        self._percent, self._settled_at = max(0.0, self._percent + moved), now


class CoilModel(WiredModel):
    """Moves air for as long as its pin is high."""

    def __init__(
        self, settings: LoadSettings, world: World, balloon: Balloon, percent_per_second: float
    ) -> None:
        super().__init__(world)
        self.balloon = balloon
        self._flow = percent_per_second
        self._account: tuple[float, float | None] = (0.0, None)  # seconds on, and on since when
        self._wire = world.wire(settings.pin, self)
        self._wire.on_level = self._switched

    @property
    def on(self) -> bool:
        return self._wire.level

    @property
    def on_seconds(self) -> float:
        seconds, since = self._account
        return seconds if since is None else seconds + self.world.now() - since

    def set_fault(self, fault: Fault) -> None:
        super().set_fault(fault)
        if fault in ("absent", "hang"):
            self._wire.drive(False)  # a dead pin leaves the gate to its pull-down

    def _switched(self, on: bool) -> None:
        self._account = (self.on_seconds, self.world.now() if on else None)
        self.balloon.set_flow(self, self._flow * on)
