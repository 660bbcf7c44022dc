import re
from pathlib import Path

import pytest

from funfair.daemon.cli import COMMANDS
from funfair.daemon.cli.sim import sim
from funfair.daemon.config.devices import driver_class
from funfair.daemon.config.games.catalogue import installed_games
from funfair.daemon.config.loader import Source, load_config
from funfair.daemon.config.top_level import Attract, Credits, PageSettings, Staff, TopLevel
from funfair.games.engine.kinds import BUILT_IN

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def missing_from(pattern, names):
    text = "".join(page.read_text() for page in (ROOT / "docs").glob(pattern))
    return [name for name in names if not re.search(rf"`{name}\b", text)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_contents_list_every_page():
    contents = ROOT / "docs/README.md"
    assert "(docs/README.md)" in (ROOT / "README.md").read_text()
    listed = {contents.parent / path for path in re.findall(r"\]\(([^)#]+)", contents.read_text())}
    assert set(PAGES[1:]) - listed == {contents}


@pytest.mark.parametrize(("name", "kind"), BUILT_IN.items())
def test_each_chip_is_on_a_page_that_has_its_type_and_all_its_keys(name, kind):
    reference = (ROOT / "docs/config.md").read_text()
    pages = [
        page.read_text()
        for page in PAGES
        if re.search(rf"devices\.{name}\b|`{name}`|\"{name}\"", page.read_text())
    ]
    assert re.search(rf"`(devices\.)?{name}`", reference)
    for chip in [None] if isinstance(kind.driver, str) else kind.driver:
        words = [
            rf"`(\S+\.)?{key}\b" for key in driver_class(name, chip).Settings.__struct_fields__
        ]
        words += [f'[`"]{chip}[`"]'] * bool(chip)
        missing = [
            [word for word in words if not re.search(word, page + reference)] for page in pages
        ]
        assert min(missing, key=len) == [], chip
        assert missing_from("config.md", driver_class(name, chip).Settings.__struct_fields__) == []


def test_every_key_and_command_is_documented():
    for table in (TopLevel, Attract, PageSettings, Credits, Staff):
        assert missing_from("config.md", table.__struct_fields__) == []
    assert missing_from("control.md", [f"sim {name}" for name in sim.list_commands(None)]) == []
    assert missing_from("control.md", COMMANDS) == []
    for name, game in installed_games().games.items():
        for page in ("config.md", f"games/{name}.md"):
            assert missing_from(page, game.Settings.__struct_fields__) == []


def test_the_architecture_lists_each_plain_thread():
    sources = [path for top in ("daemon", "drivers") for path in (ROOT / top).rglob("*.py")]
    names = re.findall(r'Thread\(.*name="(.*?)"', "".join(path.read_text() for path in sources))
    text = (ROOT / "docs/architecture.md").read_text()
    assert names
    assert [name for name in names if f"\n| {name} |" not in text] == []


def test_the_example_config_is_valid(tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/config.md").read_text(), re.DOTALL)
    (tmp_path / "example.toml").write_text(example)
    assert load_config(Source(tmp_path / "example.toml")).setup.first_game == "maze"
