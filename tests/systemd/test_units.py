"""The units, as systemd's own tools judge them. tests/system runs them for real."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import needs

UNITS = Path(__file__).parents[2] / "systemd"
SERVICES = sorted(UNITS.glob("*.service"))
PROGRAMS = [service for service in SERVICES if "ExecStart=" in service.read_text()]
PROGRAMS.remove(UNITS / "funfair-card.service")  # it runs the installer, which may change anything


def analyze(*arguments):
    needs.require(shutil.which("systemd-analyze"), "systemd")
    return subprocess.run(
        ["systemd-analyze", *arguments], capture_output=True, text=True, check=False
    )


def test_systemd_understands_every_line(tmp_path):
    for unit in [*SERVICES, *UNITS.glob("*.socket"), *UNITS.glob("*.path"), *UNITS.glob("*.timer")]:
        # It also wants each command to exist, and nothing is installed here.
        text = re.sub(r"/opt/funfair/current/bin/\w+", "/bin/true", unit.read_text())
        (tmp_path / unit.name).write_text(text)

    verdict = analyze("verify", "--recursive-errors=no", *tmp_path.iterdir())

    assert verdict.returncode == 0, verdict.stderr
    assert "funfair" not in verdict.stderr


@pytest.mark.parametrize("service", PROGRAMS, ids=lambda path: path.name)
def test_exposure_is_two_or_lower(service):
    report = analyze("security", "--offline=true", service).stdout

    exposure = re.search(r"Overall exposure level for \S+ ([\d.]+)", report)

    assert float(exposure[1]) <= 2.0, report
