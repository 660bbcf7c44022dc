"""Keeps passwords and tokens out of a backup for the panel. docs/panel.md has the rules."""

import io
import json
import re
import tokenize
from datetime import date, time
from pathlib import Path
from typing import Any, NamedTuple

from funfair.daemon.config.document import read_document
from funfair.daemon.config.errors import Mistakes
from funfair.daemon.paths import PICTURES
from funfair.daemon.storage.contents import CONFIG, RECORDINGS, part_of, top_name

LARGEST_TEXT = 2**20
MEDIA = (*PICTURES, ".mp3", ".wav", ".ogg", ".flac")
NO_STAFF = "the staff menu is off, because its code was left out; write [staff] again"

_PASSWORD = r"pass(?:word|wd|phrase|wort|code)|kennwort|mot_?de_?passe|contrase[nñ]a|psk"
# Games have tokens, keys and secrets of their own, so a short one of these is no password.
_TOKEN = r"token|secret|credential|auth(?!ors?\b)|(?:api|access|private)[_-]?key"
_IS_GIVEN = r"""\w{0,40}["']?\]?[ \t]*(?::[ \t]*\w+[ \t]*)?(?:==?|:)[ \t(]*[bfr]?"""
# A prompt such as input("Password: ") has a closing quote, after which comes no value.
_OPENS = r"""("{3}|'{3}|["'])(?![\s),])"""
# In each, the first group stays and the rest of the match goes.
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"""((?:{_PASSWORD}){_IS_GIVEN}{_OPENS})(?:\\.|(?!\2)[^\\\n])+(?=\2)""",
        rf"""((?:{_TOKEN}){_IS_GIVEN}{_OPENS})(?:\\.|(?!\2)[^\\\n]){{8,}}(?=\2)""",
        r"""(://)[^/\s"']+@""",
        rf"""([?&]\w{{0,40}}(?:{_PASSWORD}|{_TOKEN}|key)=)[^&\s"'{{]+""",
    )
]
_FILE_OF_SECRETS = re.compile(rf"(?:{_TOKEN})s?|.*(?:{_PASSWORD}).*", re.IGNORECASE)


class Redacted(NamedTuple):
    sources: dict[str, Path]
    incomplete: list[str]
    """The files that were left out, or that lost more than their comments."""
    notes: list[str]


def redact(sources: dict[str, Path], folder: Path) -> Redacted:
    """Changed copies go into `folder`. Raises `ConfigError` if the config is not TOML."""
    kept, left_out, blanked, notes = {}, [], [], []
    for number, (name, path) in enumerate(sources.items()):
        part = part_of(name)
        if top_name(name) == RECORDINGS:  # each holds its game's settings, and needs them all
            continue
        if (part and not part.beside_config) or _is_media(path):
            kept[name] = path
            continue
        if name == CONFIG:
            document = read_document(path, (), Mistakes())
            # With only its code gone, the menu would open to any visitor.
            if document.get("staff"):
                del document["staff"]
                notes.append(NO_STAFF)
            text = _as_toml(document)
        elif (source := _without_comments(name, path)) is not None:
            text = source
        else:
            left_out.append(name)
            continue
        if (clean := _without_secrets(text)) != text:
            blanked.append(name)
        kept[name] = folder / str(number)
        kept[name].write_text(clean, "utf-8")
    notes += [f"a password or token was taken out of {name}; write it again" for name in blanked]
    notes += [f"{name} was left out, as it could hold a password" for name in left_out]
    return Redacted(kept, [*blanked, *left_out], notes)


def _is_media(path: Path) -> bool:
    """A link counts as the file that it leads to."""
    real = path.resolve()
    return real.suffix.lower() in MEDIA and not re.search(_PASSWORD, real.stem, re.IGNORECASE)


def _without_comments(name: str, path: Path) -> str | None:
    """None for a file of a kind that Funfair does not read itself, or cannot make sense of."""
    real = path.resolve()
    ending = real.suffix.lower()
    if _FILE_OF_SECRETS.fullmatch(real.stem) or real.stat().st_size > LARGEST_TEXT:
        return None
    try:
        if ending == ".py":
            with tokenize.open(real) as file:
                return _python_without_comments(file.read())
        if ending == ".po":  # a line that begins with #, holds flags
            return re.sub(r"(?m)^[ \t]*#(?!,).*\n?", "", real.read_text("utf-8-sig"))
        if name.lower() == "games.txt" == real.name.lower():
            return re.sub(r"(?m)(^|[ \t]+)#.*", "", real.read_text("utf-8-sig"))
    except (SyntaxError, UnicodeError, tokenize.TokenError):
        return None
    return None


def _python_without_comments(source: str) -> str:
    """Every line keeps its number."""
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    return "\n".join(lines)


def _without_secrets(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(r"\1", text)
    return text


def _as_toml(document: dict[str, Any]) -> str:
    """A library would move each table's own tables last, but the order of buttons matters."""
    tables = {key: value for key, value in document.items() if isinstance(value, dict)}
    lines = [_pair(key, value) for key, value in document.items() if key not in tables]
    for key, table in tables.items():
        lines += ["", f"[{_key(key)}]", *_dotted(table, "")]
    return "\n".join(lines) + "\n"


def _dotted(table: dict[str, Any], path: str) -> list[str]:
    lines = []
    for key, value in table.items():
        if value and isinstance(value, dict):
            lines += _dotted(value, f"{path}{_key(key)}.")
        else:
            lines.append(path + _pair(key, value))
    return lines


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_value(value)}"


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key)


def _value(value: object) -> str:
    match value:
        case dict():
            return "{" + ", ".join(_pair(*each) for each in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_value, value)) + "]"
        case date() | time() | float():
            return str(value)
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
