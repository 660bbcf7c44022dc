"""The plug is pulled again and again, and all that the guest has not flushed is lost.

After each cut the cabinet must come up, play, and have all that it had said was stored.
"""

import collections
import random
import time

import pytest
from machine import FOLDER
from owner import STILL, TAP, put_release, write

PACKAGE = "/opt/funfair/current/lib/*/site-packages/funfair"
chance = random.Random(1)


class Owner:
    """Knows all that the cabinet has promised."""

    def __init__(self, pi):
        self.pi = pi
        self.scores = {}
        self.cuts = collections.Counter()

    def cut_during(self, work, *arguments, after):
        """Pull the plug soon after `work` has said `after` things. Returns all that it said."""
        self.pi.tell(f"work.{work}(say, *{arguments!r})")
        said = [self.pi.hear() for _ in range(after)]
        assert "value" not in said[-1], "the work ended before the cut"
        time.sleep(chance.choice([0, chance.uniform(0, 0.1), chance.uniform(0, 1)]))
        said += self.pi.pull_the_plug()
        self.scores |= dict(each["stored"] for each in said if "stored" in each)
        self.cuts[work] += 1
        print(f"\ncut {self.cuts.total()}: {work}, after {said[-1]}", end=" ")
        return said

    def switch_on(self):
        """Returns the report."""
        self.pi.switch_on()
        report = self.pi.await_the_card()
        assert self.lost() == {}
        assert [each for each in self.pi.status()["problems"] if "SD card" not in each] == []
        result = self.pi.play("tap")
        self.scores[result["play_id"]] = result["score"]
        return report

    def lost(self):
        history = self.pi.call("control.History", limit=1000)["plays"]
        return dict(self.scores.items() - {(each["play_id"], each["score"]) for each in history})


@pytest.fixture(scope="module")
def owner(pi):
    owner = Owner(pi)
    with pi.card_in_a_laptop() as boot:
        write(boot / "funfair", {"funfair.toml": config(20), "games/tap.py": game(20)})
    owner.switch_on()
    yield owner
    print(f"\n{owner.cuts.total()} cuts: {dict(owner.cuts)}; {len(owner.scores)} scores were kept")


def config(number):
    return f"{STILL}\n[credits]\nbutton = 'coin'\n[devices.buttons.extra]\ncoin = 5\n# {number}\n"


def game(number):
    return f"{TAP}# {number}\n"


def taken(pi):
    """The numbers on the last lines of the config and the game, which are changed together."""
    return set(pi.shell("cd /etc/funfair; tail -qn1 funfair.toml games/tap.py").split()[1::2])


def test_the_disk_loses_what_was_written_and_not_flushed(pi):
    """The sectors between the partition table and the partition are free."""
    pi.switch_on()
    put = "printf {} | dd of=/dev/vdd bs=512 seek={} oflag=direct conv=sync"
    pi.shell(put.format("flushed", 100) + ",fsync; " + put.format("written", 1000))
    assert "written" in pi.shell("dd if=/dev/vdd bs=512 skip=1000 count=1 iflag=direct")
    pi.pull_the_plug()

    with pi.disks["boot"].open("rb") as disk:
        gap = disk.read(2**20)
    assert (b"flushed" in gap, b"written" in gap) == (True, False)


@pytest.mark.parametrize("number", range(14))
def test_in_play(owner, number):
    owner.cut_during("play", after=2 + number % 4)
    owner.switch_on()


@pytest.mark.parametrize("number", range(10))
def test_while_signing(owner, number):
    said = owner.cut_during("sign", after=3 if number % 3 else 2)
    owner.switch_on()

    play_id = said[0]["stored"][0]
    (play,) = owner.pi.call("control.Plays", after=play_id - 1)["plays"][:1]
    assert play["player"] in (None, "AAA")


@pytest.mark.parametrize("number", range(7))
def test_while_a_setting_is_stored(owner, number):
    before = owner.pi.status()["volume"]
    said = owner.cut_during("set_volumes", after=2 + number % 4)
    owner.switch_on()

    tried = [each["volume"] for each in said if "volume" in each]
    assert owner.pi.status()["volume"] in (before, *tried)


@pytest.mark.parametrize("number", range(8))
def test_while_a_credit_is_stored(owner, number):
    said = owner.cut_during("add_credits", after=2 + number % 4)
    owner.switch_on()

    counts = [each["credits"] for each in said if "credits" in each]
    assert counts[-1] <= owner.pi.status()["credits"] <= counts[-1] + 1


@pytest.mark.parametrize("number", [1, 3, 4, 5])
def test_during_an_import(owner, number):
    pi, before = owner.pi, taken(owner.pi)
    pi.shell(f"cd {FOLDER}; echo '# {number}' | tee -a funfair.toml >>games/tap.py")
    pi.shell(f"sync; sync {FOLDER}")

    owner.cut_during("take_the_card", after=number)
    with pi.system_in_a_laptop() as run:
        run("cd /etc/funfair; [[ $(tail -n1 funfair.toml) == $(tail -n1 games/tap.py) ]]")

    assert "This card was taken" in owner.switch_on()
    assert taken(pi) == {str(number)} != before


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_during_a_restore(owner, number):
    """The backup has every score, and its config and its volume differ from those in use."""
    pi = owner.pi
    pi.ask("work.prepare_a_restore()")

    owner.cut_during("restore", after=number)
    owner.switch_on()

    has_its_config = "# backed up" in pi.shell("cat /etc/funfair/funfair.toml")
    assert pi.status()["volume"] == (3 if has_its_config else 4)
    pi.shell("sed -i '/# backed up/d' /etc/funfair/funfair.toml")


@pytest.mark.parametrize("moment", ["building", "switching", "trying", "taken"])
def test_during_an_upgrade(owner, moment):
    pi, old = owner.pi, owner.pi.status()["version"]
    if moment == "building":
        pi.switch_off()
        with pi.card_in_a_laptop() as boot:
            put_release(boot, "99")
        owner.switch_on()

    owner.cut_during("upgrade", moment, after=1)
    owner.switch_on()

    assert pi.status()["version"] == ("99" if moment == "taken" else old)


def test_without_its_fsync_the_cabinet_would_lose_a_score(owner):
    """So the checks above can fail."""
    pi = owner.pi
    database = f"{PACKAGE}/daemon/storage/scores/database.py"
    pi.shell(f"grep -q 'synchronous = [A-Z]' {database}")
    pi.shell(f"sed -i 's/synchronous = [A-Z]*/synchronous = OFF/' {database}")
    pi.shell("systemctl restart funfair; sync")

    owner.cut_during("play", after=4)
    owner.cuts["play"] -= 1  # this one is meant to lose a score
    pi.switch_on()

    assert owner.lost()
