"""What a backup for the panel holds, and what it does not."""

import tomllib
import zipfile

import pytest

from funfair.daemon.storage.backup import BackupError, write_backup
from funfair.daemon.storage.restore import restore_backup, restore_settings

from live import CONFIGS

SECRET = "hunter2-hunter2"
GAME = 'TOKEN = "X"\ncolour = "#ff0000"\nword = input("Password: ").strip("!")\n'


@pytest.fixture
def backed_up(tmp_path):
    def back_up(files):
        for name, text in {"funfair.toml": "", **files}.items():
            (tmp_path / "etc" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "etc" / name).write_text(text, "utf-8")
        config, file = tmp_path / "etc/funfair.toml", tmp_path / "a.zip"
        written = write_backup(file, config, tmp_path / "etc/state", redacted=True)
        with zipfile.ZipFile(file) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}, written

    return back_up


@pytest.mark.parametrize(
    ("name", "text", "is_named"),
    [
        ("funfair.toml", "\ufeffvolume = 3 # wifi: @\r\n", False),
        ("funfair.toml", '[staff]\ncode = [\n"@"]', False),
        ("funfair.toml", 'Staff = { CODE = ["@"] }', False),
        ("funfair.toml", '[games.quiz]\n"API key".api-key = """\n@"""', True),
        ("funfair.toml", "games.quiz.servers = [{ Password = 'a\"@' }]", True),
        ("games.txt", "# @\npong  # @", False),
        ("games.txt", "git+https://me:@@example.test/pong", True),
        ("games/pong.py", "x = 1  # @", False),
        ("games/pong.py", "API_TOKEN: str = '@'", True),
        ("games/pong.py", 'get("http://example.test/?a=1&key=@")', True),
        ("games/pong.py", 'x = """ # @', True),
        ("games/secrets.py", "WIFI = '@'", True),
        ("games/panel.env", "A=@", True),
        ("games/ben/notes.txt", "@", True),
        ("games/funfair.toml", "# @", True),
        ("games/.env", "@", False),
        ("languages/de.po", '# @\nmsgid "a"\nmsgstr "b"', False),
        ("languages/notes", "@", True),
        ("pictures/wifi-password.png", "@", True),
        ("sounds/login.txt", "@", True),
        ("state/recordings/1-quiz.jsonl", "@", False),
    ],
)
def test_a_secret_stays_behind(backed_up, name, text, is_named):
    members, written = backed_up({name: text.replace("@", SECRET, 1 if "@@" in text else -1)})
    assert SECRET not in "".join(members.values())
    assert written.incomplete == [name] * is_named


def test_neither_a_link_nor_a_games_folder_leads_to_the_services_passwords(backed_up, tmp_path):
    (tmp_path / "etc").mkdir()
    for name in "logo.png", "pong.py", "games.txt":
        (tmp_path / "etc" / name).symlink_to("mqtt.env")
    members, _ = backed_up({"mqtt.env": SECRET, "funfair.toml": 'games_folder = "."'})
    assert set(members) == {"funfair.toml", "backup.json"}


def test_a_broken_config_is_not_quoted(backed_up):
    with pytest.raises(BackupError, match="`funfair check` says why") as refusal:
        backed_up({"funfair.toml": f"password = {SECRET}"})
    assert SECRET not in str(refusal.value)


AWKWARD = """
name = "Größe # \\"1\\" \\u007f 🎈"
[hours]
closed = [2027-01-06, 2027-01-07T00:00:00]
[devices.buttons.extra]
first = { pin = 4 }
"zwei ä" = 5
[games.a]
numbers = [inf, 1e-7, true, 09:30:00, {}]
[staff]
"""


@pytest.mark.parametrize("config", [None, *sorted(CONFIGS.glob("*.toml"))])
def test_every_setting_is_kept_in_its_order(backed_up, config):
    text = config.read_text("utf-8") if config else AWKWARD
    members, _ = backed_up({"funfair.toml": text})
    assert repr(tomllib.loads(members["funfair.toml"])) == repr(tomllib.loads(text))


def test_it_restores_and_says_what_it_lacks(backed_up, tmp_path):
    config = 'name = "A"\nvolume = 3\nstaff.code = ["red"]'
    backed_up({"funfair.toml": config, "games/a.py": GAME, "games/a.png": "!", "games/b.txt": ""})
    new = tmp_path / "new"
    notes = restore_backup(tmp_path / "a.zip", new / "funfair.toml", new).notes
    assert (new / "games/a.py").read_text() == GAME
    assert (new / "games/a.png").read_text() == "!"
    assert "the staff menu is off" in notes[0]
    assert "games/b.txt was left out" in notes[1]
    restore_settings(tmp_path / "a.zip", new / "funfair.toml", new, "B")
    assert tomllib.loads((new / "funfair.toml").read_text()) == {"name": "B", "volume": 3}
