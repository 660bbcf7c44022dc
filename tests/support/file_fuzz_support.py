"""Fuzz targets for the files that an owner edits. fuzz_targets.py says what a target is."""

import contextlib
import functools
import io
import json
import tempfile
import tomllib
import zipfile
from pathlib import Path

from PIL import Image

from funfair.daemon.card.changes import Memory
from funfair.daemon.card.check import examine
from funfair.daemon.card.owners_files import OwnersFiles, with_line_number
from funfair.daemon.config.dates import DateError, parse_date
from funfair.daemon.config.errors import ConfigError
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.config.pictures import FORMATS, PictureError, read_picture
from funfair.daemon.doctor import boot_settings
from funfair.daemon.doctor.requirements import Requirements
from funfair.daemon.storage.backup import BackupError, unpack_backup, write_backup
from funfair.daemon.storage.calibration import Calibrations
from funfair.daemon.storage.overrides import Overrides
from funfair.daemon.storage.redaction import redact
from funfair.daemon.storage.state_file import DamagedError, JsonFile, NewerError
from funfair.daemon.storage.stuck_games import StuckGames
from funfair.daemon.storage.till import Till
from funfair.daemon.system.access import CHIPS, kinds_used
from funfair.games.engine.catalogues import Catalogues
from funfair.games.kit import Canvas

from live import CONFIGS
from rig import Parts

RELEASED = Path(__file__).parents[1] / "released/38f4a8e"


@contextlib.contextmanager
def folder_with(files):
    with tempfile.TemporaryDirectory() as name:
        for file, data in files.items():
            Path(name, file).parent.mkdir(exist_ok=True)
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
    yield b'[hours]\nclosed=["24 Dec 2027"]\nsat={open="10:00"}\n[[attract.pages]]\ntext="Hi"'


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
    """As it is, and as a ZIP file's manifest and the members that it lists, with no checksums."""
    manifest, _, content = data.partition(b"||")
    names = {"scores.sqlite3"}
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        names |= {
            name for name in json.loads(manifest)["files"][:9] if 0 < len(name.encode()) < 999
        }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("backup.json", manifest)
        for name in {name.partition("\0")[0] for name in names} - {"backup.json", ""}:
            archive.writestr(name, content)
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
    names = ["games.txt", "games/a/b.py", "languages/de.po", "logo.png", "recordings/1-maze.jsonl"]
    yield json.dumps(header | {"version": 2, "files": names}).encode() + b"||text"


@functools.cache
def _calibrated_drivers():
    tables = {"pump": {"pin": 19}, "valve": {"pin": 25}, "adc": {}}
    return Parts(**tables, card_reader={}, sticks={}, accelerometer={}).drivers


def state(data):
    """Each file is taken, or else reported."""
    names = ("calibration", "overrides", "credits", "stuck-games", "memory")
    with folder_with({f"{name}.json": data for name in names}) as folder:
        Overrides(folder, disk=None)
        assert Till(folder, disk=None).credits >= 0
        StuckGames(folder).review()
        with contextlib.suppress(DamagedError, NewerError):
            JsonFile(folder / "memory.json", Memory()).read()
        calibrations = Calibrations(folder)
        for name, driver in _calibrated_drivers().items():
            for simulated in (False, True):
                calibrations.restore(name, driver, simulated)


def state_seeds():
    yield (RELEASED / "calibration.json").read_bytes()
    yield b'{"version":1,"volume":{"level":3,"configured":20},"door":{"open":true,"until":1e9}}'
    yield b'{"version":1,"credits":3,"coins":9,"in_play":1,"taken":{"a":"b"},"begun":null}'
    yield b'{"version":1,"games":{"a":{"place":"a.py, line 3","files":{"a":1},"set_aside":true}}}'


def catalogue(data):
    """Whatever is taken from it can be filled in and drawn."""
    with folder_with({"it.po": data}) as folder:
        say = Catalogues(folder).translator("it")
    lives = (say.plural("{count} life", "{count} lives", count) for count in (0, 1, 5))
    for text in (say("start"), say("level {level}", level=3), say("{hour:02}", hour=9), *lives):
        Canvas((64, 64)).text(text, 1)


