import pytest


@pytest.fixture(autouse=True)
def without_waiting_for_the_disk(monkeypatch):
    """These tests write thousands of files. tests/system shows what reaches a card."""
    monkeypatch.setattr("os.fsync", lambda _descriptor: None)
