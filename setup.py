"""Adds one step to the build that pyproject.toml describes: compiling the translations."""

import runpy
import zlib
from pathlib import Path

from setuptools import Command, setup
from setuptools.command.build import build


class BuildCatalogues(Command):
    """Each `.po` file gets a `.mo` beside it, with the checksum of the source in its name."""

    editable_mode = False

    def initialize_options(self):
        self.build_lib = None

    def finalize_options(self):
        self.set_undefined_options("build_py", ("build_lib", "build_lib"))

    def run(self):
        compiled = runpy.run_path("games/engine/po_files.py")["compiled"]
        for source, target in zip(self.get_source_files(), self.get_outputs(), strict=True):
            data, mistakes = compiled(Path(source), Path(source).stem)
            if mistakes:
                raise SystemExit("\n".join(f"{source}: {mistake}" for mistake in mistakes))
            Path(target).parent.mkdir(parents=True, exist_ok=True)
            Path(target).write_bytes(data)

    def get_source_files(self):
        return sorted(path.as_posix() for path in Path("games").glob("*/languages/*.po"))

    def get_outputs(self):
        return [
            str(Path(self.build_lib, "funfair", source).with_suffix(f".{_checksum(source)}.mo"))
            for source in self.get_source_files()
        ]

    def get_output_mapping(self):
        return {}


def _checksum(source):
    return f"{zlib.crc32(Path(source).read_bytes()):08x}"


class Build(build):
    sub_commands = (*build.sub_commands, ("build_catalogues", None))


setup(cmdclass={"build": Build, "build_catalogues": BuildCatalogues})
