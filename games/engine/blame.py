"""Puts an exception into one line for a game's author."""

import contextlib
import os
import re
import sys
import traceback
from operator import attrgetter

LONGEST_MESSAGE = 200


def blame(error: BaseException, module: str) -> str:
    """What was raised, after the last line that ran in `module` or the rest of its package."""
    package = f"{module.rpartition('.')[0] or module}."
    place = ""
    for each in filter(None, (error.__cause__, error)):
        for frame, line in traceback.walk_tb(each.__traceback__):
            if f"{frame.f_globals.get('__name__')}.".startswith(package):
                place = f"{os.path.basename(frame.f_code.co_filename)}, line {line}: "
    if isinstance(error, SyntaxError) and error.filename and error.lineno and not place:
        place = f"{os.path.basename(error.filename)}, line {error.lineno}: "
    words = _words(error)
    return _one_line((place or _place_with_no_frame(words, module)) + words)


def _place_with_no_frame(words: str, module: str) -> str:
    """A method with the wrong parameters never runs, but the message names it."""
    with contextlib.suppress(AttributeError, KeyError, TypeError):
        found = sys.modules[module]
        file = os.path.basename(str(found.__file__))
        if not (named := re.match(r"TypeError: (\w+\.\w+)\(\)", words)):
            return f"{file}: "
        return f"{file}, line {attrgetter(named[1])(found).__code__.co_firstlineno}: "
    return ""


def _words(error: BaseException) -> str:
    if error.__cause__ is not None and not isinstance(error.__cause__, Exception):
        error = error.__cause__  # such as SystemExit, which a run has wrapped
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:  # the game's own exception may have a faulty __str__
        message = ""
    return type(error).__name__ + f": {message[:LONGEST_MESSAGE]}" * bool(message)


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
