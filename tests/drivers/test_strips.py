import random
import socket
import threading

import pytest

from funfair.drivers.buses import udp_sender
from funfair.drivers.core.board import Board, Linux
from funfair.drivers.strip.wled import Wled, WledSettings

from chips_support import Person
from rig import FakeTime, Parts

WLED = {"chip": "wled", "host": "wled.local"}
CHIPS = [{}, {"chip": "sk6812"}, WLED]


def strip(**table):
    return Parts(glow={"type": "strip", **table})


def shown(parts, colours):
    parts.drivers["glow"].show(colours)
    parts.wait()
    return parts.get("glow")


@pytest.mark.parametrize(
    ("table", "colour", "hz", "frame", "latch"),
    [
        ({}, (0xFF, 0x00, 0x81), 2_400_000, "924924 db6db6 d24926", 90),
        ({"order": "rgb"}, (0xFF, 0, 0), 2_400_000, "db6db6 924924 924924", 90),
        (
            {"chip": "sk6812", "white": True},
            (0x81, 0x01, 0x03),
            6_400_000,
            "c0" * 8 + "f0" + "c0" * 7 + "c0" * 6 + "f0c0" + "c0" * 7 + "f0",
            240,
        ),
    ],
)
def test_a_frame_is_one_transfer_of_these_bytes(table, colour, hz, frame, latch):
    with strip(count=1, **table) as parts:
        sent = []
        parts.models["glow"].transfer = lambda *transfer: sent.append(transfer)
        shown(parts, [colour])
        assert sent == [(b"\0" + bytes.fromhex(frame) + bytes(latch), hz)]


@pytest.mark.parametrize("white", [False, True])
@pytest.mark.parametrize("table", CHIPS)
def test_no_frame_takes_more_than_max_milliamps(table, white):
    dice = random.Random(1)
    with strip(count=600, max_milliamps=2000, white=white, **table) as parts:
        for top in (2, 8, 16, 100, 256):
            shown(parts, [[dice.randrange(top) for _ in "rgb"] for _ in range(600)])
        seen = shown(parts, [(255, 255, 255)] * 600)
        assert 1800 < seen["milliamps"] <= seen["peak_milliamps"] <= 2000
        assert seen["bad_frames"] == 0
        assert shown(parts, [(0, 0, 0)] * 599 + [(255, 0, 9)])["pixels"][-1][:3] == [255, 0, 9]


def test_the_self_test_shows_each_colour_and_then_both_ends():
    with strip(count=3) as parts:
        seen = []
        person = Person(parts, lambda _: seen.append(parts.get("glow")["pixels"]) or True)
        person.self_test("glow")
        parts.wait()
        assert seen[1:] == [[[0, 0, 255]] * 3, [[255] * 3, [0] * 3, [255] * 3]]
        assert not parts.get("glow")["lit"]


def test_gamma_deepens_a_colour():
    with strip(count=1, gamma=2.0) as parts:
        assert shown(parts, [(255, 128, 0)])["pixels"] == [[255, 64, 0]]


@pytest.mark.parametrize("table", CHIPS)
def test_it_gets_its_frame_again_when_plugged_in_and_is_dark_after_closing(table):
    with strip(count=1, **table) as parts:
        shown(parts, [(1, 2, 3)])
        parts.fault("glow", "absent")
        parts.fault("glow", "none")
        parts.wait(2.1)
        assert parts.get("glow")["pixels"] == [[1, 2, 3]]
        parts.drivers["glow"].animate(lambda _seconds, length: bytes([9, 9, 9]) * length)
        parts.wait(1)
        parts.drivers["glow"].close(lambda: None)
        parts.wait(1)
        assert not parts.get("glow")["lit"]


@pytest.mark.parametrize(("chip", "most"), [("ws2812", 445), ("sk6812", 160)])
def test_a_frame_that_the_kernel_would_split_is_not_sent(chip, most):
    for count, state in ((most, "ok"), (most + 1, "down")):
        parts = strip(chip=chip, count=count)
        parts.models["glow"].largest_message = 4096
        with parts:
            health = parts.drivers["glow"].health
            assert health.state == state
    assert "spidev.bufsiz" in health.cause


