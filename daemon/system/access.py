"""Lets the daemon's unit open input, video and sound devices, as far as the config uses them.

`funfair-access.service` runs this as root before each start, and whenever the config is saved. So
it reads the file as plain TOML: the daemon's loader would run other packages' games, and be slow.
"""

import subprocess
import sys
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# By major number, because systemd ignores a name whose module is not loaded yet.
MAJORS = {"input": 13, "video": 29, "sound": 116}
# A TV hides the console, so it watches for the keys that bring that back.
CHIPS = {"gamepad": ["input"], "hdmi": ["video", "input"], "alsa": ["sound"]}
INPUT_SOURCES = ("gamepad.", "key.")


def kinds_used(config: dict[str, Any]) -> set[str]:
    kinds: set[str] = set()
    for table in map(_plain_keys, _plain_keys(config).get("devices", {}).values()):
        if _plain(str(table.get("simulate"))) in ("true", "1"):
            continue
        kinds.update(CHIPS.get(_plain(table.get("chip", "")), ()))
        if any(_plain(text).startswith(INPUT_SOURCES) for text in _texts(table)):
            kinds.add("input")
    return kinds


def _plain(word: str) -> str:
    """As the daemon reads it."""
    return unicodedata.normalize("NFKC", word).strip().lower()


def _plain_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {_plain(key): value for key, value in table.items()}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def update(config: Path, drop_in: Path) -> bool:
    """Make the drop-in suit the config. Returns whether it changed."""
    try:
        kinds = kinds_used(tomllib.loads(config.read_text(encoding="utf-8-sig")))
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        # A running daemon refuses such a file and keeps its old config, so it keeps its devices.
        print(f"{config} has a mistake, so nothing changes; run `funfair check`")
        return False
    lines = "".join(f"# {kind}\nDeviceAllow=char-{MAJORS[kind]} rw\n" for kind in sorted(kinds))
    text = lines and f"[Service]\n{lines}"
    if text == (drop_in.read_text() if drop_in.exists() else ""):
        return False
    if text:
        drop_in.parent.mkdir(exist_ok=True)
        drop_in.write_text(text)
    else:
        drop_in.unlink()
    print(f"besides its buses, the daemon may open: {', '.join(sorted(kinds)) or 'nothing'}")
    return True


if __name__ == "__main__":
    if update(Path(sys.argv[1]), Path(sys.argv[2])):
        # This reaches a daemon that is already running, too.
        subprocess.run(["systemctl", "daemon-reload"], check=True)
