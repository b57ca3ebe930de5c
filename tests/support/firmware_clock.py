"""The firmware's monotonic clock, which a test can wind on instead of waiting for a time-out."""

import time

MODULES = ("node", "sensing.inputs", "sensing.watch", "sensing.range_input", "hardware.pi", "hardware.virtual")


class FirmwareClock:
    """Takes the place of the `time` module in the firmware. With `base`, it follows that and not the real time."""

    def __init__(self, monkeypatch, base=time.monotonic, sleep=time.sleep):
        self._base, self.sleep, self._ahead_s = base, sleep, 0
        for module in MODULES:
            monkeypatch.setattr(f"battlekeep_firmware.{module}.time", self)

    def monotonic(self):
        return self._base() + self._ahead_s

    def advance(self, seconds):
        self._ahead_s += seconds
