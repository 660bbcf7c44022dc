"""At each boot, taking what has changed on the card: all of it, or none.

A change is noted in the memory before it begins, and one write of the memory ends it. So after a
power cut, the next boot finds the note, puts everything back, and tries again.
"""

import contextlib
import shutil
import time
from pathlib import Path
from typing import Any

import msgspec

from funfair.daemon.card import layout
from funfair.daemon.card.first_boot import NO_NETWORK, await_network, give_up
from funfair.daemon.card.layout import COPIES, PRODUCT, CardError
from funfair.daemon.card.merge import merge
from funfair.daemon.card.owners_files import OwnersFiles, digest
from funfair.daemon.card.report import PREFIX, lines_of, set_problems, write_report
from funfair.daemon.card.system import System
from funfair.daemon.client.health import troubles
from funfair.daemon.storage.state_file import DamagedError, JsonFile

TRIAL_SECONDS = 20  # for which a new release must run
_PLAYS_COMPARED = 100


class Health(msgspec.Struct, frozen=True):
    working: set[str] = set()
    games: set[str] = set()
    plays: set[tuple[int, str, int | None]] = set()
    problems: set[str] = set()
    uptime_seconds: float = -1  # while no daemon answers


class Begun(msgspec.Struct, frozen=True):
    """How things were before a change. Folders are exchanged, so their inodes tell them apart."""

    settings_inode: int
    state_inode: int | None  # if the state was copied
    health: Health


class Memory(msgspec.Struct, frozen=True):
    version: int = 1
    taken: dict[str, str] = {}
    taken_at: str = ""
    release: str = ""  # the one that the card's product became
    shown: dict[str, str] = {}  # the cabinet's side of each clash
    refused: dict[str, str] = {}  # a card that stopped the cabinet in vain, and why
    refused_because: list[str] = []
    begun: Begun | None = None


