"""Print what pip must find in the guest, given pyproject.toml on standard input."""

import sys
import tomllib

# The installer takes these from apt, and they have no wheels.
FROM_APT = ("spidev", "systemd-python")

pyproject = tomllib.load(sys.stdin.buffer)
project = pyproject["project"]
for requirement in (
    *pyproject["build-system"]["requires"],
    *project["dependencies"],
    *project["optional-dependencies"]["pi"],
):
    if not requirement.startswith(FROM_APT):
        print(requirement)
