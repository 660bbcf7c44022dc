"""The MP3 module. Rush it, and it drops commands."""

from typing import Any, NamedTuple

from funfair.drivers.buses.gatekeeper import Timer
from funfair.drivers.sim.core.model import SerialModel
from funfair.drivers.sim.core.world import World
from funfair.drivers.sound.yx5300 import Mp3Settings, place_on_card
from funfair.drivers.sound.yx5300_frames import Frame

BUSY_SECONDS = {0x09: 0.2, 0x0C: 0.5, 0x0F: 0.04}
USUAL_BUSY_SECONDS = 0.02


class Variant(NamedTuple):
    """How a module differs from the datasheet. Owners have reported each of these."""

    select_reply: int | None = None  # "ready" on a JL AB23A, and "inserted" on some others
    answer_seconds: float = 0.0
    busy_seconds: float = USUAL_BUSY_SECONDS
    refuses: frozenset[int] = frozenset()  # commands that get error 1, as with a bad card
    ignores: frozenset[int] = frozenset()
    reads_zero: bool = False  # a GD3200 answers every query with 0
    finished: tuple[int, ...] = (0x3D,)  # what it sends at the end of a track
    silent: bool = False
    reset_seconds: float | None = None  # on a weak supply, each play resets it for this long


class Yx5300Model(SerialModel):
    def __init__(self, settings: Mp3Settings, world: World) -> None:
        super().__init__(world)
        world.serial[settings.port] = self
        self._length = 10 if settings.checksum else 8
        self._ending: Timer | None = None
        self.variant = Variant(silent=not settings.replies)
        self.dropped = 0
        self.tracks_begun = 0
        self.power_on()

    def power_on(self) -> None:
        self._play(None)
        self._volume = 30
        self._repeating = False
        self._busy_until = 0.0

    def get(self) -> dict[str, Any]:
        return {"track": None if self.fault == "absent" else self._track, "volume": self._volume}

    def receive(self, data: bytes, when: float) -> None:
        if len(data) != self._length or data[:3] != b"\x7e\xff\x06" or data[-1] != 0xEF:
            return self._reply(0x40, 3)
        if len(data) == 10 and sum(data[1:7]) + int.from_bytes(data[7:9], "big") != 0x10000:
            return self._reply(0x40, 4)
        if when < self._busy_until:
            self.dropped += 1
            return None
        command, variant = data[3], self.variant
        self._busy_until = when + max(BUSY_SECONDS.get(command, 0.0), variant.busy_seconds)
        if command in variant.refuses:
            return self._reply(0x40, 1)
        return None if command in variant.ignores else self._obey(command, data[5], data[6])

    def _obey(self, command: int, high: int, low: int) -> None:
        match command:
            case 0x06 if low <= 30:
                self._volume = low
            case 0x09 if low == 2:
                self._play(None)
                if (reply := self.variant.select_reply) is not None:
                    self.world.thread.call_later(0.053, lambda: self._reply(reply, 2))
            case 0x0C:
                self._reset(self._busy_until)
            case 0x0F if self.variant.reset_seconds is not None:
                self._reset(self.world.now() + self.variant.reset_seconds)
            case 0x0F if (track := self._find(high, low)) is not None:
                self.tracks_begun += 1
                self._play(track)
            case 0x0F:
                self._play(None)
                self._reply(0x40, 6)
            case 0x16:
                self._play(None)
            case 0x19:
                self._repeating = low == 0
            case 0x42 | 0x43 if self.variant.reads_zero:
                self._reply(command, 0)
            case 0x43:
                self._reply(0x43, self._volume)
            case 0x42:
                self._reply(0x42, 0x200 | (self._track is not None))
            case _:
                self._reply(0x40, 8)

    def _find(self, folder: int, file: int) -> int | None:
        card = self.world.track_seconds
        return next((track for track in card if place_on_card(track) == (folder, file)), None)

    def _reset(self, ready_at: float) -> None:
        self.power_on()
        self._busy_until = ready_at
        self.world.thread.call_at(ready_at, lambda: self._reply(0x3F, 2))

    def _play(self, track: int | None) -> None:
        if self._ending is not None:
            self._ending.cancel()
        self._track = track
        if track is not None:
            seconds = self.world.track_seconds[track]
            self._ending = self.world.thread.call_later(seconds, lambda: self._finish(track))

    def _finish(self, track: int) -> None:
        for reply in self.variant.finished:
            self._reply(reply, place_on_card(track)[1])
        self._play(track if self._repeating else None)

    def _reply(self, command: int, value: int) -> None:
        data = b"" if self.variant.silent else Frame(command, value).encode()
        self.world.thread.call_later(self.variant.answer_seconds, lambda: self.send(data))
