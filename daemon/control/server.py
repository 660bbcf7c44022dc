"""The control socket's thread."""

import socket
from collections.abc import Sequence

from funfair.daemon.control.connection import Connection
from funfair.daemon.control.varlink import Interface, Router, control_error
from funfair.drivers.buses.gatekeeper import Time
from funfair.drivers.buses.stream import StreamGatekeeper

MOST_CLIENTS = 64


class Server(StreamGatekeeper):
    def __init__(
        self, listener: socket.socket, interfaces: Sequence[Interface], time: Time
    ) -> None:
        super().__init__("control", time)
        self._listener = listener
        self._router = Router(interfaces)
        self._connections: set[Connection] = set()
        listener.setblocking(False)
        self._listen()

    def _listen(self) -> None:
        self.watch(self._listener, self._accept)

    def _accept(self) -> None:
        try:
            client, _ = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError:  # out of descriptors: trying again at once would only spin
            self.unwatch(self._listener)
            self.call_later(0.5, self._listen)
            return
        if len(self._connections) >= MOST_CLIENTS:
            for connection in list(self._connections):
                connection.close_if_gone()
        others = sum(not connection.dropped for connection in self._connections)
        connection = Connection(client, self, self._router, self._connections.discard)
        self._connections.add(connection)
        if others >= MOST_CLIENTS:
            connection.drop(control_error("LimitExceeded", f"{MOST_CLIENTS} clients are connected"))
        if len(self._connections) > 2 * MOST_CLIENTS:
            connection.close()  # too many to let this one linger

    def _release(self) -> None:
        for connection in list(self._connections):
            connection.close()
        super()._release()
