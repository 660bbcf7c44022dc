"""Stands in for the kernel's i2c-dev and spidev, under umockdev. The system's python3 runs it.

It prints the test bed's folder, then a line for each transfer, until its standard input ends.
Every chip answers 01 02 03 and so on, but nobody is at 0x77, and 0x76 holds the clock low.
"""

import errno
import struct
import sys

import gi

gi.require_version("UMockdev", "1.0")
from gi.repository import UMockdev  # noqa: E402

DEVICES = """\
P: /devices/i2c-1
N: i2c-1
E: DEVNAME=/dev/i2c-1
E: SUBSYSTEM=i2c-dev

P: /devices/spidev0.1
N: spidev0.1
E: DEVNAME=/dev/spidev0.1
E: SUBSYSTEM=spidev
"""
I2C_SLAVE, I2C_FUNCS, I2C_RDWR, I2C_SMBUS = 0x703, 0x705, 0x707, 0x720
I2C_BLOCK_DATA = 8
FAULTS = {0x77: errno.EREMOTEIO, 0x76: errno.ETIMEDOUT}
SPI_SETTINGS = {1: "mode", 3: "bits", 4: "hz"}


def say(*words):
    print(*(w.hex(" ") if isinstance(w, bytes) else w for w in words), flush=True)


def contents(data):
    return bytes(data.retrieve())


def counting(count):
    return bytes(number % 256 for number in range(1, count + 1))


class I2c(UMockdev.IoctlBase):
    address = None

    def do_handle_ioctl(self, client):
        request, argument, error = client.get_request(), client.get_arg(), 0
        if request == I2C_FUNCS:
            argument.resolve(0, struct.calcsize("L")).update(0, struct.pack("L", 0x0EFF0009))
        elif request == I2C_SLAVE:
            (self.address,) = struct.unpack("L", contents(argument))
        elif request == I2C_SMBUS:
            error = FAULTS.get(self.address) or self.smbus(argument)
        elif request == I2C_RDWR:
            error = self.messages(argument)
        else:
            error = errno.ENOTTY
        client.complete(-1 if error else 0, error or 0)
        return True

    def smbus(self, argument):
        call = argument.resolve(0, struct.calcsize("BBIP"))
        reading, register, kind, _ = struct.unpack("BBIP", contents(call))
        if kind != I2C_BLOCK_DATA:
            return errno.EOPNOTSUPP
        block = call.resolve(struct.calcsize("BBI"), 34)
        count = contents(block)[0]
        if reading:
            block.update(1, counting(count))
            say(f"{self.address:02x} write {register:02x} read {count}")
        else:
            say(f"{self.address:02x} write {register:02x}", contents(block)[1 : 1 + count])

    def messages(self, argument):
        call, size = argument.resolve(0, struct.calcsize("PI")), struct.calcsize("HHHP")
        _, count = struct.unpack("PI", contents(call))
        messages, words = call.resolve(0, count * size), []
        for at in range(0, count * size, size):
            address, flags, length, _ = struct.unpack_from("HHHP", contents(messages), at)
            if address in FAULTS:
                return FAULTS[address]
            data = messages.resolve(at + struct.calcsize("HHH0P"), length)
            if flags & 1:
                data.update(0, counting(length))
            words += ["read", length] if flags & 1 else ["write", contents(data)]
        say(f"{address:02x}", *words)


class Spi(UMockdev.IoctlBase):
    def __init__(self):
        super().__init__()
        self.settings = {"mode": 3, "bits": 8, "hz": 125_000_000}

    def do_handle_ioctl(self, client):
        request = client.get_request()
        writing, size, number = request >> 30 & 1, request >> 16 & 0x3FFF, request & 0xFF
        data = client.get_arg().resolve(0, size)
        if number == 0:
            length, hz = struct.unpack_from("II", contents(data), 16)
            self.note("exchange", contents(data.resolve(0, length)), hz)
            data.resolve(8, length).update(0, counting(length))
        elif writing:
            self.settings[SPI_SETTINGS[number]] = int.from_bytes(contents(data), sys.byteorder)
        else:
            data.update(0, self.settings[SPI_SETTINGS[number]].to_bytes(size, sys.byteorder))
        client.complete(0, 0)
        return True

    def do_handle_write(self, client):
        self.note("send", data := contents(client.get_arg()))
        client.complete(len(data), 0)
        return True

    def do_handle_read(self, client):
        client.complete(0, 0)
        return True

    def note(self, kind, data, hz=0):
        say(f"mode {self.settings['mode']} at {hz or self.settings['hz']} {kind}", data)


bed, handlers = UMockdev.Testbed.new(), {"/dev/i2c-1": I2c(), "/dev/spidev0.1": Spi()}
bed.add_from_string(DEVICES)
for path, handler in handlers.items():
    bed.attach_ioctl(path, handler)
say(bed.get_root_dir())
sys.stdin.read()
