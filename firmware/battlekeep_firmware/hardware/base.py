"""What a node needs of the machine that it runs on."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol

from gpiozero import InputDevice, OutputDevice

from battlekeep_common.protocol.wiring import InputSpec
from battlekeep_common.system.errors import CannotRun


def no_permission(device: str, group: str) -> CannotRun:
    """The error names this process's user. That is often the service's, and not the person who reads the error."""
    import pwd  # Windows has none, and no such devices either.

    try:
        user = pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return CannotRun(f"User number {os.geteuid()} may not open {device}. Give it the group {group}.")
    return CannotRun(f"The user {user} may not open {device}. Run `sudo adduser {user} {group}`, and restart the Pi.")


class RangeSensor(Protocol):
    def read(self) -> float | None:
        """A new reading in millimetres, infinite for no target. None if there is none yet."""

    def close(self) -> None: ...


class Hardware(ABC):
    """A gpiozero pin factory and some range sensors. Whoever opens it must close it: a node does not."""

    settle_s = 0.0
    """How long a newly opened pin needs before its level means anything."""

    def __init__(self, factory: Any, description: str) -> None:
        self.factory = factory
        self.description = description
        self.wake: Callable[[], None] = lambda: None
        """Set by the node: call it when there are new edges for `catch_up` to play."""

    def open_input(self, pin: int, rest: int) -> Any:
        """A pulled-up `InputDevice`. `rest` is the level that it should have while nothing happens."""
        return InputDevice(pin, pull_up=True, pin_factory=self.factory)

    def open_output(self, pin: int) -> Any:
        """An `OutputDevice`, low."""
        return OutputDevice(pin, pin_factory=self.factory)

    @abstractmethod
    def open_range(self, name: str, spec: InputSpec, alone: bool) -> RangeSensor:
        """Start a range sensor that has power. `alone` says that no other shares its bus. This may block."""

    def edge_time(self, ticks: float) -> float:
        """The `time.monotonic()` of an edge's timestamp."""
        return ticks

    def catch_up(self, now: float) -> tuple[float, float]:
        """Let virtual pins play their edges up to `now`. Returns the time reached, and when to call again."""
        return now, math.inf

    def close(self) -> None:
        self.factory.close()
