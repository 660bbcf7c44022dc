"""The control socket's thread."""

import socket
from collections.abc import Sequence

from funfair.daemon.control.connection import Connection
from funfair.daemon.control.varlink import Call, Interface, Router, control_error
from funfair.drivers.buses.gatekeeper import Priority, Time
from funfair.drivers.buses.stream import StreamGatekeeper

MOST_CLIENTS = 64


class Server(StreamGatekeeper):
    def __init__(
        self, listener: socket.socket, interfaces: Sequence[Interface], time: Time
    ) -> None:
        super().__init__("control", time)
        self._listener = listener
        self._router = Router(interfaces)
        self._connections: list[Connection] = []
        listener.setblocking(False)
        self._listen()

    def cancel_calls_soon(self) -> None:
        """Any thread. The stop button cancels what clients have sent, as `Stop` does."""
        self.call_later(0, self._cancel_calls, Priority.URGENT)

    def _stop(self, asker: Connection) -> None:
        self._router.call(Call("org.funfair.control.Stop"))
        self._cancel_calls(asker)

    def _cancel_calls(self, apart_from: Connection | None = None) -> None:
        self._accept()
        for connection in self._connections:
            if connection is not apart_from:
                connection.cancel_calls()

    def _listen(self) -> None:
        self.watch(self._listener, self._accept)

    def _accept(self) -> None:
        """All who wait, since the last of them may bring a stop for what the first has asked."""
        for _ in range(2 * MOST_CLIENTS):
            try:
                self._admit(self._listener.accept()[0])
            except (BlockingIOError, ConnectionError):
                return
            except OSError:  # out of descriptors: trying again at once would only spin
                self.unwatch(self._listener)
                self.call_later(0.5, self._listen)
                return

    def _admit(self, client: socket.socket) -> None:
        connections, refusal = self._connections, None
        if len(connections) >= MOST_CLIENTS:
            for connection in list(connections):
                connection.close_if_gone()
        unwanted = [each for each in connections if each.dropped or each.refusal]
        if len(connections) - len(unwanted) >= MOST_CLIENTS:
            refusal = control_error("LimitExceeded", f"{MOST_CLIENTS} clients are connected")
        if len(unwanted) >= MOST_CLIENTS:
            unwanted[0].close()  # too many to let the oldest linger
        connections.append(
            Connection(client, self, self._router, connections.remove, self._stop, refusal)
        )

    def _release(self) -> None:
        for connection in list(self._connections):
            connection.close()
        super()._release()