def catalogue_seeds():
    yield (
        b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
        b'#, fuzzy\nmsgid "start"\nmsgstr "via"\n\n'
        b'msgid "level {level}"\nmsgstr "livello {level}"\n\nmsgid "{hour:02}"\nmsgstr "{hour}"\n\n'
        b'msgid "{count} life"\nmsgid_plural "{count} lives"\n'
        b'msgstr[0] "una vita"\nmsgstr[1] "{count} vite"\n'
    )


def date(data):
    """One that is taken means the same when it is written in the standard way."""
    try:
        day = parse_date(data.decode(errors="replace"))
    except DateError:
        return
    assert parse_date(day.isoformat()) == day


def date_seeds():
    for typed in ("2027-12-24", "Fri, the 24th of Dec 2027", "1er août 2027", "3.4.2027"):
        yield typed.encode()


def picture(data):
    """It is refused in words, or else each frame fits its screen."""
    rooms = [(64, 64), (320, 240)]
    with folder_with({"a.png": data}) as folder, contextlib.suppress(PictureError):
        fitted, ends = read_picture(folder / "a.png", rooms)
        assert len(fitted[0]) == len(ends) > 0
        for room, frames in zip(rooms, fitted, strict=True):
            assert {(frame.mode, frame.size) for frame in frames} == {("RGB", room)}


def picture_seeds():
    (turned := Image.Exif())[0x0112] = 6
    for kind in FORMATS:
        first, second = (Image.new("RGB", (5, 3), colour) for colour in ("red", "blue"))
        more = {"save_all": kind not in ("JPEG", "BMP"), "append_images": [second]}
        first.save(file := io.BytesIO(), kind, exif=turned, **more)
        yield file.getvalue()


def card(data):
    """The names of a card's files, and its config. Each mistake is told, with its line or not."""
    names, _, config = data.partition(b"||")
    with folder_with({"card/funfair.toml": config}) as folder:
        for name in names.decode(errors="replace").split()[:9]:
            if not name.startswith("/") and ".." not in name:
                with contextlib.suppress(OSError, ValueError):  # no file can have that name
                    (folder / "card" / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / "card" / name).touch()
        owners = OwnersFiles(folder / "card")
        owners.require_config()
        with contextlib.suppress(OSError):  # the owner is told, as of two names that differ in case
            owners.copy(owners.digests(), folder / "pi")
            for mistake in examine(copy := folder / "pi/funfair.toml").mistakes:
                assert with_line_number(mistake, copy).endswith(mistake.partition(": ")[2])
        assert {path.name for path in folder.iterdir()} <= {"card", "pi"}


def card_seeds():
    yield (
        b"Logo.PNG Sounds/1.MP3 Languages/it.po a.toml.txt ._a||volume = 99\n"
        b'[[attract.pages]]\npicture = "logo.png"\n[devices.buttons]\nstart = [\n7, 77]'
    )


def redaction(data):
    """What is left of a config for the panel's backup is still TOML."""
    files = dict.fromkeys(("funfair.toml", "games/a.py", "languages/de.po", "games.txt"), data)
    with folder_with(files) as folder:
        sources = {name: folder / name for name in files}
        with contextlib.suppress(ConfigError):
            tomllib.loads(redact(sources, folder).sources["funfair.toml"].read_text("utf-8"))
        del sources["funfair.toml"]
        redact(sources, folder)


def redaction_seeds():
    yield b'password = "hunter2"  # old\nurl = "http://a:b@c/?token=d"\n[staff]\ncode = ["red"]\n'


TARGETS = {
    "config": (config, config_seeds),
    "boot": (boot, boot_seeds),
    "backup": (backup, backup_seeds),
    "state": (state, state_seeds),
    "catalogue": (catalogue, catalogue_seeds),
    "date": (date, date_seeds),
    "picture": (picture, picture_seeds),
    "card": (card, card_seeds),
    "redaction": (redaction, redaction_seeds),
}
