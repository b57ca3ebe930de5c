"""Runs in the emulated machine. Answers each JSON line on its serial port, each in a thread of its own."""

import fcntl
import glob
import json
import os
import struct
import subprocess
import threading
import time

GET_LINE_INFO = 0xC100B405
LINE_INFO = struct.Struct("=32s32sIIQ176x")
LINE_FLAGS = {"used": 0, "input": 2, "output": 3, "rising": 4, "falling": 5, "pull-up": 8}


def run(command):
    done = subprocess.run(
        ["bash", "-ec", command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    return done.returncode, done.stdout.decode(errors="replace")


def move(edges, then_wait_s):
    """Each edge is [seconds, pin, level]. Nothing may stretch a bounce, so this keeps the processor until the last."""
    pulls = {pin: os.open(f"/run/header/sim_gpio{pin}/pull", os.O_WRONLY) for _, pin, _ in edges}
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    began_at = time.monotonic()
    for seconds, pin, level in edges:
        while time.monotonic() < began_at + seconds:
            pass
        os.pwrite(pulls[pin], b"pull-up" if level else b"pull-down", 0)
    os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
    for pull in pulls.values():
        os.close(pull)
    time.sleep(then_wait_s)


def line(pin):
    with open(f"/dev/{os.path.basename(os.readlink('/run/header'))}") as chip:
        flags = LINE_INFO.unpack(fcntl.ioctl(chip, GET_LINE_INFO, LINE_INFO.pack(b"", b"", pin, 0, 0)))[-1]
    return [name for name, bit in LINE_FLAGS.items() if flags >> bit & 1]


def watch(pin, edges, seconds):
    """Move some lines, and return each [seconds, level] that an output has, from just before until `seconds` later."""
    value = os.open(f"/run/header/sim_gpio{pin}/value", os.O_RDONLY)
    began_at = time.monotonic()
    levels = [[0, int(os.pread(value, 1, 0))]]
    move(edges, 0)
    while (now := time.monotonic() - began_at) < seconds:
        if (level := int(os.pread(value, 1, 0))) != levels[-1][1]:
            levels.append([now, level])
        time.sleep(0.01)
    os.close(value)
    return levels


def send(**message):
    data = json.dumps(message).encode() + b"\n"
    with sending:
        while data:
            data = data[os.write(port.fileno(), data) :]


def answer(number, name, arguments):
    try:
        send(number=number, result={"run": run, "move": move, "line": line, "watch": watch}[name](*arguments))
    except Exception as error:
        send(number=number, error=repr(error))


sending = threading.Lock()
while not (ports := glob.glob("/dev/vport*p1")):
    time.sleep(0.1)
with open(os.open(ports[0], os.O_RDWR), "rb") as port:
    send(number=0, result="ready")
    for request in port:
        threading.Thread(target=answer, args=json.loads(request)).start()
