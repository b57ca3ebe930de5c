"""Sends commands to nodes. Each names a deadline and the node's `boot`, so that a late one is not carried out."""

import itertools
import secrets

from battlekeep_common.protocol.messages import Command, CommandType
from battlekeep_common.system.clock import Clock
from battlekeep_hub.nodes.link import Link
from battlekeep_hub.nodes.roster import Roster


class Commands:
    """Use it on the hub's loop only."""

    def __init__(self, link: Link, roster: Roster, clock: Clock) -> None:
        self._link, self._roster, self._clock = link, roster, clock
        # A node ignores an id that it has seen before, so a restarted hub must not count from 0 again.
        self._ids = itertools.count(secrets.randbelow(2**29))

    def send(self, node: str, kind: CommandType, *, within_ms: int, **fields: str) -> int | None:
        """Returns the command's id, or None if the node is offline or has not said what its clock reads."""
        presence = self._roster.nodes.get(node)
        clock_ms = presence.clock_ms(self._clock.now()) if presence else None
        if presence is None or presence.status is None or clock_ms is None:
            return None
        command = Command(next(self._ids), presence.status.boot, round(clock_ms + within_ms), kind, **fields)
        self._link.send_command(node, command)
        return command.id

    def was_carried_out(self, node: str, command_id: int) -> bool:
        status = self._roster.nodes[node].status if node in self._roster.nodes else None
        return status is not None and command_id in (status.done or ())
