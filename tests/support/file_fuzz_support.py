"""Fuzz targets for the files that an owner edits. fuzz_targets.py says what a target is."""

import contextlib
import functools
import io
import json
import tempfile
import tomllib
import zipfile
from pathlib import Path

from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.doctor import boot_settings
from funfair.daemon.doctor.requirements import Requirements
from funfair.daemon.storage.backup import BackupError, unpack_backup, write_backup
from funfair.daemon.storage.calibration import Calibrations
from funfair.daemon.storage.overrides import Overrides
from funfair.daemon.system.access import CHIPS, kinds_used

from live import CONFIGS
from rig import Parts

RELEASED = Path(__file__).parents[1] / "released/38f4a8e"


@contextlib.contextmanager
def folder_with(files):
    with tempfile.TemporaryDirectory() as name:
        for file, data in files.items():
            Path(name, file).write_bytes(data)
        yield Path(name)


def config(data):
    """It is refused in words, or else the unit is given every kind of device that it uses."""
    with folder_with({"a.toml": data}) as folder, contextlib.suppress(ConfigError):
        real = Requirements(load_config(Source(folder / "a.toml")).devices).devices.values()
        used = {kind for each in real for kind in CHIPS.get(getattr(each, "chip", ""), ())}
        assert used <= kinds_used(tomllib.loads((folder / "a.toml").read_text("utf-8-sig")))


def config_seeds():
    for path in CONFIGS.glob("*.toml"):
        lines = (line.partition(b"#")[0].strip() for line in path.read_bytes().splitlines())
        yield b"\n".join(filter(None, lines))
    yield b'[hours]\nopen="09:00"\nclose=17:00:00\ndays=["mon"]\n[staff]\ncode=["red"]'


@functools.cache
def _whole_cabinet():
    return Requirements(load_config(Source(CONFIGS / "funfair.toml")).devices)


def boot(data):
    """Once the plan has been applied, nothing is left to change."""
    config_txt, _, cmdline = data.partition(b"||")
    if b".." in data:  # the file that it names would lie outside the folder
        return
    files = {"config.txt": config_txt, "cmdline.txt": cmdline, "more.txt": b"dtparam=spi=off"}
    with folder_with(files) as folder, contextlib.suppress(boot_settings.BootError):
        board = frozenset(["pi4"]) if len(data) % 2 else None
        boot_settings.plan(_whole_cabinet(), folder, board).apply()
        assert not boot_settings.plan(_whole_cabinet(), folder, board).changes


def boot_seeds():
    yield (
        b"dtparam=audio=on,i2c_baudrate=10000\n[pi4]\ndtoverlay=gpio-fan,gpiopin=0x0e\n[all]\n"
        b"include more.txt\ndtoverlay=spi0-1cs,cs0_pin=7\ndtoverlay=uart3,ctsrts\n"
        b"gpio=18-20=op,dh\ndtoverlay=i2c3,pins_2_3\ncmdline=cmdline.txt\n"
        b"||console=serial0,115200 isolcpus=2\n"
    )


def backup(data):
    """As it is, and as a ZIP file's manifest and scores, which no checksum then guards."""
    manifest, _, scores = data.partition(b"||")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, member in (("backup.json", manifest), ("scores.sqlite3", scores)):
            archive.writestr(name, member)
    for whole in (data, packed.getvalue()):
        with folder_with({"a.zip": whole}) as folder:
            with contextlib.suppress(BackupError):
                unpack_backup(folder / "a.zip", folder / "out")
            assert {path.name for path in folder.iterdir()} <= {"a.zip", "out"}


def backup_seeds():
    with folder_with({"a.toml": b"volume = 3", "overrides.json": b"{}"}) as folder:
        write_backup(folder / "a.zip", folder / "a.toml", folder)
        yield (folder / "a.zip").read_bytes()
    header = {"format": "funfair-backup", "version": 1, "funfair": "1", "files": ["scores.sqlite3"]}
    yield json.dumps(header).encode() + b"||" + (RELEASED / "scores.sqlite3").read_bytes()


@functools.cache
def _calibrated_drivers():
    tables = {"pump": {"pin": 19}, "valve": {"pin": 25}, "adc": {}}
    return Parts(**tables, card_reader={}, sticks={}, accelerometer={}).drivers


def state(data):
    """The calibration and the overrides are taken, or else reported."""
    with folder_with({"calibration.json": data, "overrides.json": data}) as folder:
        Overrides(folder, disk=None)
        calibrations = Calibrations(folder)
        for name, driver in _calibrated_drivers().items():
            for simulated in (False, True):
                calibrations.restore(name, driver, simulated)


def state_seeds():
    yield (RELEASED / "calibration.json").read_bytes()
    yield b'{"version":1,"volume":{"level":3,"configured":20},"door":{"open":true,"until":1e9}}'


TARGETS = {
    "config": (config, config_seeds),
    "boot": (boot, boot_seeds),
    "backup": (backup, backup_seeds),
    "state": (state, state_seeds),
}
