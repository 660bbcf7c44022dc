"""Compiles a `.po` file. The build uses this too, so it imports nothing of Funfair's."""

import contextlib
import io
import string
from collections.abc import Iterator
from gettext import c2py
from pathlib import Path

from babel.messages import Catalog, Message, mofile, pofile

LARGEST_FILE_MB = 2
SPARE_CHARACTERS = 200  # beyond twice the English. The digits would refuse a far longer text


def read(path: Path, language: str) -> Catalog:
    """Raises `ValueError` with the cause, if the file is not a catalogue."""
    if path.stat().st_size > LARGEST_FILE_MB * 1e6:
        raise ValueError(f"it is over {LARGEST_FILE_MB} MB")
    try:
        text = io.StringIO(path.read_text(encoding="utf-8-sig"))
        with contextlib.redirect_stdout(None):  # Babel prints some of what it objects to
            catalogue = pofile.read_po(text, language, abort_invalid=True)
        c2py(catalogue.plural_expr)
    except UnicodeDecodeError:
        raise ValueError("it is not in UTF-8; save it again in that encoding") from None
    except pofile.PoFileError as error:
        line = f"line {error.lineno + 1} ({str(error.line).strip():.40})"
        raise ValueError(f"{line} is not part of a msgid or a msgstr") from error
    except (ValueError, LookupError) as error:
        raise ValueError(f"it is damaged: {error}") from error
    catalogue.charset = "utf-8"
    return catalogue


def compiled(path: Path, language: str) -> tuple[bytes, list[str]]:
    """The bytes of a `.mo` file, and what is wrong with each message that is left out of it."""
    catalogue, mistakes = read(path, language), []
    for message in list(catalogue):
        if message.id and (mistake := next(_mistakes(message), None)):
            mistakes.append(f"line {message.lineno}: {mistake}")
            message.string = ""
        if message.pluralizable:
            # Babel gives French a form for millions too, which a file written by hand leaves out.
            given = forms(message.string)
            last = next(filter(None, reversed(given)), "")
            message.string = last and tuple(text or last for text in given)
    mofile.write_mo(result := io.BytesIO(), catalogue)
    return result.getvalue(), mistakes


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A plural has several."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def _mistakes(message: Message) -> Iterator[str]:
    english = forms(message.id)[-1]
    if max(map(len, forms(message.string)), default=0) > 2 * len(english) + SPARE_CHARACTERS:
        yield f'the translation of "{english}" is far too long'
    try:
        given = _placeholders(english)
    except ValueError:  # a lone brace, in a message that is never filled in
        return
    if message.pluralizable:
        given.add("count")
    names = {each.partition(":")[0] for each in given}
    required = names - {"count"} if message.pluralizable else names
    for text in filter(None, forms(message.string)):
        try:
            used = _placeholders(text)
        except ValueError:
            yield f'the translation of "{english}" has a brace with no partner'
            continue
        for unknown in sorted(used - given - names):
            yield f'the translation of "{english}" has {{{unknown}}}, which the English has not'
        for lost in sorted(required - {each.partition(":")[0] for each in used}):
            yield f'the translation of "{english}" lacks {{{lost}}}'


def _placeholders(text: str) -> set[str]:
    """Each as it stands between its braces, such as `hour:02`."""
    return {
        name + f"!{conversion}" * bool(conversion) + f":{form}" * bool(form)
        for _, name, form, conversion in string.Formatter().parse(text)
        if name is not None
    }
