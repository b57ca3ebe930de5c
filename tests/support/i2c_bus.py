"""VL53L0X register files on a fake /dev/i2c-1. Blinka's bus and Adafruit's driver run above it unchanged."""

import errno
import threading

import pytest
from gpiozero.pins.mock import MockFactory, MockPin

NO_TARGET = 8190
GOOD, SIGNAL_TOO_WEAK = 11, 4


class Chip:
    """One sensor. It reports `mm`, with the range status `status`, or if that is None, the status that fits `mm`."""

    def __init__(self, xshut_pin=None, mm=NO_TARGET, status=None):
        self.xshut_pin, self.mm, self.status = xshut_pin, mm, status
        self.plugged = self.awake = True
        self.stuck = False
        self.reset()

    def reset(self):
        self.address, self._pointer = 0x29, 0
        self._registers = bytearray(258)
        self._registers[0xC0:0xC3] = b"\xee\xaa\x10"

    def write(self, data):
        if data:
            self._pointer = data[0]
            self._registers[data[0] : data[0] + len(data) - 1] = data[1:]
            if data[0] == 0x8A and len(data) > 1:
                self.address = data[1]

    def read(self, count):
        registers = self._registers
        registers[0x00] &= ~1
        registers[0x13] = 0 if self.stuck else 4
        usual = SIGNAL_TOO_WEAK if self.mm == NO_TARGET else GOOD
        # The status is bits 3 to 6. The others are set, so that a reader must mask them.
        registers[0x14] = (usual if self.status is None else self.status) << 3 | 0x87
        registers[0x83] |= 0x10
        registers[0x1E:0x20] = self.mm.to_bytes(2)
        return bytes(registers[self._pointer : self._pointer + count])


class Bus:
    def __init__(self, monkeypatch, *chips):
        self.chips = chips
        self.errors = 0
        self.free = threading.Event()
        self.free.set()
        self.waited = threading.Event()
        pytest.importorskip("fcntl", reason="Adafruit's I²C library needs fcntl, which Windows lacks")
        monkeypatch.setattr("Adafruit_PureIO.smbus.SMBus", lambda number: {1: self}[number])

    def pin_factory(self):
        """Mock pins that reach the chips' XSHUT, which their boards pull up."""
        chips = self.chips

        class Pin(MockPin):
            def _set_function(self, value):
                super()._set_function(value)
                self._power()

            def _set_state(self, value):
                super()._set_state(value)
                self._power()

            def _power(self):
                for chip in chips:
                    if chip.xshut_pin == self._number:
                        chip.awake = self._function == "input" or bool(self._state)
                        if not chip.awake:
                            chip.reset()

        return MockFactory(pin_class=Pin)

    def _at(self, address):
        if not self.free.is_set():
            self.waited.set()
            self.free.wait()
        if self.errors:
            self.errors -= 1
            raise OSError(errno.EIO, "Input/output error")
        if chips := [chip for chip in self.chips if chip.plugged and chip.awake and chip.address == address]:
            return chips
        raise OSError(errno.ENXIO, "Remote I/O error")

    def write_bytes(self, address, data):
        for chip in self._at(address):
            chip.write(bytes(data))

    def read_bytes(self, address, count):
        # The bus is open-drain: when two chips answer, a 0 from either wins.
        answers = [chip.read(count) for chip in self._at(address)]
        return bytes(column[0] & column[-1] for column in zip(*answers, strict=True))

    def write_quick(self, address):
        self._at(address)

    read_byte = write_quick
