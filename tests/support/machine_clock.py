import time


class MachineClock:
    """A hub's clock that runs in real time, and that a test can wind on or reboot."""

    def __init__(self, uptime=1000):
        self.boots = 0
        self.reboot(uptime)

    def reboot(self, uptime=20):
        self.boots += 1
        self.boot_id = f"boot-{self.boots}"
        self._zero = time.monotonic() - uptime

    def advance(self, seconds):
        self._zero -= seconds

    def now(self):
        return time.monotonic() - self._zero
