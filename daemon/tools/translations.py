"""Finds the messages in a game's source, and keeps its `.po` files in step with them."""

import ast
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from babel.messages import Catalog, pofile

from funfair.games.engine import po_files
from funfair.games.engine.catalogues import undrawable

Message = str | tuple[str, str]
"""A plural is a pair."""

_TRANSLATED_ATTRIBUTES = ("title", "how_to_play")
_HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Plural-Forms: {}\\n"\n'
_HEADER += '"Content-Type: text/plain; charset=utf-8\\n"\n\n'


def messages_in(source: Path) -> Iterator[Message]:
    """The texts that are given to `say` or `phrase`, and each class's title and how_to_play."""
    for node in ast.walk(ast.parse(source.read_bytes(), source)):
        match node:
            case ast.Call(func=function, args=arguments):
                names = ast.unparse(function).replace("._", ".").lstrip("_").split(".")
                if names[-1] in ("say", "phrase") or names[-2:] == ["say", "fitting"]:
                    yield from (text for argument in arguments for text in _texts(argument))
                elif names[-2:] == ["say", "plural"]:
                    pair = [text for argument in arguments[:2] for text in _texts(argument)]
                    yield from [(pair[0], pair[1])] if len(pair) == 2 else ()
            case ast.ClassDef(body=body):
                for line in body:
                    match line:
                        case (
                            ast.Assign(targets=[ast.Name(id=name)], value=value)
                            | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                        ) if name in _TRANSLATED_ATTRIBUTES:
                            yield from _texts(value)


def _texts(node: ast.expr) -> Iterator[str]:
    match node:
        case ast.Constant(value=str(text)) if text:
            yield text
        case ast.IfExp(body=one, orelse=other):
            yield from (*_texts(one), *_texts(other))


def updated(path: Path, language: str, messages: Iterable[Message]) -> str:
    """The file's new text: each message with the translation and the comments that it had.

    It is sorted, and has no dates or line numbers, so it changes only when a message does. A
    translation whose message has gone is kept at the end, as a comment.
    """
    old = po_files.read(path, language) if path.exists() else Catalog(language or None)
    new = Catalog(language or None)
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    for message in messages:
        empty = ("",) * old.num_plurals if isinstance(message, tuple) else ""
        had = old.get(message) or old.obsolete.get(po_files.forms(message)[0])
        if had and had.pluralizable == isinstance(message, tuple):
            entry = new.add(message, had.string, user_comments=had.user_comments)
            entry.flags = had.flags & {"fuzzy"}
        else:
            new.add(message, empty).flags = set()
    gone = (each for each in (*old, *old.obsolete.values()) if each.id and each.id not in new)
    new.obsolete.update(
        (po_files.forms(each.id)[0], each) for each in gone if any(po_files.forms(each.string))
    )
    body = io.BytesIO()
    pofile.write_po(body, new, width=100, omit_header=True, sort_output=True, no_location=True)
    comment = old.header_comment if "PROJECT" not in old.header_comment else ""
    header = f"{comment}\n".lstrip() + _HEADER.format(language, old.plural_forms)
    return header + body.getvalue().decode().rstrip() + "\n"


def gaps(path: Path, language: str, messages: Iterable[Message]) -> Iterator[str]:
    """The messages that have no translation, and the mistakes in the others."""
    catalogue = po_files.read(path, language)
    yield from po_files.compiled(path, language)[1]
    for message in dict.fromkeys(messages):
        entry = catalogue.get(message)
        if entry is None or entry.fuzzy or not all(po_files.forms(entry.string)[:2]):
            yield f'"{po_files.forms(message)[0]}" has no translation'
    yield from undrawable(path, language)