class Changes:
    def __init__(self, system: System) -> None:
        self._system = system
        self._places = system.places
        self._file = JsonFile(self._places.memory / "memory.json", Memory())
        self._must_reboot = False
        try:
            self._memory = self._file.read()
        except DamagedError:  # every file that differs is then a clash, for the owner to settle
            self._memory = Memory()

    def settle(self) -> None:
        """The end of the first boot, when the installer has run on the card's files."""
        system, places = self._system, self._places
        try:
            owners = OwnersFiles(places.card)
            self._check(places.settings)
            if (backup := places.card / layout.BACKUP).exists():
                system.show(f"Restoring the scores from {layout.BACKUP}")
                system.stop()
                system.restore_state(backup)
                system.restart()
            self._must_reboot = system.apply_boot_settings()
            self._commit(self._on_card(owners), installed=True)
        except (CardError, OSError) as error:
            system.stop()  # or its picture would hide this
            give_up(system, lines_of(error))
            return
        places.setting_up.rename(places.set_up)
        self.take()  # which finds nothing more to take, and writes the report

    def take(self) -> None:
        mistakes: list[str] = []
        notes: list[str] = []
        try:
            self._go_back()
            self._take(notes)
        except (CardError, OSError) as error:
            mistakes = lines_of(error)
        self._finish(mistakes, notes)

    def _take(self, notes: list[str]) -> None:
        owners = OwnersFiles(self._places.card)
        notes += owners.notes
        owners.require_config()
        card, memory = self._on_card(owners), self._memory
        here = {name: self._on_cabinet(name) for name in card.keys() | memory.taken.keys()}
        given_up = {
            name: was for name, was in memory.shown.items() if not self._copy(name).exists()
        }
        take, clashes, newer_here = merge(memory.taken, card, here, given_up)
        notes += (f"{name} was changed over SSH, and that version is in use" for name in newer_here)
        if clashes:
            raise CardError(*self._show_clashes({name: here[name] for name in clashes}, given_up))
        if card == memory.refused and (self._places.card / layout.REPORT).exists():
            raise CardError(*memory.refused_because)
        if take:
            self._change(owners, take, card)
        elif card != memory.taken:
            self._commit(card, installed=False)

    def _on_card(self, owners: OwnersFiles) -> dict[str, str]:
        # Deleting the product is how an owner takes back an upgrade that was refused.
        product = digest(self._places.card / PRODUCT) or self._memory.taken.get(PRODUCT, "")
        return owners.digests() | {PRODUCT: product}

    def _on_cabinet(self, name: str) -> str:
        if name != PRODUCT:
            return digest(self._places.settings / name)
        release = self._places.current.resolve().name
        return self._memory.taken[PRODUCT] if release == self._memory.release else release

    def _copy(self, name: str) -> Path:
        return self._places.card / COPIES / name

    def _show_clashes(self, clashes: dict[str, str], given_up: dict[str, str]) -> list[str]:
        lines = []
        for name, version in clashes.items():
            copy, here = self._copy(name), self._places.settings / name
            if not copy.exists() or self._memory.shown.get(name) != version:
                copy.parent.mkdir(parents=True, exist_ok=True)
                if here.is_file():
                    shutil.copyfile(here, copy)
                else:
                    copy.write_text("This stands for a change that was made over SSH.\n")
            lines.append(
                f"{name} was changed both here and over SSH. The cabinet's own is now in "
                f"{COPIES}/{name}; keep what you want of it, then delete it to use the card's"
            )
        self._system.sync()  # a copy that a power cut lost would pass for one that was deleted
        self._remember(shown=given_up | clashes)
        return lines

    def _change(self, owners: OwnersFiles, names: list[str], card: dict[str, str]) -> None:
        system, places = self._system, self._places
        files = [name for name in names if name != PRODUCT]
        system.show(f"Checking {', '.join(names)}")
        system.copy_folder(places.settings, places.other_settings)
        owners.copy(files, places.other_settings)
        # A new release must be there before it can check anything.
        installing = PRODUCT in names or self._check(places.other_settings, places.settings)
        if installing and not await_network(system):
            raise CardError(f"to install, the cabinet needs the internet, but {NO_NETWORK}")
        before = self._begin(installing)
        try:
            system.exchange(places.settings, places.other_settings)
            if installing:
                system.install()
                self._check(places.settings, places.other_settings)
            system.restart()
            if installing:
                self._try_out(before, has_same_files=not files)
            self._must_reboot |= system.apply_boot_settings()
        except (CardError, OSError) as error:
            because = [
                *lines_of(error),
                *self._go_back(),
                f"To try the same card again, delete {layout.REPORT}."
                + f" To go on without the upgrade, delete {PRODUCT}." * (PRODUCT in names),
            ]
            self._remember(refused=card, refused_because=because)
            raise CardError(*because) from error
        self._commit(card, installed=installing)

    def _check(self, settings: Path, earlier: Path | None = None) -> bool:
        """Raises `CardError` at a mistake. Returns whether the installer has more to bring."""
        found = self._system.examine(settings)
        # A game that was broken already, over SSH, is not the card's fault.
        known = self._system.examine(earlier)["faults"] if found["faults"] and earlier else []
        if wrong := found["mistakes"] + [fault for fault in found["faults"] if fault not in known]:
            raise self._system.mistakes(wrong)
        return bool(found["has_led_matrix"]) and not self._system.has_matrix_library()

    def _begin(self, installing: bool) -> Health:
        """Stops the cabinet. A new release may rewrite the state, so that is copied for it."""
        system, places = self._system, self._places
        health = self._health(_PLAYS_COMPARED)
        system.stop()
        try:
            if installing:
                system.copy_folder(places.state, places.other_state)
            places.fallback.symlink_to(places.current.resolve())
            system.sync()
            state_inode = places.state.stat().st_ino if installing else None
            self._remember(begun=Begun(places.settings.stat().st_ino, state_inode, health))
        except (CardError, OSError):
            system.restart()
            raise
        return health

    def _try_out(self, before: Health, has_same_files: bool) -> None:
        self._system.show("Trying the new Funfair")
        self._system.sleep(TRIAL_SECONDS)
        now = self._health(10 * _PLAYS_COMPARED)
        if now.uptime_seconds < TRIAL_SECONDS:
            raise CardError("the new Funfair did not keep running")
        if not before.plays <= now.plays:
            raise CardError("the new Funfair did not have all the scores")
        lost = (before.working - now.working) | (before.games - now.games)
        if lost and has_same_files:
            raise CardError(f"with the new Funfair, these did not work: {', '.join(sorted(lost))}")
        if not self._system.can_take_changes():
            raise CardError("the new Funfair could not read this card")

    def _health(self, plays: int) -> Health:
        ask = self._system.ask
        status, listed = ask("control.Status"), ask("control.ListGames")
        if not (status and listed):
            return Health()
        history = ask("control.History", limit=plays) or {"plays": []}
        return Health(
            {device["name"] for device in status["devices"] if device["state"] == "ok"},
            {game["name"] for game in listed["games"]},
            {(play["play_id"], play["game"], play["score"]) for play in history["plays"]},
            set(status["problems"]),
            status["uptime_seconds"],
        )

    def _go_back(self) -> list[str]:
        """Undo the change that was begun, if any. Returns what the owner should know."""
        system, places, begun = self._system, self._places, self._memory.begun
        said = []
        if begun:
            system.show("Going back to how things were")
            system.stop()
            if places.settings.stat().st_ino != begun.settings_inode:
                system.exchange(places.settings, places.other_settings)
            if places.state.stat().st_ino == begun.state_inode:
                system.reinstate(places.fallback.resolve())
            self._start_again()
            if places.state.stat().st_ino == begun.state_inode and self._is_spoilt(begun.health):
                system.stop()
                system.exchange(places.state, places.other_state)
                self._start_again()
                said.append(
                    "The scores are as they were before the upgrade. What the new Funfair made of "
                    f"them is in {places.other_state}."
                )
            self._remember(begun=None)
        places.fallback.unlink(missing_ok=True)
        return said

    def _start_again(self) -> None:
        with contextlib.suppress(CardError):  # it may not have run before the change, either
            self._system.restart()

    def _is_spoilt(self, before: Health) -> bool:
        """A state that the old release can still use is kept, since it may have newer scores."""
        now = self._health(10 * _PLAYS_COMPARED)
        names = [path.name for path in self._places.other_state.glob("*.*")]
        return (
            min(before.uptime_seconds, now.uptime_seconds) < 0
            or not before.plays <= now.plays
            or any(name in problem for problem in now.problems - before.problems for name in names)
        )

    def _commit(self, card: dict[str, str], installed: bool) -> None:
        release = self._places.current.resolve().name if installed else self._memory.release
        now = time.strftime("%Y-%m-%d at %H:%M")
        self._system.sync()
        self._file.write(memory := Memory(taken=card, taken_at=now, release=release))
        self._memory = memory
        self._places.fallback.unlink(missing_ok=True)

    def _remember(self, **values: Any) -> None:
        self._file.write(memory := msgspec.structs.replace(self._memory, **values))
        self._memory = memory

    def _finish(self, mistakes: list[str], notes: list[str]) -> None:
        problems = [f"nothing was taken: {'; '.join(mistakes)}"] if mistakes else []
        set_problems(self._places, "changes", problems + [n for n in notes if "editor" in n])
        status = self._system.ask("control.Status")
        wrong = [each for each in troubles(status) if not each.startswith(PREFIX)] if status else []
        if mistakes:
            sections = [("Nothing was taken from this card. The cabinet runs as it did.", mistakes)]
        else:
            sections = [(f"This card was taken on {self._memory.taken_at}, by the Pi's clock.", [])]
        if notes:
            sections.append(("Take note:", notes))
        if not status:
            sections.append(("The cabinet is not running.", []))
        elif wrong and not self._must_reboot:
            sections.append((f"Funfair {status['version']} is running, but:", wrong))
        else:
            sections.append((f"Funfair {status['version']} is running.", []))
        write_report(self._places, *sections)
        self._system.sync()
        if self._must_reboot:
            self._system.show("Restarting, for the new boot settings")
            self._system.reboot()
