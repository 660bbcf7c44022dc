"""Keeps the text of a game, a player or another cabinet from steering a terminal or a log."""

import re
import traceback

# Control codes, line breaks, marks that reverse the text after them, and halves of characters.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: object) -> str:
    r"""One line, in which whatever a terminal would obey is spelt out, as \x1b or \n."""
    if (plain := str(text)).isprintable():
        return plain
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], plain)


def printable_traceback(error: BaseException) -> str:
    """Its lines are indented, so that none can pass for an entry of the log."""
    lines = "".join(traceback.format_exception(error)).rstrip("\n").split("\n")
    return "\n".join(f"  {printable(line)}" for line in lines)
