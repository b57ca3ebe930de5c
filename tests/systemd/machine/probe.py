"""Runs in the node's sandbox, and reports that it is ready only if the sandbox is as the node needs it."""

import errno
import fcntl
import os
import time
from pathlib import Path

import adafruit_vl53l0x
import ifaddr

from battlekeep.service import notify

assert adafruit_vl53l0x.VL53L0X
assert "127.0.0.1" in [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
assert Path("/proc/sys/kernel/random/boot_id").read_text()
assert Path("/proc/cpuinfo").read_text()

# What lgpio does as it is imported.
os.mkfifo(".lgd-nfy0")
os.chmod(".lgd-nfy0", 0o664)

# A stand-in for a GPIO chip or I²C bus, which only its group may open. The driver answers the ioctl, not the filter.
with open("/dev/gpiochip9", "r+b", buffering=0) as chip:
    try:
        fcntl.ioctl(chip, 0x8044B401, bytes(68))
    except OSError as error:
        answer = error.errno
assert answer == errno.ENOTTY

assert not os.access("/etc/battlekeep/node.env", os.W_OK)
assert not os.path.exists("/home/parent")

notify("READY=1")
time.sleep(60)
