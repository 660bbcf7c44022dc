"""Programs that were written against a release's socket or command line keep working."""

import re
from importlib import resources
from pathlib import Path

import click
import pytest

from funfair.daemon.cli import main

SECOND = Path(__file__).with_name("febc736")


def command_lines(command, words="funfair"):
    """A line for each command, flag, argument and choice. A ! marks what must be given.

    ANY stands for every choice, where any text is taken.
    """
    yield words
    context = click.Context(command)
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        if each in arguments:
            names = [f"ARGUMENT{arguments.index(each) + 1}"]
        else:
            names = [flag + "=" * (not each.is_flag) for flag in each.opts + each.secondary_opts]
        for name in names:
            yield f"{words} {name}"
            yield from [f"{words} {name} !"] * each.required
            yield from [f"{words} {name} ANY"] * (each.type is click.STRING)
            yield from (f"{words} {name} {choice}" for choice in getattr(each.type, "choices", ()))
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from command_lines(command.get_command(context, name), f"{words} {name}")


def declarations(description):
    """The fields of each type, error, call and reply, such as "game:?string"."""
    fields = {}
    for declaration in re.split(r"(?m)^(?=type|method|error)", re.sub("#.*", "", description))[1:]:
        name = declaration.partition("(")[0].strip()
        for part, text in zip(
            ("", " reply"), declaration.partition("(")[2].split("->"), strict=False
        ):
            fields[name + part] = set(re.findall(r"[^(),]+", re.sub(r"\s", "", text)))
    return fields


def test_every_command_and_flag_is_still_there_and_no_more_is_required():
    released = set((SECOND / "command_line.txt").read_text().splitlines())
    today = set(command_lines(main))
    gone = {line for line in released - today if not line.endswith("!")}
    assert {line for line in gone if f"{line.rpartition(' ')[0]} ANY" not in today} == set()
    newly_required = [line for line in today - released if line.endswith("!")]
    assert [line for line in newly_required if line.rsplit(" ", 2)[0] in released] == []


@pytest.mark.parametrize("file", sorted(SECOND.glob("socket/*")), ids=lambda path: path.stem)
def test_every_method_and_field_is_still_there_and_new_parameters_are_optional(file):
    today = declarations((resources.files("funfair.daemon.control") / file.name).read_text())
    for name, fields in declarations(file.read_text()).items():
        assert fields <= today[name], name
        if name.startswith("method") and not name.endswith(" reply"):
            assert all(":?" in field for field in today[name] - fields), name
