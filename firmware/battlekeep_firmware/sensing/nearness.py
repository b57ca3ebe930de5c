"""Turns a range sensor's noisy millimetres into near and far."""

READINGS_TO_CHANGE = 2
HYSTERESIS = 0.1
LEAST_HYSTERESIS_MM = 15


class Nearness:
    def __init__(self, near_mm: int) -> None:
        self.near: bool | None = None
        """None until the first readings agree."""
        self._near_mm = near_mm
        self._far_mm = near_mm + max(LEAST_HYSTERESIS_MM, near_mm * HYSTERESIS)
        self._seems = False
        self._run: list[float] = []

    def reading(self, mm: float, at: float) -> float | None:
        """If this reading changes `near`, the time of the first that said so."""
        seems = mm < (self._far_mm if self.near else self._near_mm)
        if seems != self._seems:
            self._seems, self._run = seems, []
        if seems == self.near:
            return None
        self._run.append(at)
        if len(self._run) < READINGS_TO_CHANGE:
            return None
        self.near = seems
        return self._run[0]
