"""Decides which of the hub's commands a node carries out, and remembers those that it has."""

from collections import deque

from battlekeep_common.protocol.messages import Command

REMEMBERED = 4096
REPORTED = 32


class CommandLog:
    def __init__(self, boot: str) -> None:
        self.done: tuple[int, ...] = ()
        """The ids of the last few that were carried out, for the status."""
        self._boot = boot
        self._admitted: deque[int] = deque(maxlen=REMEMBERED)

    def admit(self, command: Command, now_ms: float) -> bool:
        """True only once for an id, and never for a command that is late or meant for another start of the node."""
        if command.boot != self._boot or now_ms > command.by_ms or command.id in self._admitted:
            return False
        self._admitted.append(command.id)
        return True

    def carried_out(self, command: Command) -> None:
        self.done = (*self.done, command.id)[-REPORTED:]
