"""For MicroPython: runs a board's main.py with made-up pins and Wi-Fi, which lines on standard input control.

`pin 18 1 0 1` makes that pin give these levels, one for each reading, and stay at the last. `wifi 1` lets the network
start. `ticks 5` sets the clock, which wraps as a Pico's does. Each line is answered with `done`: for a pin, once the
level has been read for long enough to count.
"""

import asyncio  # noqa: F401 - It keeps the real clock.
import select
import sys
import time

TICKS_PERIOD = 2**30
HELD_MS = 350
lines = select.poll()
lines.register(sys.stdin, select.POLLIN)
pins = {}


class Clock:
    offset = 0

    def ticks_ms():
        return (time.ticks_ms() + Clock.offset) % TICKS_PERIOD

    def ticks_diff(later, earlier):
        return (later - earlier + TICKS_PERIOD // 2) % TICKS_PERIOD - TICKS_PERIOD // 2


class Network:
    STA_IF = 0
    in_range = joining = False

    class WLAN:
        PM_NONE = 0

        def __init__(self, interface):
            pass

        def active(self, on):
            pass

        def config(self, pm):
            print("saves power:", pm != self.PM_NONE)

        def disconnect(self):
            Network.joining = False

        def connect(self, name, password):
            if Network.joining:
                raise OSError("Wifi Internal Error")
            print("joining")
            Network.joining = True

        def isconnected(self):
            return Network.in_range and Network.joining


class Machine:
    class Pin:
        IN, PULL_UP = 0, 1

        def __init__(self, gpio, mode, pull):
            pins[gpio] = self
            self.level, self.coming, self.held_ms = 0, [], None

        def value(self):
            obey()
            if self.coming:
                self.level, self.held_ms, self.first_read_at = self.coming.pop(0), 0, None
            elif self.held_ms is not None and self.held_ms >= HELD_MS:
                self.held_ms = None
                print("done")
            elif self.held_ms is not None:
                self.first_read_at = self.first_read_at or time.ticks_ms()
                self.held_ms = time.ticks_ms() - self.first_read_at
            return self.level


def obey():
    if lines.poll(0):
        line = sys.stdin.readline()
        if not line:
            sys.exit()
        what, number, *levels = line.split()
        if what == "pin":
            pins[int(number)].coming = [int(level) for level in levels]
            return
        if what == "wifi":
            Network.in_range = number == "1"
        else:
            Clock.offset = int(number) - time.ticks_ms()
        print("done")


sys.modules.update(machine=Machine, network=Network, time=Clock)
sys.path.insert(0, sys.argv[1])
__import__("main")
