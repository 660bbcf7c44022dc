"""What a check finds, and the fixes that several share."""

import re
from typing import NamedTuple

APPLY = "sudo funfair boot-settings --apply && sudo reboot"
REINSTALL = "run `sudo make install` in the Funfair checkout"


class Problem(NamedTuple):
    what: str
    fix: str


class Doubt(Problem):
    """Something that the owner should know, but that may be quite in order. It fails nothing."""


def as_problem(subject: str, message: str, otherwise: str) -> Problem:
    """Funfair's errors read "what happened; what to do"."""
    cause, _, advice = message.partition("; ")
    if circular := re.search(r"[;:] run `funfair doctor`", message):
        cause, advice = message[: circular.start()], ""
    return Problem(f"{subject}: {cause}", advice or otherwise)
