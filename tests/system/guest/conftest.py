import pytest
from guest import shell


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        log = shell("journalctl --boot --unit 'funfair*' --lines 40 --no-hostname")
        report.sections.append(("journal", log))
