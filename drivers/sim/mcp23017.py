"""The MCP23017's registers, pins and interrupt line."""

import threading
from typing import Any

from funfair.drivers.mcp23017 import ExpanderSettings
from funfair.drivers.sim.core.model import Fault, RegisterModel
from funfair.drivers.sim.core.wires import ChipModel
from funfair.drivers.sim.core.world import World

IODIR, IPOL, GPINTEN, GPPU = 0x00, 0x02, 0x04, 0x0C
INTF, INTCAP, GPIO, OLAT = 0x0E, 0x10, 0x12, 0x14
REGISTERS = 0x16


class Mcp23017Model(RegisterModel, ChipModel):
    """Strict: an input with no pull-up reads low, and an interrupt stays until it is read."""

    interrupt_is_wired = True

    def __init__(self, settings: ExpanderSettings, world: World) -> None:
        super().__init__(world)
        world.i2c[settings.bus, settings.address] = self
        for wire in self.wires:
            wire.on_moved = self._sense
        self._interrupt = world.wire(settings.interrupt_pin) if settings.interrupt_pin else None
        self._lock = threading.RLock()  # buttons move on one thread, and are read on another
        self.power_on()

    def power_on(self) -> None:
        with self._lock:
            self.registers = bytearray(REGISTERS)
            self.registers[IODIR : IODIR + 2] = b"\xff\xff"
            self._drive(0)
            self._drive(1)
            self._sense()

    def set_fault(self, fault: Fault) -> None:
        if fault == "absent":
            self.power_on()  # with no power it drives nothing
        super().set_fault(fault)

    def get(self) -> dict[str, Any]:
        return {"registers": self.registers.hex(" ")}

    def write_register(self, register: int, value: int) -> None:
        pair, port = register & ~1, register & 1
        with self._lock:
            if register < REGISTERS and pair not in (INTF, INTCAP):
                self.registers[OLAT + port if pair == GPIO else register] = value
            if pair in (IODIR, GPIO, OLAT):
                self._drive(port)
            if pair not in (GPIO, OLAT):
                self._sense()

    def read(self, count: int) -> bytes:
        with self._lock:
            return super().read(count)

    def read_register(self, register: int) -> int:
        pair, port = register & ~1, register & 1
        value = self._port(port) if pair == GPIO else self.registers[register % REGISTERS]
        if pair in (INTCAP, GPIO):
            self.registers[INTF + port] = 0
            self._signal()
        return value

    def _port(self, port: int) -> int:
        registers = self.registers
        wires = self.wires[8 * port : 8 * port + 8]
        pulls = registers[GPPU + port]
        high = sum(wire.reads_high(bool(pulls >> at & 1)) << at for at, wire in enumerate(wires))
        inputs = high ^ registers[IPOL + port]
        directions = registers[IODIR + port]
        return inputs & directions | registers[OLAT + port] & ~directions

    def _drive(self, port: int) -> None:
        high = self.registers[OLAT + port] & ~self.registers[IODIR + port]
        for bit in range(8):
            self.wires[8 * port + bit].drive(bool(high >> bit & 1))

    def _sense(self) -> None:
        with self._lock:
            registers = self.registers
            for port in (0, 1):
                now = self._port(port)
                changed = (now ^ registers[GPIO + port]) & registers[GPINTEN + port]
                registers[GPIO + port] = now
                if changed and not registers[INTF + port]:
                    registers[INTF + port] = changed
                    registers[INTCAP + port] = now
            self._signal()

    def _signal(self) -> None:
        if self._interrupt is not None and self.interrupt_is_wired:
            self._interrupt.ground(any(self.registers[INTF : INTF + 2]), by=self)
