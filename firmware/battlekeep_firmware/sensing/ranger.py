"""A range input. The range thread hands it readings, and the node's loop takes its changes."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from battlekeep_common.protocol.messages import Level
from battlekeep_common.protocol.wiring import DEFAULT_NEAR_MM, InputSpec
from battlekeep_firmware.sensing.detector import Change, Detector
from battlekeep_firmware.sensing.nearness import Nearness

# Longer than a round of time-outs on several broken sensors, which must not make a fault of a sound one.
BUS_STUCK_AFTER_S = 3.0
BUS_STUCK = "The I²C bus does not answer. Check that SDA and SCL touch nothing, then switch the Pi off and on."


class Ranger:
    def __init__(self, name: str, spec: InputSpec, xshut: Any, wake: Callable[[], None], now: float) -> None:
        self.name = name
        self.spec = spec
        self.xshut = xshut
        """The `OutputDevice` that gives it power, or None."""
        self._mm = math.inf
        self._failure: str | None = None
        self._stuck = False
        self._wake = wake
        self._heard = now
        self._nearness = Nearness(spec.near_mm or DEFAULT_NEAR_MM)
        self._news: deque[tuple[bool, float] | str] = deque(maxlen=256)
        self._detector: Detector | None = None

    def reading(self, mm: float, at: float) -> None:
        """From the range thread."""
        if at - self._heard > BUS_STUCK_AFTER_S:
            self.failed(BUS_STUCK, at)
        self._heard, self._mm = at, mm
        if (since := self._nearness.reading(mm, at)) is not None:
            self._news.append((self._nearness.near != (self.spec.set_level == "near"), since))
            self._wake()

    def failed(self, why: str, at: float) -> None:
        """From the range thread."""
        self._heard = at
        self._nearness = Nearness(self.spec.near_mm or DEFAULT_NEAR_MM)
        self._news.append(why)
        self._wake()

    @property
    def fault(self) -> str | None:
        return BUS_STUCK if self._stuck else self._failure

    @property
    def mm(self) -> int | None:
        """The last reading. None for no target, or a fault."""
        mm = self._mm
        return None if self.fault or mm == math.inf else round(mm)

    @property
    def level(self) -> Level | None:
        """None while the sensor starts."""
        return "fault" if self.fault else self._detector.level if self._detector else None

    @property
    def due(self) -> float:
        return self._detector.due if self._detector else math.inf

    def poll(self, now: float, reread: bool) -> list[Change]:
        changes = []
        while self._news:
            match self._news.popleft():
                case str(why):
                    self._failure, self._detector = why, None
                case (away, at) if self._detector:
                    changes += self._detector.edge(away, at)
                case (away, _):
                    # As at the start, what a sensor finds when it comes back is a level and not a hit.
                    self._failure, self._detector = None, Detector(self.name, self.spec, away)
        self._stuck = now - self._heard > BUS_STUCK_AFTER_S
        return changes + self._detector.advance(now) if self._detector else changes

    def close(self) -> None:
        if self.xshut is not None:
            self.xshut.close()
