"""Decides when a node sends its status, and logs faults and problems as they come and go."""

import logging
import math
from typing import NamedTuple

from battlekeep_common.protocol.messages import STATUS_EVERY_S, Pulses

log = logging.getLogger(__name__)

WATCH_EVERY_S = 0.2
# A new wiring's status waits this long for range sensors to start, so that the hub does not see them as missing.
STARTING_S = 0.5


class Health(NamedTuple):
    """The part of a status that is sent as soon as it changes. Levels are not in it, because events report those."""

    digest: str | None
    faults: dict[str, str]
    problems: list[str]
    starting: int  # How many range sensors have yet to give a level.
    notices: dict[str, str]
    done: tuple[int, ...]  # The ids of the last commands that were carried out.


class Watched(NamedTuple):
    """The part of a status that is sent a few times a second as it changes, while the Sensors page is open."""

    pins: dict[str, int]  # The level of each free pin.
    ranges: dict[str, int | None]  # The millimetres of each range input.
    pulses: dict[str, Pulses]


class StatusSchedule:
    def __init__(self) -> None:
        self._sent_at = -math.inf
        self._health = self._logged = Health(None, {}, [], 0, {}, ())
        self._watched: Watched | None = None
        self._pending = 0
        self._changed_at = math.inf

    def start_over(self) -> None:
        self._sent_at = -math.inf

    def due_at(self, health: Health, watched: Watched | None, pending: int, now: float) -> float:
        due_at = self._sent_at + STATUS_EVERY_S
        backlog_has_gone = self._pending and not pending
        if backlog_has_gone or health.done != self._health.done:
            return now
        if health != self._health:
            self._changed_at = min(self._changed_at, now)
            return min(due_at, self._changed_at + (STARTING_S if health.starting else 0))
        return due_at if watched == self._watched else self._sent_at + WATCH_EVERY_S

    def sent(self, health: Health, watched: Watched | None, pending: int, now: float) -> None:
        self._health, self._watched, self._pending = health, watched, pending
        self._sent_at, self._changed_at = now, math.inf

    def log(self, health: Health) -> None:
        old, self._logged = self._logged, health
        if health != old:
            for name, fault in health.faults.items() - old.faults.items():
                log.warning("%s: %s", name, fault)
            for name in old.faults.keys() - health.faults.keys():
                log.info("%s is no longer a fault", name)
            for problem in set(health.problems) - set(old.problems):
                log.warning("%s", problem)
