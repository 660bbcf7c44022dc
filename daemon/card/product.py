"""The Funfair that is running, packed as a wheel for the card, and unpacked again on the Pi."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from email.parser import BytesHeaderParser
from importlib import metadata, resources
from importlib.resources.abc import Traversable
from pathlib import Path

from funfair.daemon import VERSION
from funfair.daemon.card.layout import PRODUCT, CardError

_PACKAGES = ("config", "daemon", "drivers", "games", "systemd")
_WHEEL = "Wheel-Version: 1.0\nGenerator: funfair\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pack() -> bytes:
    """The same code always gives the same bytes, so a cabinet knows a Funfair that it has."""
    files = {
        name: data
        for package in _PACKAGES
        for name, data in _contents(resources.files(f"funfair.{package}"), f"funfair/{package}")
    }
    installed, info = metadata.distribution("funfair"), f"funfair-{VERSION}.dist-info"
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    files[f"{info}/WHEEL"] = _WHEEL.encode()
    record = f"{info}/RECORD"
    files[record] = "".join(f"{name},,\n" for name in sorted([*files, record])).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # on Windows too
            wheel.writestr(member, files[name])
    return packed.getvalue()


def _contents(folder: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.name.startswith(".") or entry.name == "__pycache__":
            continue
        if entry.is_dir():
            yield from _contents(entry, f"{name}/{entry.name}")
        elif name == "funfair/systemd":  # git on Windows gives these line ends that bash refuses
            yield f"{name}/{entry.name}", entry.read_bytes().replace(b"\r\n", b"\n")
        else:
            yield f"{name}/{entry.name}", entry.read_bytes()


def unpack(product: Path, folder: Path) -> tuple[Path, Path]:
    """Returns the installer, and a copy of the wheel under the name that pip insists on."""
    shutil.rmtree(folder, ignore_errors=True)
    try:
        with zipfile.ZipFile(product) as wheel:
            wheel.extractall(folder)
        (info,) = folder.glob("*.dist-info/METADATA")
    except (OSError, zipfile.BadZipFile, zlib.error, ValueError) as error:
        raise CardError(
            f"{PRODUCT} is missing or damaged ({error}); run `funfair card` on this card again"
        ) from error
    version = BytesHeaderParser().parsebytes(info.read_bytes())["Version"]
    named = shutil.copyfile(product, folder / f"funfair-{version}-py3-none-any.whl")
    return folder / "funfair/systemd/install.sh", named
