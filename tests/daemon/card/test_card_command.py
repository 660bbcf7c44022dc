"""`funfair card`, on a folder that stands for the boot partition."""

import zipfile

import pytest
from click.testing import CliRunner

from funfair.daemon.card import product
from funfair.daemon.card.layout import CardError
from funfair.daemon.cli import main
from funfair.daemon.storage.backup import write_backup

from card_support import IMAGERS_FILES, contents, write
from live import CONFIGS


@pytest.fixture
def boot(tmp_path):
    return write(tmp_path / "bootfs", IMAGERS_FILES)


@pytest.fixture(autouse=True)
def small_product(monkeypatch, request):
    if "wheel" not in request.node.name:
        monkeypatch.setattr(product, "pack", lambda: b"product")


def card(*arguments):
    return CliRunner().invoke(main, ["card", *map(str, arguments)])


def test_it_adds_its_files_and_leaves_imagers_alone(boot):
    assert card(boot, "--config", "tv").exit_code == 0

    files = contents(boot)
    assert files.items() >= IMAGERS_FILES.items()
    assert files.keys() - IMAGERS_FILES.keys() == {
        *("vendor-data", "funfair/funfair.toml", "funfair/README.txt", "funfair/funfair.whl")
    }
    assert files["funfair/funfair.toml"] == (CONFIGS / "tv.toml").read_bytes()
    assert files["vendor-data"].startswith(b"#cloud-boothook\n")
    assert (boot / "funfair/games").is_dir()


def test_a_second_run_keeps_the_owners_config(boot):
    card(boot)
    with (boot / "funfair/funfair.toml").open("a") as config:
        config.write("# mine\n")
    before = contents(boot)

    assert card(boot).exit_code == 0
    assert contents(boot) == before

    assert "funfair.toml.old-1" in card(boot, "--config", "simon").output
    assert contents(boot)["funfair/funfair.toml.old-1"] == before["funfair/funfair.toml"]


@pytest.mark.parametrize(
    ("removed", "added", "said"),
    [
        ("config.txt", {}, "name the drive that is called bootfs"),
        ("user-data", {"firstrun.sh": ""}, "has no cloud-init"),
        (None, {"kernel7.img": ""}, "32-bit"),
        (None, {"vendor-data": "#cloud-config\n"}, "another program's"),
        (None, {"funfair/funfair.toml.txt": ""}, "rename it to funfair.toml"),
        (None, {"funfair/funfair.toml": "\ncolume = 1\n"}, "funfair.toml, line 2: colume"),
        (None, {"funfair/Games/QUIZ.PY": "\n\nif:"}, "QUIZ.py, line 3"),
        (None, {"funfair/sounds/002.wav": "RIFF"}, "002.wav"),
    ],
)
def test_what_it_refuses_it_leaves_as_it_was(boot, removed, added, said):
    write(boot, added)
    if removed:
        (boot / removed).unlink()
    before = contents(boot)

    result = card(boot)

    assert result.exit_code != 0
    assert said in result.output
    assert contents(boot) == before


def test_a_card_with_too_little_room_is_refused(boot, monkeypatch):
    monkeypatch.setattr("funfair.daemon.card.prepare.SPARE_BYTES", 2**60)

    assert "MiB free, and Funfair needs" in card(boot).output
    assert contents(boot) == IMAGERS_FILES


def test_a_new_card_is_made_from_a_backup(boot, tmp_path):
    owners = {"funfair.toml": (CONFIGS / "simon.toml").read_bytes(), "sounds/002.wav": b"tune"}
    old = write(tmp_path / "old", {**owners, "state/overrides.json": '{"version": 1}'})
    write_backup(tmp_path / "saved.zip", old / "funfair.toml", old / "state")

    assert card(boot, "--backup", tmp_path / "saved.zip").exit_code == 0

    files = contents(boot / "funfair")
    assert files.items() >= owners.items()
    assert files["backup.zip"] == (tmp_path / "saved.zip").read_bytes()

    write(boot, {"funfair/report.txt": ""})
    assert "only at a card's first start" in card(boot, "--backup", tmp_path / "saved.zip").output


def test_the_wheel_is_always_the_same_and_has_all_that_the_installer_needs(tmp_path):
    (wheel := tmp_path / "funfair.whl").write_bytes(product.pack())

    installer, named = product.unpack(wheel, tmp_path / "unpacked")

    assert named.read_bytes() == product.pack()
    assert contents(installer.parent).items() >= {
        (name, data)
        for name, data in contents(CONFIGS.parent / "systemd").items()
        if "__pycache__" not in name
    }
    (entry_points,) = (name for name in zipfile.ZipFile(wheel).namelist() if "entry_points" in name)
    assert b"funfair.daemon.cli:main" in zipfile.ZipFile(wheel).read(entry_points)


def test_a_damaged_product_says_what_to_do(tmp_path):
    with pytest.raises(CardError, match="run `funfair card` on this card again"):
        product.unpack(write(tmp_path, {"funfair.whl": "PK"}) / "funfair.whl", tmp_path / "out")


def test_the_boot_settings_are_worked_out_with_no_game_run(tmp_path):
    """The Pi does that as root."""
    files = {
        "funfair.toml": 'game = "quiz"\n[devices.accelerometer]\n',
        "games/quiz.py": f"open({str(tmp_path / 'ran')!r}, 'w').close()",
    }
    config = write(tmp_path / "etc/funfair", files) / "funfair.toml"

    said = CliRunner().invoke(main, ["boot-settings", "--config", str(config)]).output

    assert "dtparam=i2c_arm=on" in said
    assert not (tmp_path / "ran").exists()
