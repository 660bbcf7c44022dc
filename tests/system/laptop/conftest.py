import contextlib
import os

import pytest
from machine import Machine


@pytest.fixture(scope="session")
def pi():
    machine = Machine(os.environ["STAGE"])
    yield machine
    machine.pull_the_plug()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.failed and "pi" in item.funcargs:
        with contextlib.suppress(Exception):  # it may be off
            print(f"\n{report.longreprtext}\n{item.funcargs['pi'].log()}")
