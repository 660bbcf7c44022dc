"""The gatekeeper of all gamepads and keyboards, which act as one. Any may come or go."""

import errno
import logging
from collections.abc import Callable, Iterable
from functools import partial

from funfair.drivers.buses.errors import DeviceError, explain_open_failure
from funfair.drivers.buses.gatekeeper import Job, Time, Timer
from funfair.drivers.buses.input_ports import BUS_USB, InputFolder
from funfair.drivers.buses.stream import StreamGatekeeper
from funfair.drivers.core.board import Board
from funfair.drivers.core.driver import Steps
from funfair.drivers.gamepad import chords
from funfair.drivers.gamepad.abilities import PluggedIn, Spellings
from funfair.drivers.gamepad.device import InputDevice

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# As a button, a stick is held from the first level on, and let go below the second.
HELD_FROM, HELD_DOWN_TO = 0.62, 0.45


def hub_of(board: Board) -> "InputHub":
    return board.bus("input", lambda: InputHub(board.time, board.backend.open_inputs))


class InputHub(StreamGatekeeper):
    """It grabs each device that the config uses, so that none of its keys reaches the console.

    Any other keyboard is only watched, for the chord that leads to the console.
    """

    def __init__(self, time: Time, open_folder: Callable[[], InputFolder]) -> None:
        super().__init__("input", time)
        self.plugged_in = PluggedIn()
        self.at_the_console: str | None = None
        """The path of the keyboard with which the owner has gone to the console, if any."""
        self.held: frozenset[Spellings] = frozenset()
        self.on_press: Callable[[Spellings], object] = lambda _control: None
        self._open_folder = open_folder
        self._folder: InputFolder | None = None
        self._devices: dict[str, InputDevice] = {}
        self._taken: set[str] = set()  # the others are only watched
        self._chords: dict[str, chords.Chords] = {}
        self._idle: Timer | None = None
        self._passed_over: set[str] = set()
        self._wanted: set[str] = set()
        self._on_plugged: list[Job] = []
        self._on_held: list[Job] = []
        self._levels: dict[str, float] = {}
        self._retry: Timer | None = None
        self._scanned = False

    def join(self, controls: Iterable[str], on_plugged: Job, on_held: Job | None = None) -> None:
        """While the cabinet is assembled. Both jobs run on this thread, after a change."""
        self._wanted.update(controls)
        self._on_plugged.append(on_plugged)
        if on_held is not None:
            self._on_held.append(on_held)

    def start_looking(self) -> None:
        if not self._scanned:
            self.post(self._scan)

    def set_up(self) -> Steps:
        """For a driver's own set-up, on any bus: wait until it is known what is plugged in."""
        self.start_looking()
        while not self._scanned:
            yield 0.005

    def level(self, controls: Iterable[str]) -> float:
        """How far the furthest of these is pushed, from 0 to 1."""
        return max((self._levels.get(control, 0.0) for control in controls), default=0.0)

    def is_held(self, controls: Iterable[str]) -> bool:
        return any(control in spellings for control in controls for spellings in self.held)

    def _in_use(self) -> list[InputDevice]:
        return [self._devices[path] for path in self._taken if path != self.at_the_console]

    def _scan(self) -> None:
        obstacle = None
        try:
            folder = self._opened_folder()
            self._passed_over.difference_update(folder.changed_paths())
            for path in folder.paths():
                if path not in self._devices and path not in self._passed_over:
                    obstacle = self._take(folder, path) or obstacle
        except (DeviceError, OSError) as error:
            obstacle = str(error)
        finally:
            self._announce(obstacle)

    def _opened_folder(self) -> InputFolder:
        if self._folder is None:
            self._folder = self._open_folder()
            self.watch(self._folder, self._scan)
        return self._folder

    def _take(self, folder: InputFolder, path: str) -> str | None:
        """Returns what stands in the way, if anything does."""
        port = None
        try:
            device = InputDevice(port := folder.open(path))
            if wanted := device.abilities.is_wanted(self._wanted):
                port.grab()
                self._taken.add(path)
            if wanted or device.abilities.can_type:
                # A Bluetooth keyboard comes anew each time that it wakes.
                by_hand = self._scanned and port.info.bustype == BUS_USB
                self._chords[path] = chords.Chords(self.now() if by_hand else None)
                self.watch(port, partial(self._read, path))
                self._devices[path], port = device, None
                log.info("%r is plugged in, as %s", device.port.name, path)
            else:
                self._passed_over.add(path)
        except OSError as error:
            if error.errno == errno.EBUSY:
                return f"another program has taken {path}"
            if error.errno not in (errno.ENOENT, errno.ENODEV):  # or it has gone again
                return str(explain_open_failure(path, error, "plug it in again"))
        finally:
            if port is not None:
                port.close()
        return None

    def _announce(self, obstacle: str | None) -> None:
        controls = frozenset(name for each in self._in_use() for name in each.abilities.controls)
        cause = chords.AT_THE_CONSOLE if self.at_the_console else obstacle
        self.plugged_in = PluggedIn(controls, cause)
        if self._retry is not None:
            self._retry.cancel()
        if obstacle:  # nothing tells of its end
            self._retry = self.call_later(RETRY_SECONDS, self._scan)
        for job in self._on_plugged:
            job()
        self._scanned = True

    def _read(self, path: str) -> None:
        device = self._devices[path]
        try:
            for _ in device.read():
                self._merge()
                self._follow_chords(path)
                if path not in self._devices:
                    return
        except BlockingIOError:
            return
        except OSError:
            log.info("%r was unplugged", device.port.name)
            self._drop(path)
            self._merge()
            self._scan()

    def _follow_chords(self, path: str) -> None:
        device, its_chords = self._devices[path], self._chords[path]
        if path == self.at_the_console:
            self._wait_for_a_key()
            if its_chords.is_played(device.pushed, chords.TO_THE_GAMES):
                self._leave_the_console()
        elif its_chords.is_played(device.pushed, chords.TO_THE_CONSOLE - self._wanted):
            if self.at_the_console or not its_chords.is_new(self.now()):
                return
            if path in self._taken:
                device.port.ungrab()
            self.at_the_console = path
            log.warning("%s", chords.AT_THE_CONSOLE)
            self._wait_for_a_key()
            self._scan()

    def _wait_for_a_key(self) -> None:
        if self._idle is not None:
            self._idle.cancel()
        self._idle = self.call_later(chords.IDLE_SECONDS, self._leave_the_console)

    def _leave_the_console(self) -> None:
        path, self.at_the_console = self.at_the_console, None
        if path is None:
            return
        if path in self._taken:
            try:
                self._devices[path].port.grab()
            except OSError:  # the scan names the cause, and tries again
                self._drop(path)
        self._scan()

    def _merge(self) -> None:
        levels: dict[str, float] = {}
        held = set()
        for device in self._in_use():
            for control, level in device.pushed.items():
                for name in control:
                    levels[name] = max(level, levels.get(name, 0.0))
                if level >= (HELD_DOWN_TO if control in self.held else HELD_FROM):
                    held.add(control)
        self._levels = levels
        if held != self.held:
            pressed, self.held = held - self.held, frozenset(held)
            for control in sorted(pressed):
                self.on_press(control)
            for job in self._on_held:
                job()

    def _drop(self, path: str) -> None:
        port = self._devices.pop(path).port
        del self._chords[path]
        self._taken.discard(path)
        if path == self.at_the_console:
            self.at_the_console = None
        self.unwatch(port)
        port.close()

    def _release(self) -> None:
        for path in list(self._devices):
            self._drop(path)
        if self._folder is not None:
            self._folder.close()
        super()._release()
