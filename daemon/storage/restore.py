"""Puts a backup's files in their places, and keeps what was there."""

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.renaming import name_in, rename
from funfair.daemon.storage import replacement
from funfair.daemon.storage.backup import BackupError, notes_in, unpack_backup
from funfair.daemon.storage.contents import CONFIG, PARTS, Part, place_of
from funfair.daemon.storage.files import make_folder, scratch_folder, sole_use, unused_name

ASIDE = "before-restore"
# These go aside with a file. SQLite would apply the old scores' journal to the new scores, and a
# damaged copy would go on being reported.
_COMPANIONS = ("", "-journal", "-wal", "-shm", ".damaged-*")


class Restored(NamedTuple):
    placed: list[Path]
    set_aside: list[Path]
    notes: list[str]


def restore_backup(
    file: Path,
    config: Path,
    state_dir: Path,
    wanted: Callable[[Part], bool] = lambda _part: True,
    adapt: Callable[[Path], object] = lambda _unpacked: None,
) -> Restored:
    """All of the wanted parts are restored, or none. `adapt` may change the unpacked files."""
    make_folder(state_dir)
    with _alone_in(state_dir), scratch_folder(state_dir) as unpacked:
        replacement.finish(state_dir)
        parts = {top: part for top, part in unpack_backup(file, unpacked).items() if wanted(part)}
        notes = notes_in(file)
        adapt(unpacked)
        new, aside = {}, {}
        folder = unused_name(state_dir / ASIDE)
        for top, part in parts.items():
            place = place_of(top, part, config, state_dir)
            if part.beside_config:
                place = place.resolve()  # a link stays a link
                aside[place] = unused_name(place.with_name(f"{place.name}.{ASIDE}"))
            else:
                aside[place] = folder / top
            new[place] = unpacked / top
        # A file of the old state does not belong with the new, even if the backup lacks it.
        for part in filter(wanted, PARTS):
            if not (part.beside_config or part.files):
                old = (path for end in _COMPANIONS for path in state_dir.glob(part.name + end))
                aside |= {path: folder / path.name for path in old}
        aside = {place: target for place, target in aside.items() if os.path.lexists(place)}
        try:
            replacement.replace_all(state_dir, new, aside)
        except BaseException:
            if not replacement.is_unfinished(state_dir):
                with contextlib.suppress(OSError):
                    folder.rmdir()  # it is empty, if all was undone
            raise
    notes += [
        f"the config takes its {top} from {named}; copy them there from {config.with_name(top)}"
        for top, part in parts.items()
        if part.key and (named := part.named_folder(config))
    ]
    kept = (folder if target.parent == folder else target for target in aside.values())
    return Restored(list(new), list(dict.fromkeys(kept)), notes)


def restore_settings(file: Path, config: Path, state_dir: Path, name: str | None) -> Restored:
    """Make this cabinet like another. All in the state folder is one cabinet's own, and stays.

    With no `name`, it keeps the one that it has.
    """

    def give_name(unpacked: Path) -> None:
        if not (unpacked / CONFIG).exists():
            raise BackupError(f"{file} holds no config")
        try:
            rename(unpacked / CONFIG, name_in(config) if name is None else name)
        except ConfigError as error:
            raise BackupError(f"{CONFIG}: {error}") from error

    return restore_backup(file, config, state_dir, lambda part: part.beside_config, give_name)


def finish_restore(state_dir: Path) -> bool:
    """Returns whether one had been cut off."""
    with _alone_in(state_dir):
        return replacement.finish(state_dir)


@contextlib.contextmanager
def _alone_in(state_dir: Path) -> Iterator[None]:
    try:
        with sole_use(state_dir):
            yield
    except BlockingIOError as error:
        raise BackupError(
            f"a daemon is using {state_dir}; stop it first, as with `sudo systemctl stop funfair`"
        ) from error
