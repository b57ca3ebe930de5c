"""For long-running commands: stopping on a signal, and sending systemd its notifications."""

import contextlib
import os
import signal
import socket
import threading
import time


def exit_on_signals() -> None:
    """Exit at once on Ctrl-C or SIGTERM. For a command's start, which is slow on a small Pi and needs no cleanup."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: os._exit(0))


def stop_on_signals() -> threading.Event:
    """An event that Ctrl-C or SIGTERM sets."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # From another thread, because the main thread may hold the event's lock when the signal comes.
        signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
    return stopping


def wait_for(stopping: threading.Event) -> None:
    # A second at a time, because Windows delivers no Ctrl-C to a wait without a time-out.
    while not stopping.wait(1.0):
        pass


def notify(message: str) -> None:
    """Tell systemd, if it started us: `READY=1`, `STOPPING=1` or `WATCHDOG=1`."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock:
            sock.setblocking(False)
            sock.sendto(message.encode(), "\0" + address[1:] if address.startswith("@") else address)


class Watchdog:
    """Call it from the working loop, as often as you like. If the loop hangs, systemd restarts the service."""

    def __init__(self) -> None:
        self._every_s = int(os.environ.get("WATCHDOG_USEC") or 0) / 1e6 / 4
        self._due_at = 0.0

    def __call__(self) -> None:
        if self._every_s and (now := time.monotonic()) >= self._due_at:
            self._due_at = now + self._every_s
            notify("WATCHDOG=1")
