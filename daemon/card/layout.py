"""The names on the card, and the places on the Pi. docs/card.md describes both."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = "funfair"
HOOK = "vendor-data"  # cloud-init runs this, and Raspberry Pi Imager does not write it

# In the folder:
CONFIG = "funfair.toml"
GAMES = "games"
PRODUCT = "funfair.whl"
README = "README.txt"
REPORT = "report.txt"
BACKUP = "backup.zip"
COPIES = "on-the-cabinet"  # the cabinet's side of a file that was changed in both places


class CardError(Exception):
    """Each argument is a line for the card's owner."""


@dataclass(frozen=True)
class Places:
    boot: Path = Path("/boot/firmware")
    settings: Path = Path("/etc/funfair")
    state: Path = Path("/var/lib/funfair")
    memory: Path = Path("/var/lib/funfair-card")
    home: Path = Path("/opt/funfair")
    problems: Path = Path("/run/funfair-card")  # FUNFAIR_PROBLEMS, in funfair.service

    @property
    def card(self) -> Path:
        return self.boot / FOLDER

    @property
    def other_settings(self) -> Path:
        """The settings to come, and once the two folders are exchanged, those that were."""
        return self.settings.with_name(f"{self.settings.name}.before-card")

    @property
    def other_state(self) -> Path:
        return self.state.with_name(f"{self.state.name}.before-upgrade")

    @property
    def current(self) -> Path:
        return self.home / "current"

    @property
    def fallback(self) -> Path:
        """A link to the release to go back to, while a change is not yet known to be good."""
        return self.home / "fallback"

    @property
    def setting_up(self) -> Path:
        return self.memory / "setting-up"

    @property
    def set_up(self) -> Path:
        return self.memory / "set-up"
