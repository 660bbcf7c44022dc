"""What `funfair card` writes, on a laptop of any kind."""

import os
import shutil
from importlib import resources
from pathlib import Path

from funfair.daemon.card import layout, product
from funfair.daemon.card.layout import CardError
from funfair.daemon.storage.files import unused_name

SPARE_BYTES = 16 * 2**20  # for the report, a backup, and the boot files' own upgrades
_OUR_HOOK = b"`funfair card` wrote this file"
_IMAGER = "write Raspberry Pi OS Lite (64-bit), Trixie or later, with Raspberry Pi Imager 2"


def require_boot_partition(boot: Path) -> None:
    names = {path.name.lower(): path for path in boot.iterdir()}
    if not {"config.txt", "cmdline.txt"} <= names.keys():
        raise CardError(
            f"{boot} is not a Pi's boot partition, since it has no config.txt and cmdline.txt; "
            "put the card back in after Raspberry Pi Imager ejects it, and name the drive that is "
            "called bootfs"
        )
    if not {"user-data", "meta-data"} <= names.keys():
        raise CardError(
            "the system on this card has no cloud-init, which would start the install; "
            f"{_IMAGER}, or install over SSH as docs/install.md says"
        )
    # A 32-bit system brings this kernel for the Pi 2 and 3, and a 64-bit one does not.
    if "kernel7.img" in names:
        raise CardError(f"the system on this card is 32-bit; {_IMAGER}")
    hook = names.get(layout.HOOK)
    if hook and hook.read_bytes().strip() and _OUR_HOOK not in hook.read_bytes():
        raise CardError(
            f"{hook} is another program's, and Funfair needs that name; move what it says into "
            "user-data, and delete it"
        )


def write_card(boot: Path, owners: dict[str, Path]) -> list[Path]:
    """Nothing is written unless all of it fits. Returns where the files that it replaced are."""
    folder = boot / layout.FOLDER
    files = {folder / name: path.read_bytes() for name, path in owners.items()}
    files[folder / layout.README] = _template("README")
    files[folder / layout.PRODUCT] = product.pack()
    files[boot / layout.HOOK] = _template("vendor-data")  # last, when all that it needs is there
    new = {
        path: data for path, data in files.items() if not path.exists() or path.read_bytes() != data
    }
    needed, free = SPARE_BYTES + sum(map(len, new.values())), shutil.disk_usage(boot).free
    if new and free < needed:
        raise CardError(
            f"{boot} has {free // 2**20} MiB free, and Funfair needs {needed // 2**20 + 1}; "
            "delete files that you have put there, or write the card afresh"
        )
    (folder / layout.GAMES).mkdir(parents=True, exist_ok=True)
    replaced = [path for name in owners if (path := folder / name) in new and path.exists()]
    kept = [path.rename(unused_name(path.with_name(f"{path.name}.old"))) for path in replaced]
    for path, data in new.items():
        _write(path, data)
    return kept


def _template(name: str) -> bytes:
    return (resources.files(__package__) / f"{name}.template").read_text("utf-8").encode()


def _write(path: Path, data: bytes) -> None:
    """Unlike `storage.files.replace_file`, it does not sync the folder, which Windows cannot."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.new")
    with draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
