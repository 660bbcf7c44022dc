"""Turns a TOML table into settings, with errors that name the key."""

import contextlib
import datetime
import re
import types
import typing
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.drivers.core.settings import BY_NAME
from funfair.games.core.checks import suggest

S = TypeVar("S", bound=msgspec.Struct)

_PLAIN_WORDS = {
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text in quotes",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "of length >=": "with a length of at least",
    "of length <=": "with a length of at most",
    ">=": "of at least",
    "<=": "of at most",
}


def as_table(value: object, key: str) -> dict[str, Any]:
    """The table under `key`, with its own keys in lower case."""
    if not isinstance(value, dict):
        raise ConfigError.at(key, f"must be a table, written [{key}]")
    table = {}
    for name, item in value.items():
        if name.lower() in table:
            raise ConfigError.at(join(key, name.lower()), "is given twice")
        table[name.lower()] = item
    return table


def choose(value: object, valid: Iterable[str], key: str, what: str) -> str:
    """The valid name that `value` spells, in whatever case."""
    names = list(valid)
    for name in names:
        if isinstance(value, str) and name.lower() == _plain(value):
            return name
    raise ConfigError.at(key, f"there is no {what} {_shown(value)}; {suggest(str(value), names)}")


def read_table(table: dict[str, Any], kind: type[S], key: str, hints: Mapping[str, str] = {}) -> S:
    """Raises a `ConfigError` with every mistake in the table."""
    mistakes = Mistakes()
    values = read_keys(table, kind, key, mistakes, hints)
    mistakes.raise_if_any()
    return build(kind, values, key)


def read_keys(
    table: dict[str, Any],
    kind: type[msgspec.Struct],
    key: str,
    mistakes: Mistakes,
    hints: Mapping[str, str],
    also: Iterable[str] = (),
) -> dict[str, Any]:
    """The values that are right.

    `hints` says where each key that is known elsewhere belongs. `also` lists keys that the
    caller reads, as suggestions.
    """
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    values = {}
    for name, value in table.items():
        if name in fields:
            with mistakes.noted():
                values[name] = _read(value, fields[name].type, join(key, name))
        else:
            hint = hints.get(name) or suggest(name, [*fields, *also])
            mistakes.add(join(key, name), f"unknown key; {hint}")
    for name, field in fields.items():
        if field.required and name not in table:
            mistakes.add(join(key, name), "is missing")
    return values


def build(kind: type[S], values: dict[str, Any], key: str) -> S:
    try:
        return kind(**values)
    except ValueError as error:  # from __post_init__, about keys that do not go together
        raise ConfigError.at(join(key, getattr(error, "key", "")), str(error)) from error


def _read(value: object, kind: Any, key: str) -> object:
    if typing.get_origin(kind) in (typing.Union, types.UnionType):
        options = [option for option in typing.get_args(kind) if option is not types.NoneType]
        kind = options[0] if len(options) == 1 else kind  # TOML has no null
    bare = typing.get_args(kind)[0] if typing.get_origin(kind) is Annotated else kind
    origin, arguments = typing.get_origin(bare), typing.get_args(bare)
    item = arguments[0] if arguments and arguments[1:] in ((), (...,)) else None
    if isinstance(bare, type) and issubclass(bare, msgspec.Struct):
        return read_table(as_table(value, key), bare, key)
    if isinstance(item, type) and issubclass(item, msgspec.Struct):
        return _tables(value, kind, item, key)
    if any(mark is BY_NAME for mark in typing.get_args(kind)):
        return _by_name(as_table(value, key), arguments[1], key)
    if bare is datetime.time:
        return _time_of_day(value, key)
    if origin is Literal:
        value = _choice(value, arguments, key)
    elif isinstance(value, list) and typing.get_origin(item) is Literal:
        value = _choices(value, typing.get_args(item), key)
    return _convert(value, kind, key)


def _tables(value: object, kind: Any, item: type[S], key: str) -> list[S]:
    """Those written [[key]]. Their errors number them from 1."""
    listed = value if isinstance(value, list) else [value]  # [key] will do for one
    _convert(listed, Annotated[list[Any], *typing.get_args(kind)[1:]], key)
    mistakes, tables = Mistakes(), []
    for number, table in enumerate(listed, 1):
        with mistakes.noted():
            tables.append(read_table(as_table(table, f"{key}.{number}"), item, f"{key}.{number}"))
    mistakes.raise_if_any()
    return tables


def _by_name(table: dict[str, Any], kind: Any, key: str) -> dict[str, object]:
    if len(table) > (BY_NAME.max_length or 0):
        raise ConfigError.at(key, f"has {len(table)} names, and the most is {BY_NAME.max_length}")
    mistakes, values = Mistakes(), {}
    for name, value in table.items():
        with mistakes.noted():
            if not re.fullmatch(r"\w[\w-]{0,31}", name):
                cause = "a name is up to 32 letters, digits, hyphens and underscores"
                raise ConfigError.at(join(key, name), cause)
            values[name] = _read(value, kind, join(key, name))
    mistakes.raise_if_any()
    return values


def _choice(value: object, choices: tuple[Any, ...], key: str) -> object:
    if all(isinstance(choice, str) for choice in choices):
        return choose(value, choices, key, "choice")
    if str(value) not in map(str, choices):
        listed = " or ".join(map(hex if key.endswith("address") else str, choices))
        raise ConfigError.at(key, f"must be {listed}, not {_shown(value)}")
    return value


def _choices(values: list[object], choices: tuple[Any, ...], key: str) -> list[object]:
    mistakes, chosen = Mistakes(), []
    for value in values:
        with mistakes.noted():
            chosen.append(_choice(value, choices, key))
    mistakes.raise_if_any()
    return chosen


def _time_of_day(value: object, key: str) -> datetime.time:
    if isinstance(value, datetime.time):
        return value
    if isinstance(value, str):
        written = re.sub("^24:00(:00)?$", "00:00", value.strip())
        with contextlib.suppress(ValueError):
            if re.fullmatch(r"\d\d?(:\d\d){1,2}", written):
                return datetime.time.fromisoformat(re.sub(r"^\d:", r"0\g<0>", written))
    raise ConfigError.at(
        key, f'must be a time on the 24-hour clock, such as "09:00" or "17:30", not {_shown(value)}'
    )


def _convert(value: object, kind: Any, key: str) -> object:
    try:
        quoted = isinstance(value, str)  # "20" will do for 20
        return msgspec.convert(value, kind, strict=not quoted, dec_hook=_parse)
    except msgspec.ValidationError as error:
        cause = re.sub(r", got `.*?`| - at `.*`", "", str(error))
        if not cause.startswith("Expected"):
            raise ConfigError.at(key, cause) from error
        for jargon, plain in _PLAIN_WORDS.items():
            cause = cause.replace(jargon, plain)
        cause = cause.replace("Expected", "must be")
        raise ConfigError.at(key, f"{cause}, not {_shown(value)}") from error


def _plain(name: str) -> str:
    """A keyboard for Chinese or Japanese can type letters in their full-width forms."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def _parse(kind: Any, value: object) -> object:
    """A type of Funfair's own, such as `Pin`, reads itself."""
    return kind.parse(value)


def join(table: str, name: str) -> str:
    name = name if re.fullmatch(r"[\w-]{0,60}", name) else _shown(name)
    return f"{table}.{name}" if table else name


def _shown(value: object) -> str:
    text = repr(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
