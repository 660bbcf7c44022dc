"""For tests that need a system package."""

import pytest


def require(present, packages):
    """Skip, and name the Debian packages."""
    if not present:
        pytest.skip(f"needs: sudo apt install {packages}")
