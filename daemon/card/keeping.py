"""Keeping a backup on the card. The boot partition is written only if something has changed."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from funfair.daemon.card import layout
from funfair.daemon.card.layout import CardError, Places
from funfair.daemon.card.report import lines_of, set_problems
from funfair.daemon.card.system import System
from funfair.daemon.storage.files import move_into_place, replace_file

SPARE_BYTES = 8 * 2**20  # which stay free, for the boot files and the report


def keep_backup(system: System) -> None:
    places = system.places
    backup, marker = places.card / layout.BACKUP, places.memory / "backed-up"
    try:
        now = _fingerprint(places)
        if not (backup.exists() and marker.exists() and marker.read_bytes() == now):
            _write(system, backup)
            replace_file(marker, now)
    except (CardError, OSError) as error:
        because = "; ".join(lines_of(error))
        set_problems(places, "backup", [f"{layout.BACKUP} is out of date: {because}"])
    else:
        set_problems(places, "backup", [])


def _fingerprint(places: Places) -> bytes:
    facts = []
    for path in sorted([*places.state.iterdir(), *places.settings.rglob("*")]):
        with contextlib.suppress(FileNotFoundError):  # the daemon's drafts come and go
            facts.append((str(path), path.stat().st_size, path.stat().st_mtime_ns))
    return hashlib.sha256(ascii(facts).encode()).hexdigest().encode()


def _write(system: System, backup: Path) -> None:
    draft = backup.with_name(f"{backup.name}.new")
    draft.unlink(missing_ok=True)
    with (
        open(backup if backup.exists() else os.devnull, "rb") as earlier,
        tempfile.TemporaryFile(dir=system.places.memory) as later,
    ):
        system.back_up(earlier, later)
        size = later.seek(0, os.SEEK_END)
        if size + SPARE_BYTES > shutil.disk_usage(backup.parent).free:
            raise CardError(f"the card has no room for {size // 2**20 + 1} MiB more")
        later.seek(0)
        with draft.open("wb") as file:
            shutil.copyfileobj(later, file)
    move_into_place(draft, backup)
