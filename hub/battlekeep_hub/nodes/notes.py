"""Each node's version and its inputs' pulses, kept in the journal so that a report needs no running hub."""

from collections.abc import Collection
from contextlib import suppress

import msgspec

from battlekeep_common.protocol.messages import Pulses, Status


class NodeNote(msgspec.Struct, frozen=True):
    version: str | None = None
    pulses: dict[str, Pulses] = {}

    def after(self, status: Status, wired: Collection[str]) -> "NodeNote":
        """A node that has restarted reports no pulses yet, so each input keeps its last until it has new ones."""
        pulses = self.pulses | (status.pulses or {})
        return NodeNote(status.version or None, {name: each for name, each in pulses.items() if name in wired})

    @property
    def extremes(self) -> dict[str, tuple[float | None, float | None]]:
        """Unlike the count of knocks, these soon stop changing, even on a wire that picks up noise all night."""
        return {name: (each.longest_ignored_ms, each.briefest_hit_ms) for name, each in self.pulses.items()}


def load_notes(saved: str) -> dict[str, NodeNote]:
    with suppress(msgspec.MsgspecError):
        return msgspec.json.decode(saved, type=dict[str, NodeNote])
    return {}
