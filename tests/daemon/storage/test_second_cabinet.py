"""`funfair restore --settings-only`."""

import pytest
from click.testing import CliRunner

from funfair.daemon.cli import main

from rig import Rig

REST = '\ngame = "maze"  # for the little ones\n[games.mine]\nname = "Ada"\n'


def funfair(command, root, *more):
    places = ["--config", root / "funfair.toml", "--state-dir", root / "state"]
    return CliRunner().invoke(main, list(map(str, [command, *places, *more])))


def cabinet(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


def copied(tmp_path, first, second, *options):
    file = tmp_path / "backup.zip"
    assert funfair("backup", cabinet(tmp_path / "one", first), file).exit_code == 0
    return funfair("restore", cabinet(tmp_path / "two", second), file, "--settings-only", *options)


def test_it_takes_what_lies_beside_the_config_and_leaves_the_state(tmp_path):
    with Rig(tmp_path / "one/state", "maze") as rig:
        rig.do("start")
        rig.result_of(rig.cabinet.overrule_hours(False))
    theirs = ["games/Zoë/stars.py", "games/Zoë/art/star.png", "games/a.de.po", "sounds/001.mp3"]
    theirs += ["Logo.PNG", "pictures/hall.jpg"]
    first = dict.fromkeys([*theirs, "games/__pycache__/a.pyc", "games/._a.py"], "#")
    first |= {"funfair.toml": REST, "state/calibration.json": '{"version": 1}'}
    first["state/credits.json"] = '{"version": 1, "credits": 3}'
    assert copied(tmp_path, first, {"state/calibration.json": "mine"}, "--name", "B").exit_code == 0

    two = tmp_path / "two"
    files = {str(path.relative_to(two)) for path in two.rglob("[!.]*") if path.is_file()}
    assert files == {*theirs, "funfair.toml", "state/calibration.json"}
    assert (two / "state/calibration.json").read_text() == "mine"


@pytest.mark.parametrize(
    ("before", "own", "name", "after"),
    [
        ('# Ours\nname = "A # 1" # left', "", 'Süd "2"', '# Ours\nname = "Süd \\"2\\"" # left'),
        ("\ufeffName='A'\r", "", "B", '\ufeffname = "B"\r'),
        ('# name = "A"', "", "B", 'name = "B"\n# name = "A"'),
        ('name = "A"', 'name = "Old"', None, 'name = "Old"'),
        ('name = "A" # left', "", None, " # left"),
    ],
)
def test_only_the_name_changes_in_the_config(tmp_path, before, own, name, after):
    options = ["--name", name] if name else []
    copied(tmp_path, {"funfair.toml": before + REST}, {"funfair.toml": own}, *options)
    assert (tmp_path / "two/funfair.toml").read_bytes().decode() == after + REST


@pytest.mark.parametrize("name", ["", "a\nb", "x" * 65])
def test_a_bad_name_is_refused_and_nothing_changes(tmp_path, name):
    refused = copied(tmp_path, {"funfair.toml": REST}, {"funfair.toml": "# mine"}, "--name", name)
    assert "nothing was restored: funfair.toml: name: must be" in refused.output
    assert (tmp_path / "two/funfair.toml").read_text() == "# mine"


def test_a_picture_that_the_backup_lacks_is_named(tmp_path):
    pages = "".join(f'[[attract.pages]]\npicture = "{name}"\n' for name in ("a.png", "art/b.png"))
    root = cabinet(tmp_path, {"funfair.toml": pages, "a.png": "", "art/b.png": "", "state/x": ""})
    warnings = funfair("backup", root, tmp_path / "backup.zip").stderr
    assert warnings.splitlines() == [
        "Warning: it lacks art/b.png; put that beside the config, or in pictures/ there."
    ]
