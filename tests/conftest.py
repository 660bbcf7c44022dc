import gc
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "funfair",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("funfair")

# One worker runs a whole file. If these began last, the others would stand idle at the end.
LONG_FILES = (
    "tests/daemon/panel/test_games_in_browser.py",
    "tests/games/maze/test_play.py",
    "tests/systemd/test_install.py",
    "tests/games/balloon/test_clumsy_players.py",
)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More than there are cores, since a test of a live daemon spends most of its time waiting."""
    return (yield) + 2


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONG_FILES))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules and the tests stay for good, so the garbage collector need not look at them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(10_000)
        gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report
