"""The page in Chromium, on a cabinet that has several languages."""

import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from live import Daemon
from panel_support import PLAIN, opened, panel

TOKEN = "a-token-of-sixteen-letters"


def test_the_page_follows_the_cabinets_language_and_can_change_it(browser):
    flags = (*PLAIN, "--set", 'languages=["de", "en", "fr"]')
    with (
        Daemon("funfair", *flags) as daemon,
        panel(daemon.socket, env={"FUNFAIR_PANEL_TOKEN": TOKEN}) as url,
    ):
        address = url.partition("?")[0]
        with pytest.raises(urllib.error.HTTPError) as refusal:
            urllib.request.urlopen(f"{address}?refused")
        sign_in = refusal.value.read().decode()
        assert all(each in sign_in for each in ('lang="de"', "Eintreten", "nicht das Token"))

        with opened(browser, f"{address}?token={TOKEN}") as page:
            expect(page.locator("html")).to_have_attribute("lang", "de")
            expect(page.locator("#scores-title")).to_have_text("Bestenliste")
            expect(page.get_by_role("button", name="Pumpe abziehen")).to_be_visible()
            expect(page.locator("#prompt")).to_contain_text("andere Sprache")
            page.get_by_role("button", name="Français").click()
            expect(page.locator("html")).to_have_attribute("lang", "fr")
            expect(page.locator("#no-scores")).to_contain_text("Approche")
            assert daemon.status()["language"] == "fr"
            daemon.call("SetLanguage", language="en")
            expect(page.locator("#scores-title")).to_have_text("Best scores")
            expect(page.locator("#title")).to_have_text("Tilt Maze")
