"""A client of the control socket."""

import json
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from funfair.daemon import paths

REPLY_SECONDS = 20.0


class ClientError(Exception):
    """The text says what to do about it. `name` is the varlink error, if the daemon sent one."""

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


def find_socket(chosen: Path | None) -> Path:
    """The one that was chosen; else the user's own daemon's if it is alive; else the system's."""
    if chosen is not None:
        return chosen
    own = paths.user_socket()
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        return paths.SYSTEM_SOCKET if probe.connect_ex(str(own)) else own


class Client:
    """Methods are named without their "org.funfair.", as in "control.Status"."""

    def __init__(self, path: Path | None) -> None:
        self.path = find_socket(path)
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.settimeout(REPLY_SECONDS)
        self._received = b""
        try:
            self._socket.connect(str(self.path))
        except OSError as error:
            self._socket.close()
            raise ClientError(self._explain(error)) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._socket.close()

    def call(self, method: str, **parameters: object) -> dict[str, Any]:
        self._send(method, parameters, more=False)
        reply: dict[str, Any] = self._receive()["parameters"]
        return reply

    def stream(self, method: str, **parameters: object) -> Iterator[dict[str, Any]]:
        self._send(method, parameters, more=True)
        self._socket.settimeout(None)
        while True:
            reply = self._receive()
            yield reply["parameters"]
            if not reply.get("continues"):
                return

    def _send(self, method: str, parameters: dict[str, object], more: bool) -> None:
        call = {"method": f"org.funfair.{method}", "parameters": parameters, "more": more}
        try:
            self._socket.sendall(json.dumps(call).encode() + b"\0")
        except OSError as error:
            raise ClientError(self._explain(error)) from error

    def _receive(self) -> dict[str, Any]:
        try:
            while b"\0" not in self._received:
                if not (data := self._socket.recv(65536)):
                    raise ConnectionResetError
                self._received += data
        except OSError as error:
            raise ClientError(self._explain(error)) from error
        message, _, self._received = self._received.partition(b"\0")
        reply: dict[str, Any] = json.loads(message)
        if name := reply.get("error"):
            details = reply["parameters"]
            said = details.get("message") or f"{name}: {', '.join(map(str, details.values()))}"
            raise ClientError(said, name)
        return reply

    def _explain(self, error: OSError) -> str:
        match error:
            case PermissionError():
                return (
                    f"no permission to use {self.path}; run `sudo adduser $USER funfair` "
                    "and log in again"
                )
            case FileNotFoundError() | ConnectionRefusedError():
                return (
                    f"no daemon is running on {self.path}; start the service with `sudo systemctl "
                    "start funfair`, or a simulated cabinet with `funfair run --sim`"
                )
            case TimeoutError():
                return f"the daemon on {self.path} does not answer; see `journalctl -u funfair`"
            case ConnectionError():
                return f"the daemon on {self.path} has stopped"
        return f"cannot use {self.path}: {error.strerror or error}"
