"""Stand-ins for the two C libraries below gpiozero. Each has `drive(pin, level)`, which is the wire's doing."""

import queue
import sys
import threading
import time
from types import ModuleType, SimpleNamespace

import fake_rpi
import pytest
from gpiozero.pins.local import LocalPiFactory

PI_4B = 0xC03111


class Lgpio(ModuleType):
    """What gpiozero uses of lgpio 0.2.2, with the habits of its lgpio.py and lgGpio.c that bite.

    One thread runs every callback and dies of any exception. A callback outlives its line's claim. Claiming a line
    again for the same use changes nothing, not even its pull. Edges come later than their level, with the kernel's
    timestamp in nanoseconds.
    """

    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    _OUT, _INPUT, _OUTPUT, _ALERT = 2, 256, 512, 1024

    class error(Exception):
        pass

    def __init__(self, labels, now=time.monotonic):
        super().__init__("lgpio")
        self.labels, self.now = labels, now
        self.epoch = 0
        self.busy, self.handles = set(), set()
        self.holding = False
        self.losing = False
        self._wires, self._modes, self._callbacks, self._held = {}, {}, [], []
        self._reports = queue.Queue()
        self._opened = 0
        self.thread = threading.Thread(target=self._notify, daemon=True)
        self.thread.start()

    def drive(self, pin, level):
        before, self._wires[pin] = self._level(pin), level
        chip, mode = self._modes.get(pin, (None, 0))
        if mode & self._ALERT and level != before and not self.losing:
            self._held.append((chip, pin, level, round((self.now() + self.epoch) * 1e9)))
        if not self.holding:
            self.deliver()

    @property
    def claimed(self):
        """The pins that another program would find busy."""
        return set(self._modes)

    def deliver(self):
        """Let the edges through, and wait until the callbacks have had them."""
        done = threading.Event()
        for report in [*self._held, done]:
            self._reports.put(report)
        self._held = []
        while self.thread.is_alive() and not done.wait(0.05):
            pass

    def _notify(self):
        while report := self._reports.get():
            if isinstance(report, threading.Event):
                report.set()
                continue
            for line, function in self._callbacks:
                if line == report[:2]:
                    function(*report)

    def end(self):
        self._reports.put(None)

    def _level(self, pin):
        return self._wires.get(pin, int(bool(self._modes.get(pin, (None, 0))[1] & self.SET_PULL_UP)))

    def _claim(self, handle, pin, use, flags):
        if handle not in self.handles:
            raise self.error("unknown handle")
        if pin in self.busy:
            raise self.error("GPIO busy")
        if use == self._ALERT or not self.gpio_get_mode(handle, pin) & use:
            self._modes[pin] = handle >> 16, use | flags

    def gpiochip_open(self, chip):
        if chip not in self.labels:
            raise self.error("can not open gpiochip")
        self._opened += 1
        self.handles.add(handle := chip << 16 | self._opened)
        return handle

    def gpiochip_close(self, handle):
        self.handles.remove(handle)

    def gpio_get_chip_info(self, handle):
        return [0, 54, f"gpiochip{handle >> 16}", self.labels[handle >> 16]]

    def gpio_get_mode(self, handle, pin):
        return self._modes.get(pin, (None, 0))[1]

    def gpio_claim_input(self, handle, pin, flags=0):
        self._claim(handle, pin, self._INPUT, flags)

    def gpio_claim_output(self, handle, pin, level=0, flags=0):
        self._claim(handle, pin, self._OUTPUT, flags | self._OUT)

    def gpio_claim_alert(self, handle, pin, edges, flags=0):
        assert edges == self.BOTH_EDGES
        self._claim(handle, pin, self._ALERT, flags)

    def gpio_free(self, handle, pin):
        if self._modes.pop(pin, None) is None:
            raise self.error("GPIO not allocated")

    def gpio_read(self, handle, pin):
        return self._level(pin)

    def gpio_write(self, handle, pin, level):
        self._wires[pin] = int(level)

    def callback(self, handle, pin, edge, function):
        entry = (handle >> 16, pin), function
        self._callbacks.append(entry)
        return SimpleNamespace(cancel=lambda: self._callbacks.remove(entry))


class RpiGpio(type(fake_rpi.RPi.GPIO)):
    """fake-rpi, given levels and callbacks. As in RPi.GPIO, a callback is told neither the time nor the level."""

    def __init__(self):
        super().__init__()
        self.losing = False
        self.busy = set()
        self._wires, self._setups, self._callbacks = {}, {}, {}

    def drive(self, pin, level):
        before, self._wires[pin] = self.input(pin), level
        if level != before and pin in self._callbacks and not self.losing:
            self._callbacks[pin](pin)

    @property
    def claimed(self):
        return set(self._setups)

    def setup(self, channel, direction, pull_up_down=None, initial=0):
        self._setups[channel] = direction, pull_up_down
        if direction == self.OUT:
            self.output(channel, initial)

    def output(self, channel, level):
        self._wires[channel] = int(level)

    def gpio_function(self, channel):
        return self._setups.get(channel, (self.IN, None))[0]

    def input(self, channel):
        return self._wires.get(channel, int(self._setups.get(channel) == (self.IN, self.PUD_UP)))

    def add_event_detect(self, channel, edge, callback=None, bouncetime=None):
        assert (edge, bouncetime) == (self.BOTH, -666), "both edges, and no lock-out"
        if channel in self._callbacks or channel in self.busy:
            raise RuntimeError("Failed to add edge detection")
        self._callbacks[channel] = callback

    def remove_event_detect(self, channel):
        self._callbacks.pop(channel, None)

    def cleanup(self, channel=None):
        for pin in list(self._setups) if channel is None else [channel]:
            self._setups.pop(pin, None)
            self._callbacks.pop(pin, None)


def install_lgpio(monkeypatch, root, labels, now=time.monotonic):
    (root / "dev").mkdir(parents=True, exist_ok=True)
    for chip in labels:
        (root / f"dev/gpiochip{chip}").touch()
    lgpio = Lgpio(labels, now)
    _install(monkeypatch, "lgpio", lgpio, "gpiozero.pins.lgpio")
    return lgpio


def install_rpigpio(monkeypatch, lgpio=None):
    """With `lgpio` it stands for rpi-lgpio, whose `RPi.GPIO` has imported that module."""
    fake_rpi.toggle_print(False)
    package = ModuleType("RPi")
    package.GPIO = RpiGpio()
    if lgpio:
        package.GPIO.lgpio = lgpio
    _install(monkeypatch, "RPi", package, "gpiozero.pins.rpigpio")
    return package.GPIO


def _install(monkeypatch, name, module, importer):
    monkeypatch.setitem(sys.modules, name, module)
    # Set and then removed, so that the import is made afresh now and forgotten after the test.
    monkeypatch.setitem(sys.modules, importer, None)
    del sys.modules[importer]
    monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: PI_4B)


def run_as_service(monkeypatch):
    """This process becomes the user `battlekeep`, started from the shell of somebody else."""
    pwd = pytest.importorskip("pwd", reason="needs Unix users, which Windows lacks")
    monkeypatch.setattr(pwd, "getpwuid", lambda _: SimpleNamespace(pw_name="battlekeep"))
    monkeypatch.setenv("USER", "sam")
