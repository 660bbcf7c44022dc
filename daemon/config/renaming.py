"""Changes the cabinet's name in a config file, and leaves every other byte as it is."""

import contextlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from funfair.daemon.config.conversion import read_table
from funfair.daemon.config.document import read_document
from funfair.daemon.config.errors import ConfigError, Mistakes
from funfair.daemon.config.top_level import TopLevel

_BOM = "\ufeff"
_NAME = re.compile(
    r"""^[ \t]*["']?name["']?[ \t]*=[ \t]*("{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'[^']*')""",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)


def name_in(config: Path) -> str | None:
    with contextlib.suppress(ConfigError):
        name = read_document(config, (), Mistakes()).get("name")
        return name if isinstance(name, str) else None
    return None


def rename(config: Path, name: str | None) -> None:
    """With None the key goes, so the cabinet takes its computer's name. Raises `ConfigError`."""
    wanted = read_document(config, (), Mistakes())
    wanted.pop("name", None)
    line = ""
    if name is not None:
        read_table({"name": name}, TopLevel, "")
        wanted["name"], line = name, f"name = {json.dumps(name, ensure_ascii=False)}"
    whole = config.read_bytes().decode()
    text = whole.removeprefix(_BOM)
    newline = "\r\n" if "\r\n" in text else "\n"
    # A table can have a `name` too, so each try is read back.
    tries = [text[: found.start()] + line + text[found.end() :] for found in _NAME.finditer(text)]
    for changed in (*tries, (line and line + newline) + text):
        if _read(changed) == wanted:
            config.write_bytes((_BOM * whole.startswith(_BOM) + changed).encode())
            return
    raise ConfigError.at("name", "must be text in quotes")


def _read(text: str) -> dict[str, Any] | None:
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return {key.lower(): value for key, value in tomllib.loads(text).items()}
    return None
