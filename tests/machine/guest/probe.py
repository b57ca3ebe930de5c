"""Runs in a copy of the node's sandbox. It tells systemd that it is ready only if the sandbox is as it should be."""

import errno
import fcntl
import os
import socket
import time
from pathlib import Path

import adafruit_vl53l0x
import ifaddr

I2C_SET_ADDRESS = 0x0703

assert adafruit_vl53l0x.VL53L0X
with open("/dev/i2c-1", "r+b", buffering=0) as bus:
    try:
        fcntl.ioctl(bus, I2C_SET_ADDRESS, 0x29)
    except OSError as error:
        # A container's stand-in for the bus says ENOTTY. The sandbox would say EPERM.
        if error.errno != errno.ENOTTY:
            raise
assert "127.0.0.1" in [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
assert Path("/proc/sys/kernel/random/boot_id").read_text()
assert Path("/proc/cpuinfo").read_text()

# What lgpio does as it is imported.
os.mkfifo(".lgd-nfy0")
os.chmod(".lgd-nfy0", 0o664)

assert not os.access("/etc/battlekeep/node.env", os.W_OK)
assert not os.path.exists("/home/parent")

socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"READY=1", os.environ["NOTIFY_SOCKET"])
time.sleep(60)
