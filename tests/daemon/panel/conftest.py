import pytest

from panel_support import chromium


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: while Playwright runs, no other test could use asyncio."""
    with chromium() as browser:
        yield browser
