"""Two real daemons, with the real serial and UDP back ends between them."""

import os
import select
import threading
import tty

import pytest

from duel_support import COLOURS, dial, free_udp_ports
from live import Daemon, until


def sets(**values):
    return [f"--set={key.replace('__', '.')}={value}" for key, value in values.items()]


def details(daemon):
    return daemon.status()["details"]


def enter(daemon, state, buttons):
    until(lambda: details(daemon).get("state") == state)
    for button in buttons:
        daemon.call("Press", button=button, seconds=0)

    def taken():  # start is not heard in a phase's first half second
        daemon.call("Press", button="start", seconds=0)
        return details(daemon)["state"] != state

    until(taken)


@pytest.fixture
def null_modem():
    """The names of two pseudo-terminals, each of which reads what the other writes."""
    (one, one_port), (other, other_port), (stopped, stop) = os.openpty(), os.openpty(), os.pipe()
    tty.setraw(one_port)
    tty.setraw(other_port)

    def carry():
        while stopped not in (ready := select.select([one, other, stopped], [], [])[0]):
            for end in ready:
                os.write(one + other - end, os.read(end, 1024))

    thread = threading.Thread(target=carry)
    thread.start()
    yield os.ttyname(one_port), os.ttyname(other_port)
    os.write(stop, b"\0")
    thread.join()
    for end in (one, one_port, other, other_port, stopped, stop):
        os.close(end)


def test_mastermind_across_pseudo_terminals(null_modem):
    def cabinet(port):
        flags = sets(
            game="mastermind", games__mastermind__opponent="link", devices__link__port=port
        )
        return Daemon("funfair", "--real=link", "--seed=1", *flags)

    with cabinet(null_modem[0]) as first, cabinet(null_modem[1]) as second:
        first.call("Start")
        until(lambda: details(second)["peer_waits_for"] == "mastermind")
        second.call("Start")
        until(lambda: details(first)["first"] is not None)
        if not details(first)["first"]:  # a stalled machine can make the second miss the call
            first, second = second, first
        enter(first, "setting_cypher", dial((1, 2, 2, 7)))
        enter(second, "setting_cypher", dial((3, 0, 5, 3)))
        enter(first, "guessing", dial((3, 3, 0, 1)))
        enter(second, "guessing", dial((1, 2, 2, 7)))
        until(lambda: first.status()["phase"] == second.status()["phase"] == "over")
        assert details(first)["guesses"] == [{"digits": [3, 3, 0, 1], "exact": 1, "misplaced": 2}]
        assert (details(first)["won"], details(second)["won"]) == (False, True)
        assert second.status()["last_result"]["score"] == 1

        first.call("Start")
        second.call("Start")
        until(lambda: None not in (details(first)["first"], details(second)["first"]))
        assert second.end() == 0
        until(lambda: details(first)["state"] == "opponent_left")


def test_simon_past_twenty_colours_across_loopback_udp():
    """One has the real back end, and the other the simulated network, as `make run-pair` has."""
    ports = free_udp_ports(2)

    def cabinet(own, peer, *flags):
        return Daemon(
            "simon",
            *flags,
            *sets(games__simon__opponent="network", games__simon__step_seconds=0.01),
            *sets(devices__network__listen=f"127.0.0.1:{own}", devices__network__peer=peer),
        )

    with (
        cabinet(ports[0], f"127.0.0.1:{ports[1]}", "--real=network") as second,
        cabinet(ports[1], f"localhost:{ports[0]}") as first,
    ):
        second.call("Start")
        enter(second, "choosing", [])
        first.call("Start")
        sequence = []
        for turn in range(22):
            sequence.append(COLOURS[turn * turn // 3 % 4])
            enter((first, second)[turn % 2], "entering", sequence)
        enter(first, "entering", ["blue"] * 23)
        for _ in range(2):
            enter(second, "entering", ["red"])
            enter(first, "entering", ["blue", "blue"])
        until(lambda: first.status()["phase"] == second.status()["phase"] == "over")
        results = [daemon.status()["last_result"] for daemon in (first, second)]
        assert [(each["outcome"], each["score"]) for each in results] == [("lost", 21), ("won", 22)]
