"""`funfair new-game`."""

import keyword
import re
import sys
from importlib import resources
from importlib.util import find_spec
from pathlib import Path
from string import Template

import click

from funfair.daemon.cli.options import writing
from funfair.daemon.escaping import printable


@click.command("new-game")
@click.argument("name")
def new_game(name: str) -> None:
    """Make the folder NAME, with a small game to change, its files and its test."""
    from funfair.daemon.config.games.catalogue import check_name
    from funfair.daemon.tools.starter_files import write_starter_files
    from funfair.games import kit

    module = name.lower().replace("-", "_")
    try:
        check_name(name.lower())
        if keyword.iskeyword(module) or module in sys.stdlib_module_names or _is_installed(module):
            raise ValueError(f"Python uses that name already; try {module}_game")
        if re.fullmatch(r"test_.*|.*_test|conftest|setup", module):
            raise ValueError("pytest or pip would take the game for a file of their own")
    except ValueError as error:
        raise click.ClickException(printable(f"cannot call a game {name!r}: {error}")) from error
    title = module.replace("_", " ").title().strip()
    class_name = title.replace(" ", "")
    if keyword.iskeyword(class_name) or class_name in (*kit.__all__, "Bench"):
        class_name += "Game"
    words = {"module": module, "title": title, "Class": class_name}
    files = {"game": f"{module}.py", "test": f"test_{module}.py", "pyproject": "pyproject.toml"}
    folder = Path(name)
    if folder.exists():
        raise click.ClickException(f"{name} is there already; choose another name")
    with writing(folder):
        folder.mkdir()
        write_starter_files(folder)
        for template, file in files.items():
            source = resources.files("funfair.daemon.tools") / f"new_{template}.template"
            text = source.read_text(encoding="utf-8")
            (folder / file).write_text(Template(text).substitute(words), encoding="utf-8")
    game = folder / files["game"]
    click.echo(f"Made {game}. Play it, and change it as you play:\n\n  funfair demo --game {game}")


def _is_installed(module: str) -> bool:
    spec = find_spec(module)
    return spec is not None and (spec.origin is not None or module in sys.modules)
