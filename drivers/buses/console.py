"""Keeps the text console off the screen.

That takes root, so a helper unit does it, for as long as a connection to it is open. The console
therefore comes back however this process ends. The helper sends one byte once it has the screen.
"""

import os
import socket

from funfair.drivers.buses.errors import DeviceError

HELPER_SOCKET = "/run/funfair-console.sock"


class Console:
    """Where the service is not installed, the console stays."""

    def __init__(self, helper_socket: str = HELPER_SOCKET) -> None:
        self._socket: socket.socket | None = None
        if os.path.exists(helper_socket):
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.setblocking(False)
            try:
                self._socket.connect(helper_socket)
            except OSError as error:
                self.close()
                raise DeviceError(
                    f"cannot reach the console helper at {helper_socket} ({error.strerror}); "
                    "run `funfair doctor`"
                ) from error
        self.leaving = self._socket is not None

    def has_just_left(self) -> bool:
        """If so, it may have drawn on the screen until now."""
        if self._socket is None:
            return False
        try:
            alive = self._socket.recv(1)
        except BlockingIOError:
            return False
        except OSError:
            alive = b""
        if not alive:
            raise DeviceError(
                "the console's text cannot be hidden; see `journalctl -t funfair-console`"
            )
        self.leaving = False
        return True

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
