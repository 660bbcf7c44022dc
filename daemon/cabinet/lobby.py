"""What attract mode, the initials and the staff menu need of the cabinet."""

import contextlib
import fcntl
import logging
import os
import socket
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from funfair.daemon.cabinet.host import CabinetHost
from funfair.daemon.storage.overrides import Overrides, Volume
from funfair.daemon.storage.scores.store import Scores
from funfair.games.engine.lobby.boards import Place
from funfair.games.kit import phrase

if TYPE_CHECKING:
    from funfair.daemon.storage.till import Till

log = logging.getLogger(__name__)

POWER_OFF_VARIABLE = "FUNFAIR_POWER_OFF"  # a file, on whose appearance a unit powers off
INTERFACES = Path("/sys/class/net")
SIOCGIFADDR = 0x8915


class VenueScore(Protocol):
    @property
    def game(self) -> str: ...

    @property
    def score(self) -> int: ...

    @property
    def player(self) -> str | None: ...

    @property
    def cabinet(self) -> str: ...


class Lobby:
    """The game thread uses it. Clients set the volume and the venue's scores too."""

    bring_back: Callable[[], Future[None]]
    """The service supplies it, since it takes a reload."""

    def __init__(self, host: CabinetHost, scores: Scores, overrides: Overrides) -> None:
        self.venue_scores: Sequence[VenueScore] = ()
        self.games_set_aside: Sequence[str] = ()
        self.till: Till | None = None
        self._host = host
        self._scores = scores
        self._overrides = overrides
        self._configured_volume = 0
        self._volume_lock = threading.Lock()  # so that what is stored is what is heard

    def configure(self, volume: int) -> None:
        with self._volume_lock:
            self._configured_volume = volume
            if (own := self._overrides.stored.volume) and own.configured != volume:
                self._overrides.change(volume=None)

    def restore_volume(self) -> None:
        with self._volume_lock:
            self._host.hardware.set_volume(self.volume)

    # The boards.

    def board(self, game: str, today: bool) -> Sequence[Place]:
        last = self._host.last_result and self._host.last_result.added.play.play_id
        plays = self._scores.board(game, today)
        return [Place(play.score or 0, play.player, play.play_id == last) for play in plays]

    def venue_board(self, game: str) -> Sequence[Place]:
        scores = (each for each in self.venue_scores if each.game == game)
        return [Place(each.score, each.player, cabinet=each.cabinet) for each in scores]

    def sign(self, player: str) -> None:
        assert self._host.last_result is not None
        self._scores.sign(self._host.last_result.added.play.play_id, player)

    # The staff's controls.

    @property
    def volume(self) -> int:
        own = self._overrides.stored.volume
        return own.level if own else self._configured_volume

    @property
    def brightness_percent(self) -> int:
        return self._overrides.stored.brightness_percent

    def set_volume(self, volume: int) -> None:
        with self._volume_lock:
            self._overrides.change(volume=Volume(volume, self._configured_volume))
        self.restore_volume()

    def set_brightness(self, percent: int) -> None:
        self._overrides.change(brightness_percent=percent)
        self._host.dim(percent)

    def healths(self) -> Sequence[tuple[str, str | None]]:
        hardware = self._host.hardware
        return [(name, hardware.trouble(name)) for name in hardware.drivers]

    def address(self) -> str:
        """By an ioctl, since the service's sandbox has no netlink."""
        found = []
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for interface in sorted(INTERFACES.glob("*")):
                with contextlib.suppress(OSError):  # it has no address
                    request = interface.name.encode().ljust(40, b"\0")
                    found.append(socket.inet_ntoa(fcntl.ioctl(handle, SIOCGIFADDR, request)[20:24]))
        addresses = " ".join(each for each in found if not each.startswith("127."))
        return addresses or phrase("no network")

    def plays_today(self) -> int:
        return self._scores.plays_today()

    def clear_today(self) -> None:
        log.info("today's boards were cleared from the staff menu")
        self._scores.clear_today()

    def power_off(self) -> str:
        if not (path := os.environ.get(POWER_OFF_VARIABLE)):
            return phrase("only when installed")
        try:
            Path(path).touch()
        except OSError as error:
            log.error("cannot ask to power off: %s", error)
            return phrase("failed: see the log")
        log.info("powering off, as asked in the staff menu")
        return phrase("unplug in 20 s")
