import time


class MachineClock:
    """The hub's clock in a test. It runs in real time, and a test can freeze it, advance it or reboot it."""

    def __init__(self, uptime=1000):
        self.boots = 0
        self._frozen_at = None
        self.reboot(uptime)

    def reboot(self, uptime=20):
        self.boots += 1
        self.boot_id = f"boot-{self.boots}"
        self._zero = self._real() - uptime

    def freeze(self):
        """From now on only `advance` moves it, so a slow machine cannot change a ruling that depends on time."""
        self._frozen_at = self._real()

    def advance(self, seconds):
        self._zero -= seconds

    def now(self):
        return self._real() - self._zero

    def _real(self):
        return time.monotonic() if self._frozen_at is None else self._frozen_at
