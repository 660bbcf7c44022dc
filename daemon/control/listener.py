"""Binds the control socket, unless another daemon has it."""

import fcntl
import os
import socket
import stat
from pathlib import Path


class SocketError(Exception):
    pass


class Listener:
    """Clients can connect from now on. They wait for an answer until the server starts."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # The kernel drops the lock with its process, so two that start at once cannot both win.
            self._lock = os.open(f"{path}.lock", os.O_CREAT | os.O_RDWR, 0o600)
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._remove_if_stale()
            self.socket.bind(str(path))
            path.chmod(0o660)  # before listen(), so nobody else can have connected
            self.socket.listen(128)
        except OSError as error:
            self.socket.close()
            if isinstance(error, BlockingIOError):
                raise SocketError(f"another daemon is already running on {path}") from error
            cause = error.strerror or error
            raise SocketError(f"cannot listen on {path}: {cause}; try --socket") from error

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        self.socket.close()
        os.close(self._lock)

    def _remove_if_stale(self) -> None:
        if not os.path.lexists(self._path):
            return
        if not stat.S_ISSOCK(self._path.lstat().st_mode):
            raise FileExistsError("something that is not a socket is there")
        with socket.socket(socket.AF_UNIX) as probe:
            probe.setblocking(False)
            try:
                probe.connect(str(self._path))
            except ConnectionRefusedError:
                self._path.unlink()
            else:
                raise BlockingIOError
