"""How much of the real I2C and SPI buses each game takes, over a whole play on the fake clock."""

from collections import Counter
from unittest import mock

from funfair.drivers.buses.i2c import I2cBus
from funfair.drivers.buses.spi import SpiBus

from bots import BOTS
from rig import Rig

I2C_HZ = 400_000


def bus_load(game, folder):
    """For each bus: mean bytes a second, and the share of its busiest second."""
    moved, busy = Counter(), {"I2C": Counter(), "SPI": Counter()}
    i2c_transfer, spi_transfer = I2cBus.transfer, SpiBus.transfer

    def i2c(bus, size, action):
        moved["I2C"] += size
        busy["I2C"][int(bus.now())] += (9 * size + 3) / I2C_HZ  # with acknowledges, start and stop
        return i2c_transfer(bus, size, action)

    def spi(bus, chip_select, speed_hz, size, action):
        moved["SPI"] += size
        busy["SPI"][int(bus.now())] += 8 * size / speed_hz
        return spi_transfer(bus, chip_select, speed_hz, size, action)

    with (
        Rig(folder, "funfair", f"game={game}", *BOTS[game].QUICK) as rig,
        mock.patch.object(I2cBus, "transfer", i2c),
        mock.patch.object(SpiBus, "transfer", spi),
    ):
        began = rig.time.now()
        rig.do("start")
        rig.play(BOTS[game](0))
        rig.wait(3)
        seconds = rig.time.now() - began
    return {bus: (moved[bus] / seconds, max(busy[bus].values(), default=0)) for bus in busy}
