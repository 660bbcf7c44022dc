"""What a TV costs to paint, and how soon a note sounds. docs/devices/ has the methods."""

import contextlib
import os
import random
import select
import time
from pathlib import Path
from statistics import median, quantiles

from PIL import Image
from processes import scratch_folder

from funfair.drivers.buses.framebuffer import Mode
from funfair.drivers.buses.gatekeeper import RealTime
from funfair.drivers.buses.sound_card import BLOCK_SAMPLES
from funfair.drivers.core.board import Board
from funfair.drivers.sound.alsa import AlsaBuzzer, AlsaSettings
from funfair.drivers.sound.synthesiser import SAMPLE_RATE
from funfair.drivers.tv.hdmi import Hdmi, HdmiSettings

import tv_support
import usage
from bots import BOTS
from live import until
from rig import Rig

FPS = 60
FRAMES = 300


@contextlib.contextmanager
def running(kind, settings):
    """A real driver on its real helper. Yields both."""
    os.environ["PYTHONPATH"] = str(Path(tv_support.__file__).parent)
    helpers = tv_support.Helpers()
    driver = kind(settings, Board(helpers, RealTime()), print)
    driver.set_volume(30)
    driver.listen(True)
    driver.start(lambda: None)
    try:
        until(lambda: driver.health.state == "ok")
        yield driver, helpers.children[0].process.pid
    finally:
        driver.bus.close()
        driver.bus.closed.result()


def maze_frames(folder):
    frames = []
    with Rig(folder, "maze") as rig:
        bot = BOTS["maze"]()
        rig.do("start")
        rig.wait(4)
        for _ in range(FRAMES):
            bot.step(rig.details, rig)
            rig.wait(1 / FPS)
            frames.append(rig.screenshot())
    return frames


def noise_frames():
    chance = random.Random(0)
    return [Image.frombytes("RGB", (64, 64), chance.randbytes(3 * 64 * 64)) for _ in range(FRAMES)]


def share_of_a_core(folder, frames, bits):
    """Of the driver and its helper. On a busy machine it waits, so that no frame is skipped."""
    tv_support.plug_in(file := folder / "fb0", Mode(1920, 1080, bits, 1920 * bits // 8))
    with running(Hdmi, HdmiSettings(framebuffer=str(file))) as (driver, helper):

        def show(frame):
            driver.show(frame)
            time.sleep(1 / FPS)
            while " R " in Path(f"/proc/{helper}/stat").read_text():
                time.sleep(1 / FPS)

        def cpu_seconds():
            return usage.cpu_seconds(helper) + driver.bus.submit(time.thread_time).result()

        show(frames[-1])
        before = cpu_seconds()
        for frame in frames:
            show(frame)
        return (cpu_seconds() - before) * FPS / len(frames), usage.resident_mib(helper)


def note_delays(folder):
    """From `play` until ALSA's `file` plug-in writes the note, which it does a buffer late."""
    os.mkfifo(played := folder / "played")
    card = os.open(played, os.O_RDWR)
    delays, chance = [], random.Random(0)

    def listen(seconds, to_the_end):
        end = time.perf_counter() + seconds
        while select.select([card], [], [], max(0, end - time.perf_counter()))[0]:
            if any(os.read(card, 65536)) and not to_the_end:
                return

    with running(AlsaBuzzer, AlsaSettings(output=tv_support.into_file(played))) as (buzzer, _):
        for _ in range(100):
            listen(chance.uniform(0.1, 0.12), to_the_end=True)
            began = time.perf_counter()
            buzzer.play([(1000, 0.01)])
            listen(1, to_the_end=False)
            # With a real card, `aplay` also holds one block while it waits for room.
            delays.append(time.perf_counter() - began + BLOCK_SAMPLES / SAMPLE_RATE)
    os.close(card)
    return delays


def measure(folder):
    """Yields what was measured, its value, its unit, the most that it may be, and a remark."""
    for what, frames in (("a maze play", maze_frames(folder)), ("every LED new", noise_frames())):
        for bits in (32, 16):
            share, memory = share_of_a_core(folder, frames, bits)
            what_for = f"TV at 1920x1080, {bits} bits, {FPS} fps: {what}"
            yield what_for, 100 * share, "%", 25, f"helper: {memory:.1f} MiB"
    delays = note_delays(folder)
    slowest = quantiles(delays, n=100, method="inclusive")[98]
    beside = f"median {1000 * median(delays):.1f} ms"
    yield "A note's start through ALSA, p99", 1000 * slowest, "ms", 50, beside


if __name__ == "__main__":
    with scratch_folder() as scratch:
        for row in measure(scratch):
            print("{:<52}{:>8.3g} {:<3} at most {:<4} {}".format(*row), flush=True)
