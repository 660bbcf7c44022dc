"""The person at the cabinet, as a self-test or a calibration sees them."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from funfair.games.kit import Event

E = TypeVar("E", bound=Event)


class ProcedureError(Exception):
    """A self-test or calibration failed. The text says what to check."""


class Operator(Protocol):
    """Talks to the person who runs a self-test. That has its own thread, so these methods block.

    Each raises `ProcedureError` once the person has left, or `stop` was pressed.
    """

    def say(self, text: str) -> None: ...

    def ask(self, question: str) -> str:
        """Wait for a line of text, which may be empty."""

    def confirm(self, question: str, otherwise: str) -> None:
        """Ask for yes or no. No fails the procedure, with `otherwise` as the advice."""

    def wait(self, seconds: float) -> None: ...

    def expect(
        self,
        kind: type[E],
        otherwise: str,
        such_that: Callable[[E], bool] = ...,
        seconds: float = ...,
    ) -> E:
        """Wait for the driver's next report of this kind that passes `such_that`."""

    def collect(self, kind: type[E], seconds: float) -> list[E]:
        """All the driver's reports of this kind over the next seconds."""
