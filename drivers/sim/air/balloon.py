"""A balloon that knows nothing but the pump's and the valve's pins."""

import threading
from collections.abc import Callable

from funfair.drivers.core.load import LoadSettings
from funfair.drivers.sim.core.load import LoadModel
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


class AirModel(LoadModel):
    """Moves air for as long as its pin is high."""

    def __init__(
        self, settings: LoadSettings, world: World, balloon: Balloon, percent_per_second: float
    ) -> None:
        super().__init__(settings, world)
        self.balloon = balloon
        self._flow = percent_per_second

    def switched(self, on: bool) -> None:
        self.balloon.set_flow(self, self._flow * on)
