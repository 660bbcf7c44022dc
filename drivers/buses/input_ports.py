"""The kernel's input devices, on evdev, and word of their coming and going, on inotify."""

import contextlib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, Protocol

from funfair.drivers.buses.errors import DeviceError

EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
SYN_REPORT, SYN_DROPPED = 0, 3
BUS_USB, BUS_CEC = 0x03, 0x1E


class InputPort(Protocol):
    """What is used of evdev's `InputDevice`."""

    name: str
    info: Any  # with `bustype`, `vendor` and `product`

    def capabilities(self, *, absinfo: bool) -> dict[int, list[int]]: ...

    def absinfo(self, axis: int, /) -> Any: ...  # with `value`, `min` and `max`

    def active_keys(self) -> list[int]: ...

    def grab(self) -> None: ...

    def ungrab(self) -> None: ...

    def read(self) -> Iterable[Any]: ...  # each with `type`, `code` and `value`

    def fileno(self) -> int: ...

    def close(self) -> None: ...


class InputFolder(Protocol):
    """Its file is ready to read when a device has come or gone."""

    def paths(self) -> list[str]: ...

    def changed_paths(self) -> Collection[str]: ...

    def open(self, path: str, /) -> InputPort: ...

    def fileno(self) -> int: ...

    def close(self) -> None: ...


class LinuxInputs:
    def __init__(self, folder: Path = Path("/dev/input")) -> None:
        try:
            from evdev import InputDevice
            from inotify_simple import INotify, flags
        except ImportError as error:
            raise DeviceError(
                f"the {error.name} library is missing; run `sudo make install`"
            ) from error
        self._device: Any = InputDevice
        self._folder = folder
        self._changes = flags.CREATE | flags.DELETE | flags.ATTRIB  # udev sets the group later
        self._inotify = INotify()
        # The folder itself exists only while some device does.
        self._inotify.add_watch(folder.parent, flags.CREATE)

    def paths(self) -> list[str]:
        with contextlib.suppress(FileNotFoundError):
            self._inotify.add_watch(self._folder, self._changes)
        return sorted(map(str, self._folder.glob("event*")))

    def changed_paths(self) -> Collection[str]:
        return {str(self._folder / change.name) for change in self._inotify.read(timeout=0)}

    def open(self, path: str) -> InputPort:
        port: InputPort = self._device(path)
        return port

    def fileno(self) -> int:
        return int(self._inotify.fileno())

    def close(self) -> None:
        self._inotify.close()
