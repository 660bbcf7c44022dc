"""Pads as their owners' `evtest` shows them, and a cabinet to plug them into."""

from funfair.drivers.buses.input_ports import EV_ABS, EV_KEY
from funfair.drivers.sim.gamepad.ports import SimDevice

from rig import Parts

BYTE, WORD, HAT = (0, 255), (-32768, 32767), {16: (-1, 1), 17: (-1, 1)}
XBOX_KEYS = [304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318]
SONY_KEYS = [*XBOX_KEYS, 312, 313]
# Each is its vendor, product, key codes and axes.
PADS = {
    "xbox": (
        0x045E, 0x028E, XBOX_KEYS, dict.fromkeys((0, 1, 3, 4), WORD) | {2: BYTE, 5: BYTE} | HAT,
    ),
    "xbox bluetooth": (
        0x045E, 0x02FD, [158, 172, *range(304, 319)],
        dict.fromkeys((0, 1, 2, 5), (0, 65535)) | {9: (0, 1023), 10: (0, 1023)} | HAT,
    ),
    "xbox first bluetooth": (
        0x045E, 0x02E0, [139, *range(304, 314)], dict.fromkeys(range(6), (0, 65535)) | HAT,
    ),
    "ps3": (0x054C, 0x0268, [*SONY_KEYS, *range(544, 548)], dict.fromkeys(range(6), BYTE)),
    "ps4": (0x054C, 0x09CC, SONY_KEYS, dict.fromkeys(range(6), BYTE) | HAT),
    "ps5 with no driver": (0x054C, 0x0CE6, range(304, 318), dict.fromkeys(range(6), BYTE) | HAT),
    "switch pro": (0x057E, 0x2009, [*SONY_KEYS, 309], dict.fromkeys((0, 1, 3, 4), WORD) | HAT),
    "snes": (0x081F, 0xE401, range(288, 298), {0: BYTE, 1: BYTE}),
    "ibuffalo": (0x0583, 0x2060, range(288, 296), {0: BYTE, 1: BYTE}),
    "logitech": (0x046D, 0xC216, range(288, 300), dict.fromkeys((0, 1, 2, 5), BYTE) | HAT),
    "8bitdo pro 2": (0x2DC8, 0x6006, range(304, 320), dict.fromkeys((0, 1, 9, 10), BYTE) | HAT),
    "8bitdo zero 2": (0x2DC8, 0x9018, range(304, 319), {0: BYTE, 1: BYTE}),
    "8bitdo ultimate": (0x2DC8, 0x3012, range(304, 320), dict.fromkeys((0, 1, 2, 5), BYTE) | HAT),
    "shanwan": (0x2563, 0x0575, range(304, 317), dict.fromkeys((0, 1, 2, 5), BYTE) | HAT),
    "dragonrise": (0x0079, 0x0006, range(288, 300), dict.fromkeys((0, 1, 2, 3, 5), BYTE) | HAT),
}  # fmt: skip
BUTTONS = {
    "start": ["gamepad.start", "key.enter"],
    "select": ["gamepad.select", "key.tab"],
    "stop": ["gamepad.l1", "key.esc"],
    "red": ["gamepad.east", "key.1"],
    "green": ["gamepad.south", "key.2"],
    "yellow": ["gamepad.north", "key.3"],
    "blue": ["gamepad.west", "key.4"],
}
ON_A_PAD = {"chip": "gamepad"}
PICADE_KEYS = [103, 108, 105, 106, 29, 56, 57, 42, 44, 45, 28, 1, 23, 24, 116]
BUS_HOST = 0x19


def picade():
    return SimDevice("picade", PICADE_KEYS, {}, 1, 1, BUS_HOST)


def pad(name):
    vendor, product, keys, axes = PADS[name]
    return SimDevice(name, keys, axes, vendor, product)


class Desk(Parts):
    """Buttons, tilt and sticks. Only the devices that are passed are plugged in."""

    def __init__(self, *devices, **tables):
        usual = {"buttons": BUTTONS, "accelerometer": ON_A_PAD, "sticks": ON_A_PAD}
        super().__init__(**(tables or usual))
        self.inputs = self.world.inputs
        self.keyboard = self.inputs.keyboard
        self.inputs.set_fault("absent")
        for device in devices:
            self.inputs.plug(device)

    def plug(self, device):
        self.inputs.plug(device)
        self.wait()

    def unplug(self, device):
        self.inputs.unplug(device)
        self.wait()

    def key(self, device, code, *values):
        """With no values, a tap."""
        for value in values or (1, 0):
            device.send(EV_KEY, code, value)
        self.wait()

    def axis(self, device, code, *values):
        for value in values:
            device.send(EV_ABS, code, value)
        self.wait()

    def reading(self, device):
        """The fields of what the device reports now."""
        self.reports.clear()
        self.drivers[device].listen(True)
        self.wait(0.02)
        self.drivers[device].listen(False)
        self.wait()
        return self.reports[-1][1:]

    @property
    def presses(self):
        return [report[1] for report in self.reports if report[0] == "press"]
