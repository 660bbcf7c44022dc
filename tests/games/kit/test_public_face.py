"""The kit's public names and signatures are promised for ever, so each change to them is chosen.

`python tests/games/kit/test_public_face.py > tests/games/kit/public_face.txt` takes in new ones.
"""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path

from funfair.drivers import kit as driver_kit
from funfair.drivers.kit import sim
from funfair.games import kit

HERE = Path(__file__).parent
RELEASED = sorted(HERE.parents[1].glob("released/*/public_face.txt"))


def signature(function):
    """Without types, which may be put better. A default is only marked."""
    plain = [
        each.replace(
            annotation=each.empty, default=each.empty if each.default is each.empty else ...
        )
        for each in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("Ellipsis", "")


def members(name, kind):
    if hasattr(kind, "__struct_fields__") or hasattr(kind, "_fields"):
        yield name + signature(kind)
    for base in kind.__mro__:
        if base.__module__.startswith("funfair.games"):
            for key in {*vars(base), *inspect.get_annotations(base)}:
                value = inspect.getattr_static(kind, key, None)
                value = getattr(value, "__func__", value)
                own = inspect.isfunction(value) and value.__module__.startswith("funfair.games")
                if not key.startswith("_") or (key == "__init__" and own):
                    yield f"{name}.{key}{signature(value) if own else ''}"


def public_face():
    lines = {f"drivers.{name}" for name in (*driver_kit.__all__, *sim.__all__)}
    names = [each.name for each in pkgutil.iter_modules(kit.__path__) if each.name[0] != "_"]
    for module in (kit, *(importlib.import_module(f"{kit.__name__}.{name}") for name in names)):
        defined = re.findall(
            r"^(?:def |class )?([A-Za-z]\w*)(?:\(|:| =)", inspect.getsource(module), re.M
        )
        for key in getattr(module, "__all__", filter(vars(module).__contains__, defined)):
            value, name = getattr(module, key), f"{module.__name__.rpartition('.')[2]}.{key}"
            lines.add(name + (signature(value) if inspect.isfunction(value) else ""))
            if inspect.isclass(value):
                lines.update(members(name, value))
    return sorted(lines)


def takes_the_same_calls(old, new):
    """It has the old parameters, in order. All others come after those, and have defaults."""
    if old == new or not (old.endswith(")") and new.startswith(old[:-1])):
        return old == new
    added = new[len(old) - 1 : -1].split(", ")
    same_last_name = old.endswith("()") or added[0] in ("", "=")
    return same_last_name and all(each in ("", "*") or each.endswith("=") for each in added)


def test_all_that_was_released_is_still_there():
    face = public_face()
    released = [line for file in RELEASED for line in file.read_text().splitlines()]
    assert [
        old for old in released if not any(takes_the_same_calls(old, new) for new in face)
    ] == []


def test_nothing_is_added_or_changed_by_accident():
    assert public_face() == (HERE / "public_face.txt").read_text().splitlines()


if __name__ == "__main__":
    print("\n".join(public_face()))
