"""The first boot, up to the end of the install. Until then there is only Python's own library."""

import itertools
import shutil

from funfair.daemon.card import layout
from funfair.daemon.card.layout import CardError
from funfair.daemon.card.owners_files import OwnersFiles, digest
from funfair.daemon.card.report import lines_of, write_report
from funfair.daemon.card.system import InstallError, System
from funfair.daemon.storage.files import replace_file

CLOCK_SECONDS = 120  # some networks block time servers, and the clock may be near enough
NETWORK_SECONDS = 120  # after which the owner is told
RETRY_SECONDS = (30, 60, 300, 900)  # the last is repeated

NO_NETWORK = (
    "there is no network; plug in a cable, or make a hotspot with the Wi-Fi name and password "
    "that you gave Raspberry Pi Imager"
)
_COPYING = "copying"


def await_network(system: System) -> bool:
    """apt and pip refuse what was signed after the date that the Pi believes in."""
    for what, is_there, seconds in (
        ("the network", system.has_network, NETWORK_SECONDS),
        ("the clock", system.has_clock, CLOCK_SECONDS),
    ):
        for second in range(seconds):
            if is_there():
                break
            if second % 15 == 0:  # the login prompt clears the screen when it comes
                system.show(f"Waiting for {what}")
            system.sleep(1)
        if not system.has_network():
            return False
    return True


def install(system: System) -> bool:
    """Returns whether Funfair is now installed, with the card's files, and is still to settle."""
    places = system.places
    if places.current.exists() and not places.setting_up.exists():
        places.set_up.touch()  # by its owner, over SSH
        return False
    for pause in itertools.chain(RETRY_SECONDS, itertools.repeat(RETRY_SECONDS[-1])):
        notes: list[str] = []
        try:
            owners = OwnersFiles(places.card)
            notes = owners.notes
            owners.require_config()
            _try_once(system, owners)
            break
        except InstallError as error:
            tell(system, "Funfair is not installed yet, and will try again.", lines_of(error))
            system.sleep(pause)
        except (CardError, OSError) as error:
            give_up(system, [*lines_of(error), *notes])
            return False
    return True


def _try_once(system: System, owners: OwnersFiles) -> None:
    places = system.places
    while not await_network(system):
        tell(system, "Funfair is not installed yet, and is waiting.", [NO_NETWORK])
    tell(system, "Funfair is being installed. Leave the Pi switched on.", [])
    # Nothing of an earlier try is trusted, since the power may have gone in the middle of it.
    system.stop()
    _place_files(system, owners)
    places.current.unlink(missing_ok=True)
    system.install()


def _place_files(system: System, owners: OwnersFiles) -> None:
    """The marker has the digest of the config that was placed. Any other was written over SSH."""
    marker, settings = system.places.setting_up, system.places.settings
    marker.touch()
    config = digest(settings / layout.CONFIG)
    if not config or marker.read_text() in (config, _COPYING):
        replace_file(marker, _COPYING.encode())
        shutil.rmtree(settings, ignore_errors=True)
        owners.copy(owners.files, settings)
        system.sync()
        replace_file(marker, digest(settings / layout.CONFIG).encode())


def give_up(system: System, lines: list[str]) -> None:
    tell(system, "Funfair is not set up. Correct this on the card, and switch on again:", lines)


def tell(system: System, sentence: str, lines: list[str]) -> None:
    for line in (sentence, *lines):
        system.show(line)
    write_report(system.places, (sentence, lines))