def test_the_model_drops_a_frame_when_the_core_clock_has_changed():
    with strip(count=1) as parts:
        model = parts.models["glow"]
        frame = bytes.fromhex("db6db6") * 3
        for data, hz in ((frame + bytes(90), 960_000), (frame + bytes(20), 2_400_000)):
            model.transfer(data, hz)
        assert (model.bad_frames, model.get()["lit"]) == (2, False)


def test_a_dark_wled_is_kept_from_its_own_effect():
    with strip(**WLED) as parts:
        for _ in range(20):
            parts.wait(1.3)
            assert not parts.get("glow")["lit"]


@pytest.mark.parametrize("trouble", ["refuses", "cannot reach"])
def test_a_wled_that_is_not_there_stays_down_until_it_is_back(trouble):
    with strip(**WLED) as parts:
        driver = parts.drivers["glow"]
        parts.set("glow", refuses=trouble == "refuses")
        parts.fault("glow", "none" if trouble == "refuses" else "absent")
        parts.wait(4)
        for _ in range(60):
            assert trouble in driver.health.cause
            parts.wait(0.25)
        parts.set("glow", refuses=False)
        parts.fault("glow", "none")
        parts.until(lambda: driver.health.state == "ok", 6)


class Loopback:
    """The real back end on the fake clock, with a socket of the test's own in WLED's place."""

    def __init__(self, host="127.0.0.1", listens=True, **table):
        self.wled = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.wled.bind(("127.0.0.1", 0))
        self.wled.settimeout(5)
        settings = WledSettings(host=f"{host}:{self.wled.getsockname()[1]}", **table)
        if not listens:
            self.wled.connect(self.wled.getsockname())  # it keeps the port, and refuses all others
        self.time = FakeTime()
        self.driver = Wled(settings, Board(Linux(), self.time), lambda _event: None)
        self.driver.start(lambda: None)
        self.time.wait()

    def looked_up(self):
        for thread in threading.enumerate():
            if thread.name == "look-up":
                thread.join(5)
        self.time.wait(0.4)
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.time.close()
        self.wled.close()


@pytest.mark.parametrize(
    ("white", "kind", "pixel", "second"),
    [(False, "0b", "030201", "000005a0 003c"), (True, "1b", "02010001", "000005a0 0230")],
)
def test_ddp_on_loopback(white, kind, pixel, second):
    with Loopback(count=500, white=white, max_milliamps=5000).looked_up() as loop:
        assert loop.driver.health.state == "ok"
        loop.driver.show([(3, 2, 1)] * 500)
        loop.time.wait()
        loop.time.wait(5)
        packets = [loop.wled.recv(2000) for _ in range(20)]
    assert [packet[1] for packet in packets] == [*range(1, 16), *range(1, 6)]
    data = bytes.fromhex(pixel) * 500
    assert packets[-2:] == [
        bytes.fromhex(f"40 04 {kind} 01 00000000 05a0") + data[:1440],
        bytes.fromhex(f"41 05 {kind} 01 {second}") + data[1440:],
    ]


def test_a_port_that_refuses_is_down_from_the_start():
    with Loopback(listens=False).looked_up() as loop:
        assert "refuses the frames" in loop.driver.health.cause


def test_a_slow_look_up_of_an_unknown_name_holds_nothing_up(monkeypatch):
    answered = threading.Event()

    def getaddrinfo(*_):
        answered.wait(5)
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(udp_sender.socket, "getaddrinfo", getaddrinfo)
    with Loopback("wled.invalid") as loop:
        loop.time.wait(0.4)
        assert "still looking for wled.invalid" in loop.driver.health.cause
        answered.set()
        loop.looked_up().time.wait(1)
        assert "no wled.invalid is known" in loop.driver.health.cause
