import logging
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from funfair.daemon.demo.local_broker import find_mosquitto
from funfair.daemon.mqtt import bridge, follower, play_feed, session

import needs
from mosquitto_support import Mosquitto
from venue_support import Venue


@pytest.fixture
def folder():
    needs.require(find_mosquitto(), "mosquitto")
    folder = Path(tempfile.mkdtemp(prefix="ff"))  # short: a socket's path has a limit
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def settings():
    """Mosquitto's."""
    return []


@pytest.fixture
def venue(folder, settings, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(bridge, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(follower, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(session, "QUIET_SECONDS", 0)
    with Mosquitto(folder, *settings) as mosquitto:
        venue = Venue(folder, mosquitto)
        monkeypatch.setattr(play_feed, "time", SimpleNamespace(time=lambda: venue.wall))
        try:
            yield venue
        finally:
            venue.close()
    assert not [record for record in caplog.get_records("call") if record.exc_info]
